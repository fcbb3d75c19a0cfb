// A short script, launched as a source file: nearly all of its time goes to starting the VM and running javac.
import java.util.List;

public class Greeting {
    public static void main(String[] args) {
        for (String name : List.of("Ana", "Bruno")) {
            System.out.println("Hello, " + name);
        }
    }
}
