// What a parked thread's frames hold lives as long as that thread does, and no longer.
// release: 21
// flags: -Djdk.trackAllThreads=false
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

public class FrozenFramesDie {
    static final AtomicReference<WeakReference<Object>> held = new AtomicReference<>();

    public static class Sleeper implements Runnable {
        @Override public void run() {
            sleep();
        }

        static void sleep() {
            while (true) LockSupport.park();
        }
    }

    static final class OwnLoader extends ClassLoader {
        Runnable make() throws Exception {
            byte[] bytes = FrozenFramesDie.class.getResourceAsStream("FrozenFramesDie$Sleeper.class").readAllBytes();
            return (Runnable) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    static void holdObject() {
        int[] local = new int[10];
        held.set(new WeakReference<>(local));
        while (local[0] == 0) LockSupport.park();
    }

    static void holdLoader() {
        try {
            OwnLoader loader = new OwnLoader();
            held.set(new WeakReference<>(loader));
            loader.make().run();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    static void check(String what, Runnable task) throws InterruptedException {
        Thread[] thread = {Thread.startVirtualThread(task)};
        while (thread[0].getState() != Thread.State.WAITING) Thread.sleep(1);
        for (int i = 0; i < 2; i++) System.gc();
        boolean kept = !held.get().refersTo(null);
        thread[0] = null;
        for (int i = 0; i < 50 && !held.get().refersTo(null); i++) {
            Thread.startVirtualThread(() -> { }).join();
            System.gc();
        }
        System.out.println(what + " kept " + kept + ", then freed " + held.get().refersTo(null));
    }

    public static void main(String[] args) throws Exception {
        check("a local", FrozenFramesDie::holdObject);
        check("a loader", FrozenFramesDie::holdLoader);
    }
}
