import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The debugger finds its lines by the comments behind them. */
public class Debuggee {
    static final Object DOOR = new Object();
    static volatile boolean isHot, goesOn = true;
    static long total;
    int count;
    Debuggee friend;

    static int twice(int number) {
        int result = number * 2; // twice
        return result;
    }

    synchronized String describe(String prefix) {
        return prefix + count;
    }

    static void fail(int depth) {
        if (depth == 0) throw new IllegalStateException("deep");
        fail(depth - 1);
    }

    static void steps() {
        Debuggee object = new Debuggee(); // steps
        long big = 1L << 40;
        double half = 0.5;
        float third = 1 / 3f;
        char letter = 'q';
        List<String> words = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            object.count += twice(i + 1);
        }
        try {
            fail(1);
        } catch (IllegalStateException e) {
            words.add(e.getMessage());
        }
        object.friend = object;
        synchronized (DOOR) {
            total = big + object.count; // locals
        }
        System.out.println(total + " " + half + " " + third + " " + letter + " " + words);
    }

    static int inner(int value, int[] cells) {
        int unused = value + 7;
        return cells[value & 1] + twice(value); // inner
    }

    static int middle(int round, int[] cells) {
        StringBuilder local = new StringBuilder(0);
        long wide = round * 3L;
        return inner(round & 15, cells) + local.length();
    }

    static void hot() {
        int[] cells = {1, 2};
        int limit = 1, rounds = 0;
        String word = "old";
        while (goesOn && limit > 0) {
            total += middle(rounds, cells);
            if (++rounds == 2_000_000) isHot = true;
        }
        System.out.println(limit + " " + word); // cooled
    }

    static void hotFailure() {
        int[] cells = {1, 2}, none = {};
        for (int round = 0; goesOn; round++) {
            try {
                total += middle(round, round % 1000 == 0 ? none : cells);
            } catch (ArrayIndexOutOfBoundsException e) {
                isHot = round > 2_000_000;
            }
        }
    }

    static String version() {
        String text = "first"; // THEN String text = "second, and longer".substring(0, 6);
        return text;
    }

    static void swap() {
        System.out.println(version());
        System.out.println(version()); // swapped
    }

    static void work() {
        int mark = 5;
        isHot = true; // work
        while (goesOn) total++;
    }

    static int descend(int depth) throws InterruptedException {
        String place = "level " + depth;
        if (depth > 0) return descend(depth - 1) + place.length();
        Thread.sleep(20); // naps
        isHot = true;
        while (goesOn) Thread.sleep(50);
        return 0;
    }

    /** A platform thread stands in for it on JDK 17. */
    static ExecutorService virtualThreads() throws Exception {
        if (Runtime.version().feature() < 21) return Executors.newSingleThreadExecutor();
        return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }

    static Object descendFar() throws Exception {
        return descend(100);
    }

    static void unmounted() throws Exception {
        ExecutorService threads = virtualThreads();
        System.out.println(threads.submit(Debuggee::descendFar).get());
        threads.shutdown();
    }

    static void virtual() throws Exception {
        ExecutorService threads = virtualThreads();
        threads.submit(Debuggee::work).get();
        threads.shutdown();
    }

    static void unload() throws Exception {
        URL[] path = {Debuggee.class.getProtectionDomain().getCodeSource().getLocation()};
        Class.forName("Shop", true, new URLClassLoader(path, null));
        for (; goesOn; Thread.sleep(20)) System.gc();
    }

    static void contend() throws InterruptedException {
        Thread other = new Thread(() -> {
            synchronized (DOOR) { DOOR.notify(); }
        }, "other");
        synchronized (DOOR) {
            other.start();
            while (goesOn || other.getState() != Thread.State.BLOCKED) Thread.yield();
            DOOR.wait(); // contended
        }
    }

    public static void main(String[] args) throws Exception {
        Debuggee.class.getDeclaredMethod(args[0]).invoke(null);
    }
}
