// A compiled frame that is thawed on another carrier must keep no address from the stack of the earlier one.
// release: 21
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

public class HotFramesMove {
    static final AtomicInteger WRONG = new AtomicInteger();

    static int shapes(int rows, int columns) {
        int[][] before = new int[rows][columns];
        Thread.yield();
        int[][] after = new int[columns][rows];
        return before.length * before[0].length - after.length * after[0].length;
    }

    static void work(int rows) {
        for (int i = 0; i < 5_000; i++) {
            try {
                if (shapes(rows, 1 + i % 5) != 0) WRONG.incrementAndGet();
            } catch (RuntimeException | OutOfMemoryError e) {
                WRONG.incrementAndGet();
            }
        }
    }

    public static void main(String[] args) {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "4");
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 1; i <= 8; i++) {
                int rows = i;
                threads.execute(() -> work(rows));
            }
        }
        System.out.println(WRONG + " wrong");
    }
}
