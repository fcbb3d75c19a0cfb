import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * {@code LiveSet MEGABYTES THREADS SECONDS} keeps that much data and replaces it at random, while that many other
 * threads wait 600 frames deep. It prints the percentage of its time that it lost in gaps of over 10 ms, and how
 * many entries it replaced.
 */
public class LiveSet {
    private static final int ENTRIES_PER_MB = 4096;
    private static final int FRAMES = 600;
    private static final long GAP_NANOS = 10_000_000;

    record Entry(int index, byte[] payload) {
        Entry(int index) {
            this(index, new byte[216]);
        }
    }

    static int descend(int depth, CountDownLatch arrived) {
        Entry own = new Entry(depth);
        if (depth < FRAMES) return descend(depth + 1, arrived) + own.index();
        arrived.countDown();
        while (true) LockSupport.parkNanos(100_000_000);
    }

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(Integer.parseInt(args[1]));
        for (long i = arrived.getCount(); i > 0; i--) {
            Thread thread = new Thread(() -> descend(1, arrived));
            thread.setDaemon(true);
            thread.start();
        }
        arrived.await();
        Entry[] entries = new Entry[Integer.parseInt(args[0]) * ENTRIES_PER_MB];
        for (int i = 0; i < entries.length; i++) entries[i] = new Entry(i);

        SplittableRandom random = new SplittableRandom(1);
        long duration = Long.parseLong(args[2]) * 1_000_000_000;
        long lost = 0;
        long replaced = 0;
        long start = System.nanoTime();
        for (long before = start, now; before - start < duration; before = now) {
            int index = random.nextInt(entries.length);
            if (entries[index].index() != index) throw new IllegalStateException("entry " + index + " is damaged");
            entries[index] = new Entry(index);
            replaced++;
            now = System.nanoTime();
            if (now - before > GAP_NANOS) lost += now - before;
        }
        System.out.println(100.0 * lost / duration + " percent lost");
        System.out.println(replaced + " replaced");
    }
}
