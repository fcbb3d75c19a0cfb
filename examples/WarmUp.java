/** Calls a small method until it is compiled. See docs/lessons/21-warm-up.md. */
public class WarmUp {
    static int square(int x) {
        return x * x;
    }

    static int sumOfSquares(int x, int y) {
        return square(x) + square(y);
    }

    static int score(int x) {
        return sumOfSquares(x, 3);
    }

    public static void main(String[] args) {
        for (int calls = 1; calls <= 2000; calls++) {
            score(calls);
            if (calls % 500 == 0) System.out.println(calls + " calls");
        }
    }
}
