// Young pauses pass over a thread that has long been blocked. What its frames hold must outlive them, also after a full
// collection has come in between.
// flags: -Xmx32m
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

public class SleepersKeepTheirObjects {
    static volatile Object sink;

    static void churn() {
        for (int i = 0; i < 400_000; i++) sink = new byte[1000];
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch asleep = new CountDownLatch(1), morning = new CountDownLatch(1);
        Thread sleeper = new Thread(() -> {
            int[][] held = new int[100][1000];
            for (int[] row : held) Arrays.fill(row, 7);
            asleep.countDown();
            try {
                morning.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println(Arrays.stream(held).flatMapToInt(Arrays::stream).sum());
        });
        sleeper.start();
        asleep.await();
        churn();
        System.gc();
        churn();
        morning.countDown();
        sleeper.join();
    }
}
