// Parks a million virtual threads, makes garbage for a while, and prints the heap that they take.
// release: 21
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class MillionParked {
    static final int THREADS = 1_000_000;
    static volatile Object garbage;

    public static void main(String[] args) throws Exception {
        CountDownLatch arrived = new CountDownLatch(THREADS);
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                arrived.countDown();
                while (true) LockSupport.park();
            });
        }
        arrived.await();
        for (int i = 0; i < 4_000_000; i++) garbage = new byte[1000];
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        System.out.println((runtime.totalMemory() - runtime.freeMemory()) / (1 << 20) + " MB for " + threads.length);
    }
}
