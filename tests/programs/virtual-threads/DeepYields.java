// Deep stacks are thawed a piece at a time: results, exceptions, traces and monitors pass from piece to piece.
// release: 21
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

public class DeepYields {
    static final int DEPTH = 900;
    static volatile boolean released;

    static class Shape {
        int sides() { return 3; }
    }

    static class Square extends Shape {
        @Override int sides() { return 4; }
    }

    static Shape shape = new Shape();

    static long down(int depth, long[] box, double half, Runnable bottom) {
        String mine = "level " + depth;
        if (depth == 0) {
            bottom.run();
            return 0;
        }
        long below = depth % 3 == 0 ? withoutResult(depth, box, bottom) : down(depth - 1, new long[] {depth}, depth / 2.0, bottom);
        if (depth % 50 == 0) Thread.yield();
        return below + box[0] + (long) (half * 2) + mine.length() + shape.sides();
    }

    static long withoutResult(int depth, long[] box, Runnable bottom) {
        long[] result = {0};
        store(result, depth, box, bottom);
        return result[0];
    }

    static void store(long[] result, int depth, long[] box, Runnable bottom) {
        result[0] = down(depth - 1, box, 0, bottom);
    }

    static long dive(Runnable bottom) {
        return down(DEPTH, new long[] {1}, 0, bottom);
    }

    static <T> T onVirtualThread(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.startVirtualThread(task).join();
        return task.get();
    }

    static long downs(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(frame -> frame.getMethodName().equals("down")).count();
    }

    public static void main(String[] args) throws Exception {
        long expected = dive(() -> { });
        int same = 0;
        for (int round = 0; round < 60; round++) {
            boolean collects = round % 20 == 0;
            Runnable bottom = () -> {
                for (int i = 0; i < 200; i++) Thread.yield();
                if (collects) System.gc();
            };
            if (onVirtualThread(() -> dive(bottom)) == expected) same++;
        }
        System.out.println("same result: " + same);

        System.out.println(onVirtualThread(() -> {
            IllegalStateException early = new IllegalStateException("caught at the top");
            try {
                return "returned " + dive(() -> {
                    Thread.yield();
                    throw early;
                });
            } catch (IllegalStateException e) {
                return e.getMessage();
            }
        }));

        onVirtualThread(() -> dive(() -> {
            Thread.yield();
            System.out.println("walked: " + StackWalker.getInstance()
                    .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("down")).count()));
            Thread.yield();
            StackTraceElement[] trace = new Throwable().getStackTrace();
            System.out.println("in a trace: " + (downs(trace) > 500));
        }));
        System.out.println("oldest frame: " + onVirtualThread(() -> {
            StackTraceElement[] trace = new Throwable().getStackTrace();
            return trace[trace.length - 1].getClassName();
        }));

        // Compiled frames that are frozen have assumed that there is no other shape.
        FutureTask<Long> task = new FutureTask<>(() -> dive(() -> {
            while (!released) LockSupport.park();
        }));
        Thread parked = Thread.startVirtualThread(task);
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println("seen while parked: " + (downs(parked.getStackTrace()) > 500));
        shape = (Shape) Class.forName("DeepYields$Square").getDeclaredConstructor().newInstance();
        System.gc();
        released = true;
        LockSupport.unpark(parked);
        System.out.println("sides gained: " + (task.get() - expected));
    }
}
