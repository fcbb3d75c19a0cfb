import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;

/** What reference counting frees, and what it leaks. */
public class Counted {
    static class Link {
        Object next;

        Link(Object next) {
            this.next = next;
        }
    }

    static class Finalizable {
        static final CountDownLatch FINALIZED = new CountDownLatch(1);

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            FINALIZED.countDown();
        }
    }

    static Object kept;

    static WeakReference<Object> keepChain(int length, ReferenceQueue<Object> queue) {
        kept = new Object();
        WeakReference<Object> end = new WeakReference<>(kept, queue);
        for (int i = 0; i < length; i++) {
            kept = new Link(kept);
        }
        return end;
    }

    static WeakReference<Link> dropCycle() {
        Link first = new Link(null);
        first.next = new Link(first);
        return new WeakReference<>(first);
    }

    static void cut(Link link) {
        if (link != null) {
            link.next = null;
        }
    }

    static void dropFinalizable() {
        new Link(new Finalizable());
    }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> end = keepChain(1_000_000, queue);
        System.gc();
        System.out.println("a kept chain is freed: " + end.refersTo(null));
        kept = null;
        System.gc();
        System.out.println("a dropped chain is freed: " + end.refersTo(null));
        System.out.println("its reference is enqueued: " + (queue.remove() == end));

        for (int i = 0; i < 10; i++) {
            keepChain(1_000_000, null);
        }
        System.out.println("ten more chains fit in the heap, one after another");

        WeakReference<Link> cycle = dropCycle();
        System.gc();
        System.gc();
        System.out.println("a dropped cycle is freed: " + cycle.refersTo(null));
        cut(cycle.get());
        System.gc();
        System.out.println("a cut cycle is freed: " + cycle.refersTo(null));

        dropFinalizable();
        System.gc();
        Finalizable.FINALIZED.await();
        System.out.println("a finalizer has run");
    }
}
