/** A class that is small enough to read byte by byte. See docs/lessons/12-class-file.md. */
public class Greeting {
    public static void main(String[] args) {
        System.out.println("Hello");
    }
}
