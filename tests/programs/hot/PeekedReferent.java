// Asking what a reference refers to does not keep its referent alive, however late the answer is used.
// flags: -Xbatch
import java.lang.ref.WeakReference;

public class PeekedReferent {
    static int present;

    static void ask(WeakReference<Object> reference, Runnable meanwhile) {
        boolean wasCleared = reference.refersTo(null);
        meanwhile.run();
        if (!wasCleared) present++;
    }

    public static void main(String[] args) {
        boolean[] isDue = {false};
        Runnable[] pauses = {() -> {}, () -> {}, () -> {}, () -> {}, () -> { if (isDue[0]) System.gc(); }};
        WeakReference<Object> full = new WeakReference<>(pauses), empty = new WeakReference<>(null);
        for (int i = 0; i < 100_000; i++) ask(i % 2 == 0 ? full : empty, pauses[i % 5]);
        System.out.println("present: " + present);
        isDue[0] = true;
        WeakReference<Object> last = new WeakReference<>(new Object());
        for (int i = 0; i < 10; i++) ask(last, pauses[4]);
        System.out.println("collected: " + last.refersTo(null));
    }
}
