import java.util.concurrent.locks.LockSupport;

/** Spends its time, allocates and waits in known places. */
public class Busy {
    record Crumb(long a, long b, long c) {}

    static final class Door {}

    static final Door DOOR = new Door();
    static volatile Object kept;
    static long sum;

    /** It has no call, loop or check, so compiled code never polls in it. */
    static long stir(long x) {
        x = x * x + 0x9E3779B97F4A7C15L;
        x = (x ^ x >>> 31) * x;
        x = (x ^ x >>> 29) * x;
        x = (x ^ x >>> 27) * x;
        return (x ^ x >>> 33) * x;
    }

    static long compute(long x) {
        for (int i = 0; i < 100_000; i++) x = stir(x + i);
        return x;
    }

    static void allocate() {
        for (int i = 0; i < 300; i++) kept = new Crumb(i, i, i);
        kept = new byte[3 * 300 * 40];
    }

    static int choose(int number) {
        return number < 0 ? Integer.toString(number).length() : number;
    }

    static void waitInEveryWay() throws InterruptedException {
        Thread visitor = new Thread(() -> {
            synchronized (DOOR) { sum++; }
        }, "visitor");
        synchronized (DOOR) {
            visitor.start();
            while (visitor.getState() != Thread.State.BLOCKED) Thread.yield();
            Thread.sleep(60);
            DOOR.wait(70);
        }
        LockSupport.parkNanos(DOOR, 80_000_000);
    }

    /** On a virtual thread, each yield leaves the older frames frozen. */
    static void deep(int depth) {
        if (depth > 0) deep(depth - 1);
        for (int i = 0; depth == 0 && i < 1500; i++) {
            sum += compute(sum);
            allocate();
            Thread.yield();
        }
    }

    static final class OnVirtualThread {
        public static void main(String[] args) throws Exception {
            Runnable task = () -> deep(150);
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
        }
    }

    /** The argument is the milliseconds of processor time to spend. */
    public static void main(String[] args) throws InterruptedException {
        var threads = java.lang.management.ManagementFactory.getThreadMXBean();
        long end = threads.getCurrentThreadCpuTime() + Long.parseLong(args[0]) * 1_000_000;
        while (threads.getCurrentThreadCpuTime() < end) sum += compute(sum);
        for (int i = 0; i < 20_000; i++) allocate();
        for (int i = 0; i < 3_000_000; i++) sum += choose(i);
        sum += choose(-1);
        waitInEveryWay();
        System.gc();
    }
}
