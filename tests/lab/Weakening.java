import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/** Weak references watch four objects, which a thread, a soft reference, a finalizer and nothing else keep. */
public class Weakening {
    static class Node {
        final String name;

        Node(String name) { this.name = name; }
    }

    static class Mortal {
        final String name = "mortal";
        static boolean finalized;

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { finalized = true; }
    }

    static final ThreadLocal<Node> LOCAL = new ThreadLocal<>();

    public static void main(String[] args) {
        LOCAL.set(new Node("hidden"));
        Reference<Node> soft = new SoftReference<>(new Node("soft"));
        Reference<?>[] watchers = {new WeakReference<>(LOCAL.get()), new WeakReference<>(soft.get()),
            new WeakReference<>(new Mortal()), new WeakReference<>(new Node("weak"))};
        System.gc();
        Reference.reachabilityFence(watchers);
        Reference.reachabilityFence(soft);
    }
}
