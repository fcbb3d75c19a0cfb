import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Gets into the trouble that the first argument names. */
public class Mishaps {
    static Object kept;

    static native void crash(String manner, String text);

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "processors" -> System.out.println(Runtime.getRuntime().availableProcessors());
            case "write" -> new FileOutputStream(FileDescriptor.out).write('x');
            case "collect" -> collect();
            case "churn" -> churn();
            case "litter" -> litter();
            case "deadlock" -> deadlock();
            case "crowded" -> crowded();
            default -> {
                Runtime.class.getMethod("loadLibrary", String.class).invoke(Runtime.getRuntime(), "mishaps");
                if (args[0].equals("ambiguous")) callAmbiguousName();
                String text = List.of("chars", "utf").contains(args[0]) ? "x".repeat(70 << 20) : null;
                crash(args[0], text);
            }
        }
    }

    /** The C name of 1x.run would be Java_1x_run, where "_1" is how an underscore is spelt. */
    static void callAmbiguousName() throws Exception {
        byte[] nativeRun = Outsized.bytes((short) 1, (short) 0x109, (short) 2, (short) 3, 0);
        byte[] file = Outsized.classFile(Outsized.PUBLIC, nativeRun, "1x", Outsized.OBJECT);
        MethodHandles.lookup().defineClass(file).getMethod("run").invoke(null);
    }

    static void collect() {
        for (int i = 0; i < 40; i++) System.gc();
        System.out.println("collected");
    }

    static void churn() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        for (long i = 0; ; i++) {
            kept = new byte[1000];
            if (i == 100_000) System.out.println("ready " + ProcessHandle.current().pid());
        }
    }

    /** Makes 100 MB of garbage, and prints the process's peak memory in MB. */
    static void litter() throws Exception {
        for (int i = 0; i < 100_000; i++) kept = new byte[1000];
        String status = Files.readString(Path.of("/proc/self/status"));
        System.out.println(Long.parseLong(status.split("VmHWM:\\s*")[1].split(" ")[0]) / 1024);
    }

    static final CountDownLatch HOLDING = new CountDownLatch(4);

    static void meet() {
        HOLDING.countDown();
        while (HOLDING.getCount() > 0) Thread.yield();
    }

    static void lockBoth(Object one, Object other) {
        synchronized (one) {
            meet();
            synchronized (other) { kept = other; }
        }
    }

    static void takeBoth(ReentrantLock one, ReentrantLock other) {
        one.lock();
        meet();
        other.lock();
    }

    static void waitOn(Object monitor) {
        try {
            synchronized (monitor) { monitor.wait(); }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) {
        while (HOLDING.getCount() > 0 || thread.getState() != state) Thread.yield();
    }

    /** Two deadlocks, a thread that only waits for one of them, and a full heap. */
    static void deadlock() throws Exception {
        Object lock = new Object();
        ReentrantLock one = new ReentrantLock(), other = new ReentrantLock();
        Thread first = start("first", () -> lockBoth(lock, Mishaps.class));
        Thread second = start("second", () -> lockBoth(Mishaps.class, lock));
        Thread third = start("third", () -> takeBoth(one, other));
        await(start("fourth", () -> takeBoth(other, one)), Thread.State.WAITING);
        await(third, Thread.State.WAITING);
        await(first, Thread.State.BLOCKED);
        await(second, Thread.State.BLOCKED);
        await(start("bystander", one::lock), Thread.State.WAITING);

        List<Object> monitor = new ArrayList<>();
        await(start("waiter", () -> waitOn(monitor)), Thread.State.WAITING);
        fillHeap();
    }

    /** Lets one signal be handled, and then fills the heap. */
    static void crowded() throws Exception {
        Class<?> signal = Class.forName("sun.misc.Signal"), handler = Class.forName("sun.misc.SignalHandler");
        CountDownLatch handled = new CountDownLatch(1);
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {handler}, (self, method, arguments) -> {
            handled.countDown();
            return null;
        });
        Object user = signal.getConstructor(String.class).newInstance("USR1");
        signal.getMethod("handle", signal, handler).invoke(null, user, proxy);
        signal.getMethod("raise", signal).invoke(null, user);
        handled.await();
        Thread.sleep(100); // The handler's thread ends.
        fillHeap();
    }

    static void fillHeap() throws Exception {
        byte[] ready = ("ready " + ProcessHandle.current().pid() + "\n").getBytes();
        FileOutputStream out = new FileOutputStream(FileDescriptor.out);
        out.write(ready, 0, 0);
        try {
            while (true) kept = new Object[] {kept};
        } catch (OutOfMemoryError e) {
            out.write(ready, 0, ready.length);
            while (true) Thread.yield();
        }
    }
}
