// A JNI global reference is a root that follows its object; a weak global one follows it too but does not keep it.
// flags: -Xmx32m
import java.lang.ref.WeakReference;
import java.util.Arrays;

@SuppressWarnings("restricted") public class JniReferences {
    static final int COUNT = 3000;
    static final Object[] strong = new Object[COUNT];
    static final long[] globals = new long[COUNT], weaks = new long[COUNT];
    static Object sink;

    static native long newGlobal(Object object);

    static native long newWeak(Object object);

    static native Object resolve(long handle);

    static native boolean isSame(long handle, Object object);

    static native void deleteGlobal(long handle);

    static native void deleteWeak(long handle);

    /** Of every three objects one is held by a global reference, one by Java, and one by nothing. */
    static void create(int id) {
        int[] object = {id};
        weaks[id] = newWeak(object);
        if (id % 3 == 0) globals[id] = newGlobal(object);
        if (id % 3 == 1) strong[id] = object;
        sink = new byte[20_000];
    }

    static int cleared() {
        int count = 0;
        for (long weak : weaks) if (isSame(weak, null)) count++;
        return count;
    }

    static void report(String stage, int expectedCleared) {
        for (int i = 0; i < 20_000; i++) sink = new byte[4096];
        for (int i = 0; i < 10 && (i == 0 || cleared() < expectedCleared); i++) System.gc();
        long sum = 0;
        int wrong = 0;
        for (int id = 0; id < COUNT; id++) {
            Object expected = globals[id] != 0 ? resolve(globals[id]) : strong[id];
            if (resolve(weaks[id]) != expected || !isSame(weaks[id], expected)) wrong++;
            if (expected != null) sum += ((int[]) expected)[0];
        }
        System.out.println(stage + ": weak globals cleared " + cleared() + ", sum of the rest " + sum + ", wrong " + wrong);
    }

    public static void main(String[] args) {
        System.loadLibrary("JniReferences");
        for (int id = 0; id < COUNT; id++) create(id);
        WeakReference<Object> sensor = new WeakReference<>(resolve(globals[0]));
        report("at first", COUNT / 3);
        System.out.println("a global reference keeps a WeakReference set: " + !sensor.refersTo(null));
        for (int id = 0; id < COUNT; id += 3) {
            deleteGlobal(globals[id]);
            globals[id] = 0;
        }
        report("globals deleted", 2 * COUNT / 3);
        System.out.println("and no longer once deleted: " + sensor.refersTo(null));
        Arrays.fill(strong, null);
        report("nothing held", COUNT);
        for (long weak : weaks) deleteWeak(weak);
    }
}
