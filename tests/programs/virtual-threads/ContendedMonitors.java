// Virtual threads, pinned ones and platform threads take one monitor in turn, and pass items with wait and notify.
// release: 25
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

public class ContendedMonitors {
    static final int THREADS = 400, ITEMS = 50;
    static final ArrayDeque<Integer> queue = new ArrayDeque<>();
    static long sum;

    static void put(int item) throws InterruptedException {
        synchronized (queue) {
            while (queue.size() >= 8) queue.wait(item % 5 == 0 ? 1 : 0);
            queue.add(item);
            if (item % 7 == 0) Thread.yield();
            queue.notifyAll();
        }
    }

    static void take() throws InterruptedException {
        synchronized (queue) {
            while (queue.isEmpty()) queue.wait();
            sum += queue.remove();
            queue.notifyAll();
        }
    }

    /** A stack walk's callback has a native frame below it. */
    static void countPinned() {
        StackWalker.getInstance().walk(frames -> {
            synchronized (queue) {
                return sum++;
            }
        });
    }

    public static void main(String[] args) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int id = 0; id < THREADS; id++) {
            boolean puts = id % 2 == 0;
            threads.add((id < 4 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> {
                try {
                    for (int i = 0; i < ITEMS; i++) {
                        if (puts) put(i); else take();
                    }
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }));
            if (id % 40 == 39) for (Thread thread : threads) thread.join();
        }
        threads.add(Thread.startVirtualThread(ContendedMonitors::countPinned));
        for (Thread thread : threads) thread.join();
        System.out.println(sum);
    }
}
