import java.lang.ref.WeakReference;

/** Drops a chain and a ring, and sees which is freed. See docs/lessons/02-cycles.md. */
public class Cycles {
    static class Node {
        Node next;
    }

    /** Only a weak reference to the last node leaves this method, so all three are garbage. */
    static WeakReference<Node> makeAndDrop(boolean isRing) {
        Node first = new Node();
        first.next = new Node();
        Node last = first.next.next = new Node();
        if (isRing) last.next = first;
        return new WeakReference<>(last);
    }

    public static void main(String[] args) {
        WeakReference<Node> chain = makeAndDrop(false);
        WeakReference<Node> ring = makeAndDrop(true);
        System.gc();
        System.out.println("chain: " + (chain.get() == null ? "freed" : "leaked"));
        System.out.println("ring: " + (ring.get() == null ? "freed" : "leaked"));
    }
}
