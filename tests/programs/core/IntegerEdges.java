// Integer arithmetic wraps, masks shift counts and narrows exactly as the language says.
@SuppressWarnings("lossy-conversions") public class IntegerEdges {
    static final int[] INTS = {Integer.MIN_VALUE, -7, -1, 0, 3, 33, Integer.MAX_VALUE};
    static final long[] LONGS = {Long.MIN_VALUE, -4294967297L, -1, 0, 65, 0x80000000L, Long.MAX_VALUE};

    static String divide(int a, int b) {
        try {
            return a / b + " " + a % b;
        } catch (ArithmeticException e) {
            return e.getMessage();
        }
    }

    static String divide(long a, long b) {
        try {
            return a % b + " " + a / b;
        } catch (ArithmeticException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) {
        for (int a : INTS)
            for (int b : INTS)
                System.out.println("int " + a + "," + b + ": " + (a + b) + " " + (a - b) + " " + a * b + " " + divide(a, b)
                        + " | " + (a << b) + " " + (a >> b) + " " + (a >>> b) + " | " + (a & b) + " " + (a | b) + " " + (a ^ b));
        for (long a : LONGS)
            for (long b : LONGS)
                System.out.println("long " + a + "," + b + ": " + (a + b) + " " + (a - b) + " " + a * b + " " + divide(a, b)
                        + " | " + (a << b) + " " + (a >> b) + " " + (a >>> b) + " | " + (a < b) + " " + (a == b) + " " + Math.multiplyHigh(a, b));
        for (int a : INTS)
            System.out.println("constant operand " + a + ": " + a / -1 + " " + a % -1 + " " + a / 4 + " " + a % 4 + " " + (5 - a)
                    + " " + (a << 32) + " " + (a >>> -1) + " " + (a - Integer.MIN_VALUE) + " " + -a + " " + ~a + " " + (long) a);
        for (long a : LONGS)
            System.out.println("narrow " + a + ": " + (int) a + " " + (short) a + " " + (int) (char) a + " " + (byte) a + " " + -a
                    + " " + a / -1L + " " + (a >> 64) + " " + Long.numberOfLeadingZeros(a) + " " + Long.divideUnsigned(a, 10));

        byte small = 120;
        small += 10;
        short half = -1;
        half >>>= 10;
        char letter = 0;
        letter--;
        int mixed = 7;
        mixed *= 1.9;
        int top = Integer.MAX_VALUE;
        top++;
        System.out.println("compound: " + small + " " + half + " " + (int) letter + " " + mixed + " " + top);
        try {
            System.out.println(Math.negateExact(top));
        } catch (ArithmeticException e) {
            System.out.println(e);
        }
    }
}
