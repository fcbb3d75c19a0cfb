// While native code holds arrays in critical sections, another thread allocates many times the heap's size, and collects.
// It neither waits for them nor runs out of memory, and the arrays stay under the native code's pointers.
// The expected output is the JNI specification's best case: most of HotSpot's collectors would wait here for ever.
// flags: -Xmx24m
// only: Serial Parallel G1 ConcMarkSweep MarkSweep RefCount Z Shenandoah Pauseless LXR
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;

@SuppressWarnings("restricted") public class PinnedArrays {
    static native int hold(int[] array, String text);
    static native int holders();
    static native void setReleased(boolean value);

    static final Object[] recent = new Object[5000];

    static void churn(int megabytes) {
        for (int i = 0; i < megabytes * 4000; i++) recent[i % recent.length] = new Object[] {new byte[200], i};
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("PinnedArrays");
        for (int round = 0; round < 3; round++) {
            setReleased(false);
            List<FutureTask<Boolean>> tasks = new ArrayList<>();
            for (int length : new int[] {2, 3000, 400_000}) {
                churn(1);
                int[] array = new int[length];
                String text = "\u03c0" + length;
                if (round == 1) churn(6);
                tasks.add(new FutureTask<>(() -> hold(array, text) == array[0] && array[0] == array[length - 1]));
                new Thread(tasks.get(tasks.size() - 1)).start();
                while (holders() < tasks.size()) Thread.yield();
            }
            churn(20);
            if (round > 0) System.gc();
            churn(10);
            setReleased(true);
            for (FutureTask<Boolean> task : tasks) System.out.println("every write arrived: " + task.get());
        }
    }
}
