import gari.Heap;

/** Writes to objects while the collector moves them. See docs/lessons/26-load-barriers.md. */
public class Moving {
    static class Counter {
        long count;
        Counter next;
    }

    static Counter next(Counter counter) {
        return counter.next;
    }

    /** A ring in which only every tenth object that was made is kept, so that moving them frees memory. */
    static Counter makeRing() {
        Counter[] all = new Counter[100_000];
        for (int i = 0; i < all.length; i++) all[i] = new Counter();
        for (int i = 0; i < all.length; i += 10) all[i].next = all[(i + 10) % all.length];
        return all[all.length / 2];
    }

    public static void main(String[] args) {
        Counter first = makeRing();
        long address = Heap.addressOf(first), written = 0, found = 0;

        Thread asker = new Thread(System::gc);
        asker.start();
        for (Counter at = first; written < 10_000 || asker.isAlive(); at = next(at), written++) at.count++;

        Counter at = first;
        do {
            found += at.count;
            at = next(at);
        } while (at != first);
        System.out.println("The first counter " + (Heap.addressOf(first) == address ? "stayed" : "moved"));
        System.out.println("Writes lost: " + (written - found));
    }
}
