// Calls two small native methods, again and again: a static one with ints, and one with a receiver and doubles.
// flags: --enable-native-access=ALL-UNNAMED
public class HotJniCall {
    private static final int ROUNDS = 500, CALLS = 100_000;

    private static native int add(int a, int b);

    private native double scale(double value, long factor);

    private double round(int round) {
        double sum = 0;
        for (int i = 0; i < CALLS; i++) {
            sum += scale(0.5, add(i, round));
        }
        return sum;
    }

    @SuppressWarnings("restricted")
    public static void main(String[] args) {
        System.loadLibrary("HotJniCall");
        double sum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            sum += new HotJniCall().round(round);
        }
        System.out.println((long) sum);
    }
}
