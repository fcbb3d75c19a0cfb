// A slot is a root only while it holds a reference: numbers that look like addresses are neither followed nor changed.
// flags: -Xmx32m
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.Random;
import sun.misc.Unsafe;

@SuppressWarnings("removal") public class SlotReuse {
    static final long[] BASES = {8, 0xfe000000L, 0x600000000L, 0x40000000000L, 0x7f0000000000L, 0xffff800000000000L};
    static Object sink;
    static Object[] holder = new Object[2];

    static void churn(int blocks) {
        for (int i = 0; i < blocks; i++) sink = new byte[4096];
    }

    /** The four branches share their slots, which have no single type where the branches meet. */
    static long branches(int path, long bits) {
        long result;
        if (path == 0) {
            long[] first = {bits}, second = {0};
            churn(4);
            result = first[0] + second[0];
        } else if (path == 1) {
            long wide = bits;
            churn(4);
            result = wide;
        } else if (path == 2) {
            int low = (int) bits;
            int[] high = {(int) (bits >> 32)};
            churn(4);
            result = (long) high[0] << 32 | low & 0xffffffffL;
        } else {
            long[] box = {0};
            double wide = Double.longBitsToDouble(bits & 0xffffffffffffL);
            churn(4);
            result = bits & 0xffff000000000000L | Double.doubleToRawLongBits(wide) + box[0];
        }
        churn(4);
        return result;
    }

    static WeakReference<Object> fillHolder() {
        holder[0] = new int[100];
        return new WeakReference<>(holder[0]);
    }

    /** Keeps the very bits of a reference in a local, an array and a box, and drops the reference. */
    static void realAddress() throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        WeakReference<Object> sensor = fillHolder();
        long bits = unsafe.getLong(holder, (long) unsafe.arrayBaseOffset(Object[].class));
        long complement = ~bits;
        long[] array = {bits};
        Long box = bits;
        churn(20_000);
        System.gc();
        System.out.println("bits unchanged by a move: " + (bits == ~complement && array[0] == bits && box == bits));
        bits = array[0] = unsafe.getLong(holder, (long) unsafe.arrayBaseOffset(Object[].class));
        holder[0] = null;
        for (int i = 0; i < 10 && !sensor.refersTo(null); i++) System.gc();
        System.out.println("object collected despite its bits: " + (sensor.refersTo(null) && array[0] == bits));
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(11);
        long sum = 0;
        int wrong = 0;
        for (int i = 0; i < 30_000; i++) {
            long bits = BASES[random.nextInt(BASES.length)] + 8L * random.nextInt(1 << 22);
            long result = branches(random.nextInt(4), bits);
            if (result != bits) wrong++;
            sum = sum * 31 + result;
        }
        System.out.println("checksum " + sum + ", wrong " + wrong);
        realAddress();
    }
}
