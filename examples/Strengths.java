import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Four objects, each held in another way. See docs/lessons/08-references.md. */
public class Strengths {
    static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();

    static final Object STRONG = new Object();
    static final Reference<Object> SOFT = new SoftReference<>(new Object());
    static final Reference<Object> WEAK = new WeakReference<>(new Object());
    static final Reference<Object> PHANTOM = new PhantomReference<>(new Object(), QUEUE);
    static final Reference<Object> WEAK_TO_STRONG = new WeakReference<>(STRONG);

    static String state(Reference<Object> reference) {
        return reference.refersTo(null) ? "freed" : "alive";
    }

    static void show(String moment) {
        System.out.println(moment + ": strong " + state(WEAK_TO_STRONG) + ", soft " + state(SOFT) + ", weak "
                + state(WEAK) + ", phantom " + state(PHANTOM));
    }

    static void fillTheHeap() {
        try {
            List<byte[]> hoard = new ArrayList<>();
            while (true) hoard.add(new byte[100_000]);
        } catch (OutOfMemoryError full) {
            // Leaving the block drops the hoard.
        }
    }

    public static void main(String[] args) throws InterruptedException {
        show("At the start");
        System.gc();
        show("After a collection");
        System.out.println("The queue reports the phantom: " + (QUEUE.remove() == PHANTOM));
        fillTheHeap();
        show("After a full heap");
    }
}
