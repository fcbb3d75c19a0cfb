// References that are found only through a soft referent or a resurrected object are themselves updated or cleared.
// flags: -Xmx64m
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

@SuppressWarnings({"deprecation", "removal"}) public class NestedReferences {
    static final int LINKS = 300, LETTERS = 200;
    static final int[] anchor = {4711};
    static final BlockingQueue<Letter> delivered = new LinkedBlockingQueue<>();
    static Object sink;

    record Link(int id, SoftReference<Link> next, WeakReference<int[]> toLive, WeakReference<int[]> toDead) {}

    static final class Letter {
        final Link link;

        Letter(Link link) { this.link = link; }

        @Override protected void finalize() { delivered.add(this); }
    }

    static Link link(int id, SoftReference<Link> next) {
        return new Link(id, next, new WeakReference<>(anchor), new WeakReference<>(new int[] {id}));
    }

    static SoftReference<Link> chain() {
        SoftReference<Link> head = new SoftReference<>(null);
        for (int id = 1; id <= LINKS; id++) head = new SoftReference<>(link(id, head));
        return head;
    }

    static void postLetters() {
        for (int id = 1; id <= LETTERS; id++) new Letter(link(id, null));
    }

    /** A weak reference may be cleared or not, but what it gives must be its own object. */
    static boolean sound(Link link) {
        int[] live = link.toLive.get(), dead = link.toDead.get();
        return live == anchor && (dead == null || dead[0] == link.id);
    }

    static void collect() {
        for (int i = 0; i < 6000; i++) sink = new byte[4096];
        System.gc();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            SoftReference<Link> head = chain();
            collect();
            collect();
            // A collector may cut the chain anywhere; what remains must be in order.
            int expected = LINKS, wrong = 0;
            for (Link link = head.get(); link != null; link = link.next.get()) {
                if (link.id != expected-- || !sound(link)) wrong++;
            }
            System.out.println("wrong links in the soft chain: " + wrong);
        }
        postLetters();
        for (int i = 0; i < 400 && delivered.size() < LETTERS; i++) {
            collect();
            Thread.sleep(25);
        }
        collect();
        var links = delivered.stream().map(letter -> letter.link).toList();
        System.out.println("sound links behind finalizers: " + links.stream().filter(link -> sound(link)).count());
        System.out.println("dead referents cleared: " + links.stream().filter(link -> link.toDead.get() == null).count());
    }
}
