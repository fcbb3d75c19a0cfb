// Locks, executors, fork/join, parallel streams and futures give exact results under contention.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

@SuppressWarnings("serial") public class ThreadPools {
    static long guarded;

    static class CubeSum extends RecursiveTask<Long> {
        final int from, to;
        CubeSum(int from, int to) { this.from = from; this.to = to; }

        @Override protected Long compute() {
            if (to - from <= 200) return LongStream.range(from, to).map(n -> n * n * n).sum();
            ForkJoinTask<Long> left = new CubeSum(from, (from + to) / 2).fork();
            return new CubeSum((from + to) / 2, to).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        ReentrantLock lock = new ReentrantLock();
        AtomicLong atomic = new AtomicLong();
        LongAdder adder = new LongAdder();
        Map<Integer, Integer> tallies = new ConcurrentHashMap<>();
        CyclicBarrier barrier = new CyclicBarrier(4, () -> System.out.println("barrier at " + adder.sum()));
        List<Callable<Integer>> jobs = new ArrayList<>();
        for (int worker : new int[] {1, 2, 3, 4})
            jobs.add(() -> {
                for (int n = 1; n <= 4000; n++) {
                    lock.lock();
                    try { guarded += n; } finally { lock.unlock(); }
                    atomic.updateAndGet(v -> v + worker);
                    adder.increment();
                    tallies.merge(n % 5, worker, Integer::sum);
                    if (n % 2000 == 0) barrier.await();
                }
                return worker * worker;
            });
        for (Future<Integer> done : pool.invokeAll(jobs)) System.out.println("job gave " + done.get());
        System.out.println(guarded + " " + atomic + " " + new TreeMap<>(tallies));

        BlockingQueue<Integer> pipe = new ArrayBlockingQueue<>(2);
        Future<Long> digest = pool.submit(() -> { long h = 0; for (int v; (v = pipe.take()) >= 0; ) h = h * 31 + v; return h; });
        for (int n = 300; n >= -1; n--) pipe.put(n);
        System.out.println("digest " + digest.get());
        Future<Integer> stuck = pool.submit(pipe::take);
        try {
            stuck.get(20, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            System.out.println("timed out, cancelled " + stuck.cancel(true));
        }
        System.out.println("cubes " + new ForkJoinPool(3).invoke(new CubeSum(0, 20001)));
        System.out.println(IntStream.range(0, 20000).parallel().boxed().collect(Collectors.groupingBy(Integer::bitCount, TreeMap::new, Collectors.counting())).toString());

        CompletableFuture<Integer> width = CompletableFuture.supplyAsync(() -> 6, pool), height = new CompletableFuture<>();
        CompletableFuture<String> area = width.thenCombineAsync(height, (w, h) -> w * h).thenCompose(a -> CompletableFuture.supplyAsync(() -> "area " + a));
        height.completeOnTimeout(7, 10, TimeUnit.MILLISECONDS);
        System.out.println(area.join());
        System.out.println(area.thenApplyAsync(Integer::parseInt).handle((value, failure) -> failure.getCause()).join());
        pool.shutdown();
        System.out.println("terminated " + pool.awaitTermination(60, TimeUnit.SECONDS));
    }
}
