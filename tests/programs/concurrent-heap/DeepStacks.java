// A hundred threads hold objects in 600 frames each, and unwind through those frames while collections go on.
// flags: -Xmx128m
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

@SuppressWarnings("serial") public class DeepStacks {
    static final int THREADS = 100, DEPTH = 600, ROUNDS = 2;
    static final CountDownLatch atBottom = new CountDownLatch(THREADS), goOn = new CountDownLatch(1);
    static volatile Object sink;

    static final class Unwind extends Exception {
        long sum;

        Unwind() { super(null, null, false, false); }
    }

    /** Each frame holds one object in a local and one on its operand stack. */
    static long descend(int seed, int depth, boolean byException) throws Unwind, InterruptedException {
        if (depth == 0) {
            atBottom.countDown();
            goOn.await();
            if (byException) throw new Unwind();
            return 0;
        }
        int[] local = {seed};
        try {
            return add(new long[] {depth}, descend(seed, depth - 1, byException)) + local[0];
        } catch (Unwind unwind) {
            unwind.sum += local[0] + depth;
            throw unwind;
        } finally {
            sink = new byte[2500];
        }
    }

    static long add(long[] held, long below) { return held[0] + below; }

    static long run(int thread) {
        long sum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            try {
                sum += descend(thread, DEPTH, (thread + round) % 4 == 0);
            } catch (Unwind unwind) {
                sum += unwind.sum;
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        long[] sums = new long[THREADS];
        var threads = IntStream.range(0, THREADS).mapToObj(t -> new Thread(() -> sums[t] = run(t))).toList();
        for (Thread thread : threads) thread.start();
        atBottom.await();
        for (int i = 0; i < 40_000; i++) sink = new byte[4096];
        System.gc();
        goOn.countDown();
        System.gc();
        for (Thread thread : threads) thread.join();
        long wrong = IntStream.range(0, THREADS).filter(t -> sums[t] != ROUNDS * (DEPTH * t + DEPTH * (DEPTH + 1) / 2)).count();
        System.out.println("sum " + Arrays.stream(sums).sum() + ", threads with a wrong sum " + wrong);
    }
}
