// An exception, its causes and its stack trace survive collections while finally blocks and close() allocate.
// HotSpot as the oracle needs -XX:-OmitStackTraceInFastThrow here, or its JIT may drop the traces.
// flags: -Xmx32m
import java.util.Random;
import java.util.TreeMap;

@SuppressWarnings({"serial", "try"}) public class ExceptionsInFlight {
    static Object sink;

    static final class Failure extends RuntimeException {
        final int[] payload;

        Failure(int value, Throwable cause) {
            super("failure " + value, cause);
            payload = new int[] {value, churn(value)};
        }
    }

    record Resource(int id) implements AutoCloseable {
        @Override public void close() { throw new Failure(churn(id), null); }
    }

    static int churn(int n) {
        for (int i = 0; i < 4; i++) sink = new byte[4096];
        return n;
    }

    /** Each level unwinds through a finally block, and some wrap the exception or add a suppressed one. */
    static void descend(int depth) {
        if (depth == 0) throw new Failure(1000, null);
        try {
            if (depth % 5 == 0) {
                try (Resource resource = new Resource(depth)) { descend(depth - 1); }
            } else {
                synchronized (new Object()) { descend(depth - 1); }
            }
        } catch (Failure failure) {
            throw depth % 3 == 0 ? new Failure(churn(depth), failure) : failure;
        } finally {
            churn(0);
        }
    }

    static long total(Throwable thrown) {
        if (!(thrown instanceof Failure failure)) return 0;
        long sum = failure.getMessage().equals("failure " + failure.payload[0]) ? failure.payload[1] : -1;
        for (Throwable other : failure.getSuppressed()) sum += total(other);
        return sum + total(failure.getCause());
    }

    /** The JVM makes these exceptions itself, with references on the operand stack. */
    static String implicit(int kind, Object[] strings, int[] none) {
        try {
            try {
                if (kind == 0) strings[churn(0)] = new int[1];
                if (kind == 1) strings[churn(1)] = new String("late");
                return new StringBuilder("no").append(kind == 2 ? none.length : kind / churn(0)).toString();
            } finally {
                churn(0);
            }
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName() + " in " + e.getStackTrace()[churn(0)].getMethodName();
        }
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        long sum = 0, model = 0, frames = 0;
        for (int round = 0; round < 1200; round++) {
            int depth = random.nextInt(30);
            model += 1000;
            for (int d = 1; d <= depth; d++) model += (d % 3 == 0 ? d : 0) + (d % 5 == 0 ? d : 0);
            try {
                descend(depth);
            } catch (Failure failure) {
                churn(0);
                sum += total(failure);
                frames += failure.getStackTrace().length;
            }
        }
        System.out.println("payloads " + sum + ", model " + model + ", frames " + frames);
        var seen = new TreeMap<String, Integer>();
        for (int i = 0; i < 8000; i++) seen.merge(implicit(i % 4, new String[1], null), 1, Integer::sum);
        seen.forEach((what, count) -> System.out.println(what + ": " + count));
    }
}
