import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/**
 * What a generated program has computed, as text that is the same on every correct VM. {@code Trace CLASS...} runs
 * those programs, several at a time, and prints their traces in order.
 */
public final class Trace {
    private static final int THREADS = 3;
    private static final int LONGEST_STRING = 40;
    private static volatile Object garbage;

    private final StringBuilder text = new StringBuilder();
    private int abridgedFrom = -1;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            List<Future<Object>> traces = new ArrayList<>();
            for (String name : args) {
                traces.add(pool.submit(() -> ((Supplier<?>) Class.forName(name).getConstructor().newInstance()).get()));
            }
            for (String name : args) {
                System.out.println("== " + name + "\n" + traces.remove(0).get());
            }
        } finally {
            pool.shutdown();
        }
    }

    /** The site is a number that stands once in the program's source. */
    void see(int site, Object value) {
        if (abridgedFrom < 0) {
            churn(site);
        }
        text.append(site).append(": ");
        describe(value);
        text.append('\n');
    }

    /** From the first call on, what is seen between two calls leaves only its hash, unless the property says no. */
    void abridge() {
        if (abridgedFrom >= 0 && !Boolean.getBoolean("whole")) {
            text.replace(abridgedFrom, text.length(), "hash " + text.substring(abridgedFrom).hashCode() + "\n");
        }
        abridgedFrom = text.length();
    }

    private void describe(Object value) {
        if (value instanceof Throwable thrown) {
            describeThrown(thrown);
        } else if (value instanceof Character letter) {
            text.append('#').append((int) letter);
        } else if (value instanceof String string) {
            string.chars().forEach(c -> text.append(c >= ' ' && c <= '~' ? Character.toString(c) : "#" + c));
        } else if (value != null && value.getClass().isArray()) {
            text.append('[');
            for (int i = 0; i < Array.getLength(value); i++) {
                // An array of objects may hold itself.
                Object element = Array.get(value, i);
                describe(element instanceof Object[] ? element.getClass().getName() : element);
                text.append(',');
            }
            text.append(']');
        } else {
            text.append(value);
        }
    }

    private void describeThrown(Throwable thrown) {
        text.append(thrown.getClass().getName()).append(' ');
        // Linkage errors are worded by each VM, and may name a thread.
        describe(thrown instanceof LinkageError ? "" : thrown.getMessage());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().equals("Trace")) {
                break;
            }
            text.append(" < ").append(frame.getMethodName()).append(':').append(frame.getLineNumber());
        }
    }

    @Override
    public String toString() {
        return text.toString();
    }

    static String cut(String string) {
        return string.length() > LONGEST_STRING ? string.substring(string.length() - LONGEST_STRING) : string;
    }

    /** Mixed, so that a wrong high bit shows in a sum too. All NaNs are alike. */
    static long bits(Object value) {
        long bits = value instanceof Long number ? number
                : value instanceof Double number ? Double.doubleToLongBits(number) : value.hashCode();
        return (bits ^ bits >>> 29) * 0x9E3779B97F4A7C15L;
    }

    /** Makes garbage, so that collections happen while the caller has references among its operands. */
    static int churn(int value) {
        for (int i = 0; i < 16; i++) {
            garbage = new long[256 + (value & 255)];
        }
        return value;
    }

    /** Runs the steps in order, each on a thread of its own. The threads pass the turn on through a monitor. */
    void relay(int site, Runnable... steps) {
        int[] turn = {0};
        inParallel(steps.length, id -> {
            synchronized (turn) {
                try {
                    while (turn[0] != id) {
                        turn.wait();
                    }
                    steps[id].run();
                } catch (InterruptedException | RuntimeException | LinkageError thrown) {
                    see(site, thrown);
                }
                turn[0]++;
                turn.notifyAll();
            }
            return 0;
        });
    }

    /** The sum of what the task gives on each of several threads. */
    static long inParallel(int count, IntToLongFunction task) {
        AtomicLong sum = new AtomicLong();
        Thread[] threads = new Thread[count];
        for (int i = count - 1; i >= 0; i--) {
            int id = i;
            threads[i] = new Thread(() -> sum.addAndGet(task.applyAsLong(id)));
            threads[i].start();
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
        return sum.get();
    }
}
