import gari.Heap;
import java.lang.ref.WeakReference;

/** An object lives as long as a chain of references leads to it from a root. See docs/lessons/01-roots.md. */
public class Reachability {
    static class Node {
        Node next;
    }

    static Node registry = new Node();

    public static void main(String[] args) {
        Node list = new Node();
        list.next = new Node();
        registry.next = new Node();
        WeakReference<Node> second = new WeakReference<>(list.next);

        System.gc();
        System.out.println("The second node is kept by:\n" + Heap.pathTo(second.get()));

        list = null;
        System.gc();
        System.out.println("Without the list, it is " + (second.get() == null ? "freed" : "alive"));
    }
}
