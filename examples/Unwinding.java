/** Throws an exception through two frames to a third. See docs/lessons/17-exceptions.md. */
public class Unwinding {
    static int divide(int a, int b) {
        return a / b;
    }

    static int share(int cake, int guests) {
        try {
            return divide(cake, guests);
        } finally {
            System.out.println("tidying up");
        }
    }

    public static void main(String[] args) {
        try {
            share(12, 0);
        } catch (ArithmeticException e) {
            System.out.println("no guests");
        }
    }
}
