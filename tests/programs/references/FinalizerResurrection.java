// finalize() runs once, sees all that its object reaches, may resurrect it, and may throw without stopping other finalizers.
// flags: -Xmx32m
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

@SuppressWarnings({"deprecation", "removal"}) public class FinalizerResurrection {
    static final int PAIRS = 500;
    static final Queue<Phoenix> risen = new ConcurrentLinkedQueue<>();
    static final AtomicInteger calls = new AtomicInteger();
    static final List<WeakReference<Phoenix>> sensors = new ArrayList<>();
    static volatile Object sink;

    static class Phoenix implements Cloneable {
        int[] payload;
        Phoenix twin;

        @Override protected void finalize() {
            sink = new byte[40_000];
            risen.add(this);
            calls.incrementAndGet();
            if (payload[0] % 7 == 0) throw new IllegalStateException("ignored by the JVM");
        }

        Phoenix copy() throws CloneNotSupportedException { return (Phoenix) clone(); }
    }

    static final class Heir extends Phoenix {}

    /** Two finalizable objects in a cycle; the second is a clone, for which no constructor ran. */
    static void makePair(int id) throws CloneNotSupportedException {
        Phoenix first = id % 2 == 0 ? new Phoenix() : new Heir();
        first.payload = new int[] {id};
        first.twin = first.copy();
        first.twin.twin = first;
        sensors.add(new WeakReference<>(first));
    }

    static boolean collectUntil(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; i < 400 && !condition.getAsBoolean(); i++) {
            System.gc();
            Thread.sleep(25);
        }
        return condition.getAsBoolean();
    }

    static void inspectAndDrop() {
        long sum = 0;
        int wrong = 0;
        sensors.clear();
        for (Phoenix phoenix; (phoenix = risen.poll()) != null; sum += phoenix.payload[0]) {
            if (phoenix.twin.twin != phoenix || phoenix.twin.payload != phoenix.payload) wrong++;
            sensors.add(new WeakReference<>(phoenix));
        }
        System.out.println("resurrected " + sensors.size() + ", sum " + sum + ", wrong " + wrong);
    }

    public static void main(String[] args) throws Exception {
        for (int id = 0; id < PAIRS; id++) makePair(id);
        collectUntil(() -> calls.get() >= 2 * PAIRS);
        long left = sensors.stream().filter(s -> s.get() != null).count();
        System.out.println("finalized " + calls + ", weak references left " + left);
        for (int i = 0; i < 30_000; i++) sink = new byte[4096];
        System.gc();
        inspectAndDrop();
        System.out.println("collected the second time: " + collectUntil(() -> sensors.stream().allMatch(s -> s.refersTo(null))));
        System.gc();
        Thread.sleep(100);
        System.out.println("finalized " + calls + ", resurrected again " + risen.size());
    }
}
