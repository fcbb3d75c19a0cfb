// Compiled code delays `new Link` until its arguments are there. If the heap fills meanwhile, the handler still runs.
// flags: -Xmx16m
public class FullHeapHandlers {
    static Link hoard;
    static Object filler;

    record Link(Link next, Object payload) {}

    /** Leaves no room for the smallest object. */
    static void fill() {
        for (int size = 1 << 16; size > 0; size /= 16) {
            try {
                while (true) {
                    Object[] more = new Object[size];
                    more[0] = filler;
                    filler = more;
                }
            } catch (OutOfMemoryError full) {
                continue;
            }
        }
    }

    static boolean add(int length) {
        try {
            hoard = new Link(null, length < 100 ? new byte[length] : new long[length]);
            return true;
        } catch (OutOfMemoryError expected) {
            filler = null;
            return false;
        }
    }

    public static void main(String[] args) {
        System.out.println("too large: " + add(1 << 28));
        int added = 0;
        for (int i = 0; i < 3_000_000; i++) added += add(i & 15) ? 1 : 0;
        System.out.println("added " + added);
        fill();
        boolean fits = add(1 << 20);
        System.out.println("in a full heap: " + fits);
    }
}
