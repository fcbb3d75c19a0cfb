// Native methods that compiled code calls get all their arguments, and may do whatever JNI allows.
// flags: -Xmx16m -Xbatch
import java.util.function.IntPredicate;

public class HotNatives {
    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native short asShort(long bits);
    static native int asInt(long bits);
    native float crowd(byte a, float b, int[] c, double d, long e, double f, char g, double h, int[] i, double j, short k, double l,
                       double m, double n, float o, Object p);
    static native Object afterCallBack(Object object, int i);
    static native void beUntidy(int i);
    static native int bound(int i);
    static native void rebind(boolean toTwice);

    static volatile double tiny = Double.MIN_NORMAL;
    static Object sink;

    static void calledBack(int i) {
        sink = new byte[2000];
        if (i % 1000 == 0) throw new IllegalStateException();
    }

    static void check(String name, IntPredicate holds) {
        int wrong = 0;
        for (int i = 0; i < 30_000; i++) wrong += holds.test(i) ? 0 : 1;
        System.out.println(name + ": " + wrong + " wrong");
    }

    @SuppressWarnings("restricted")
    public static void main(String[] args) {
        System.loadLibrary("HotNatives");
        check("narrow results", i -> {
            long bits = i * 0x9E3779B97F4A7C15L;
            return asBoolean(bits) == ((byte) bits != 0) && asByte(bits) == (long) (byte) bits && asChar(bits) == (long) (char) bits
                && asShort(bits) == (long) (short) bits && asInt(bits) == (long) (int) bits;
        });
        check("sixteen arguments", i -> new HotNatives().crowd((byte) -1, 2, new int[3], 4, i, 6, (char) 0x8000, 8, new int[9], 10,
            (short) -11, 12, 13, 14, 15, i % 2 == 0 ? null : "") == 230_298 + 5 * i + (i % 2 == 0 ? 16 : 0));
        check("collections and exceptions", i -> {
            int[] fresh = {i};
            try {
                return afterCallBack(fresh, i) == fresh && i % 1000 != 0;
            } catch (IllegalStateException e) {
                return i % 1000 == 0 && e.getStackTrace()[1].isNativeMethod() && fresh[0] == i;
            }
        });
        check("frames, references and a floating-point mode left behind", i -> {
            beUntidy(i);
            return tiny / 2 > 0;
        });
        check("binding anew", i -> {
            if (i % 5000 == 0) rebind(i / 5000 % 2 == 1);
            return bound(i) == (i / 5000 % 2 == 1 ? 2 * i : i + 1);
        });
    }
}
