// 300,000 virtual threads that yield, park and end.
// release: 21
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;

public class YieldParkEnd {
    static final int THREADS = 300_000;

    public static void main(String[] args) throws Exception {
        CountDownLatch arrived = new CountDownLatch(THREADS), leave = new CountDownLatch(1);
        LongAdder sum = new LongAdder();
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int id = i;
            threads[i] = Thread.startVirtualThread(() -> {
                for (int turn = 0; turn < 5; turn++) Thread.yield();
                arrived.countDown();
                try {
                    leave.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                sum.add(id);
            });
        }
        arrived.await();
        leave.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(sum);
    }
}
