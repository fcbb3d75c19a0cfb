// JNI passes every type both ways, calls back, throws, holds references and attaches a native thread.
import java.util.Arrays;

@SuppressWarnings("restricted") public class NativeCalls {
    static long counter = 1L << 40;
    double weight = 1.5;

    static native boolean flip(boolean z);
    static native byte flip(byte b);
    static native char flip(char c);
    static native short flip(short s);
    static native float flip(float f);
    static native String everything(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text);
    native double crowded(int i1, double d1, long i2, float d2, int i3, double d3, long i4, float d4, int i5, double d5,
            long i6, float d6, byte i7, double d7, short i8, float d8, char i9, double d9, float d10);
    native long touchFields();
    native String callBack(int depth);
    static native String survive(Runnable failing, boolean replace);
    static native void hold(Object strong, Object weak);
    static native Object held(boolean strong);
    static native long doubleAll(int[] values);
    static native String[] split(String text);
    static native int fromNativeThread();
    static native int registered(int n);
    static native void absent();

    String again(int depth, float f, long j) {
        System.gc();
        return depth == 0 ? "bottom " + f + " " + j : "(" + callBack(depth - 1) + ")";
    }

    static int visit(int n) {
        System.out.println("visit " + n + " on " + Thread.currentThread().getName() + " daemon " + Thread.currentThread().isDaemon());
        return n * n;
    }

    public static void main(String[] args) {
        System.loadLibrary("NativeCalls");
        System.out.println(flip(false) + " " + flip((byte) 5) + " " + (int) flip('a') + " " + flip((short) 300) + " " + flip(0f));
        System.out.println(everything(true, (byte) -2, '\ufffe', (short) -3, Integer.MIN_VALUE, 1L << 62, 0.25f, -1e9, "é\0😀"));
        NativeCalls self = new NativeCalls();
        System.out.println(self.crowded(1, .5, 2, 1.5f, 3, 2.5, 4, 3.5f, 5, 4.5, 6, 5.5f, (byte) -7, 6.5, (short) -8, 7.5f, '\u8000', 8.5, 9.5f));
        System.out.println(self.touchFields() + " " + counter + " " + self.weight);
        System.out.println(self.callBack(2));
        Runnable failing = () -> { throw new IllegalStateException("from Java"); };
        System.out.println(survive(failing, false));
        try {
            survive(failing, true);
        } catch (ArithmeticException e) {
            System.out.println(e + " in " + e.getStackTrace()[0]);
        }
        hold(new StringBuilder("kept"), new StringBuilder("dropped"));
        for (int n = 0; n < 10 && held(false) != null; n++) System.gc();
        System.out.println("global " + held(true) + ", weak " + held(false));
        int[] values = {1, -2, 1 << 29, 4};
        System.out.println(doubleAll(values) + " " + Arrays.toString(values) + " " + Arrays.toString(split("añ字")));
        System.out.println("native thread " + fromNativeThread() + ", registered " + registered(20));
        try {
            absent();
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e);
        }
    }
}
