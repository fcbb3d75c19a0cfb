// LiveData OLD SURVIVORS, both in MB: keeps a tree of OLD, and then has it collected in one of two ways.
// With no survivors it asks for full collections. Otherwise it fills the young generation again and again, each time
// with a new tree of SURVIVORS and then with garbage, until a collection has cleared a weak reference.
import java.lang.ref.WeakReference;

public class LiveData {
    private static final int COLLECTIONS = 9;
    private static final int NODES_PER_MB = (1 << 20) / 32;
    private static final int GARBAGE_BYTES = 8 << 10;

    record Node(Node left, Node right, long key, long value) {}

    static Node tree(int count) {
        return count == 0 ? null : new Node(tree(count / 2), tree((count - 1) / 2), count, 0);
    }

    static Object old, young, garbage;

    public static void main(String[] args) {
        int survivors = Integer.parseInt(args[1]);
        old = tree(Integer.parseInt(args[0]) * NODES_PER_MB);
        System.gc();
        for (int i = 0; i < COLLECTIONS; i++) {
            if (survivors == 0) {
                System.gc();
                continue;
            }
            young = tree(survivors * NODES_PER_MB);
            for (WeakReference<Object> sign = new WeakReference<>(new Object()); !sign.refersTo(null);) {
                garbage = new byte[GARBAGE_BYTES];
            }
        }
    }
}
