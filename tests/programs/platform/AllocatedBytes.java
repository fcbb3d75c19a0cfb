// ThreadMXBean counts the bytes that each thread allocates, exactly, through collections and for objects of any size.
// release: 21
// flags: -Xmx64m
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;

public class AllocatedBytes {
    static final ThreadMXBean BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;

    static long bytesOf(int count, int length) {
        long before = BEAN.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < count; i++) sink = new long[length];
        return BEAN.getCurrentThreadAllocatedBytes() - before;
    }

    public static void main(String[] args) throws Exception {
        System.out.println("enabled: " + BEAN.isThreadAllocatedMemoryEnabled());
        bytesOf(1, 1);
        System.out.println("small: " + bytesOf(100_000, 4) / 100_000);
        System.out.println("medium: " + bytesOf(20_000, 1000) / 20_000);
        System.out.println("large: " + bytesOf(50, 500_000) / 50 / 1000 + " kB");

        CountDownLatch done = new CountDownLatch(1), asked = new CountDownLatch(1);
        Thread worker = new Thread(() -> {
            bytesOf(10_000, 123);
            done.countDown();
            try {
                asked.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        long before = BEAN.getTotalThreadAllocatedBytes();
        worker.start();
        done.await();
        long[] each = BEAN.getThreadAllocatedBytes(new long[] {worker.threadId(), 999_999});
        System.out.println("another thread: " + each[0] / 1_000_000 + " MB; no thread: " + each[1]);
        asked.countDown();
        worker.join();
        System.out.println("once it has ended: " + BEAN.getThreadAllocatedBytes(worker.threadId()));
        System.out.println("it stays in the total: " + (BEAN.getTotalThreadAllocatedBytes() - before) / 1_000_000 + " MB");
        BEAN.setThreadAllocatedMemoryEnabled(false);
        System.out.println("disabled: " + BEAN.getCurrentThreadAllocatedBytes());
    }
}
