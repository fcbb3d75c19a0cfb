import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Lets 10,000 virtual threads wait at once, and sees what they cost. See docs/lessons/20-virtual-threads.md. */
public class Crowd {
    static final int THREADS = 10_000;
    static final CountDownLatch ARRIVED = new CountDownLatch(THREADS);

    static void waitAtDepth(int depth) {
        if (depth > 1) {
            waitAtDepth(depth - 1);
            return;
        }
        ARRIVED.countDown();
        while (true) LockSupport.park();
    }

    static long liveBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    public static void main(String[] args) throws InterruptedException {
        int depth = Integer.parseInt(args[0]);
        long before = liveBytes();
        Thread[] crowd = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) crowd[i] = Thread.startVirtualThread(() -> waitAtDepth(depth));
        ARRIVED.await();

        long carriers = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains("worker"))
                .count();
        System.out.println(crowd.length + " threads wait, and " + carriers + " carried them");
        System.out.println("Heap for each: about " + Math.round((liveBytes() - before) / 1024.0 / THREADS) + " KB");
    }
}
