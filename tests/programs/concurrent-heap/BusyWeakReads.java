// Collections end although other threads do nothing but read weak references to old objects, and so keep the log of a
// concurrent marking from ever being empty.
// flags: -Xmx64m
import java.lang.ref.WeakReference;

public class BusyWeakReads {
    static final int READERS = 3, REFERENTS = 64;
    static final Object[] referents = new Object[REFERENTS];
    static final WeakReference<?>[] references = new WeakReference<?>[REFERENTS];
    static volatile boolean done, lost;

    static void read() {
        while (!done) {
            for (WeakReference<?> reference : references) if (reference.get() == null) lost = true;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < REFERENTS; i++) references[i] = new WeakReference<>(referents[i] = new Object());
        System.gc();
        Thread[] readers = new Thread[READERS];
        for (int i = 0; i < READERS; i++) (readers[i] = new Thread(BusyWeakReads::read)).start();
        for (int i = 0; i < 3; i++) System.gc();
        done = true;
        for (Thread reader : readers) reader.join();
        System.out.println("referents lost: " + lost);
    }
}
