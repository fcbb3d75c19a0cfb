/** Two methods whose bytecodes are easy to find and to change. See docs/lessons/14-verification.md. */
public class Forgery {
    static int[] choose(int number, int[] array) {
        return array;
    }

    static int add(int a, int b) {
        return a + b;
    }

    public static void main(String[] args) {
        System.out.println("main has started");
        System.out.println(add(choose(4096, new int[] {5})[0], 2));
    }
}
