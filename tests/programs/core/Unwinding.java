// Exceptions run finally blocks, close resources, release monitors and reach the nearest matching handler.
import java.io.IOException;
import java.util.Arrays;

@SuppressWarnings("try") public class Unwinding {
    record Valve(String name, boolean sticks) implements AutoCloseable {
        Valve { System.out.println("open " + name); }

        @Override public void close() throws IOException {
            System.out.println("close " + name);
            if (sticks) throw new IOException(name + " sticks");
        }
    }

    static long savedResult() {
        long value = 1L << 36;
        try {
            return value;
        } finally {
            value = -1;
        }
    }

    static String replaced(int mode) {
        try {
            if (mode > 0) throw new IllegalStateException("body");
            return "body";
        } finally {
            if (mode == 1) return "finally";
            if (mode == 2) throw new IllegalArgumentException("finally");
        }
    }

    static void descend(int depth, Object lock) {
        synchronized (lock) {
            try {
                if (depth == 0) throw new UnsupportedOperationException("bottom");
                descend(depth - 1, lock);
            } catch (ArithmeticException e) {
                System.out.println("wrong handler");
            } finally {
                System.out.println("leaving " + depth + " holding " + Thread.holdsLock(lock));
            }
        }
    }

    static synchronized void raise(RuntimeException e) { throw e; }

    public static void main(String[] args) {
        System.out.println("saved " + savedResult());
        for (int mode = 0; mode < 4; mode++)
            try {
                System.out.println(mode + " returns " + replaced(mode));
            } catch (IllegalStateException | IllegalArgumentException e) {
                System.out.println(mode + " throws " + e);
            }
        for (int n = 0; ; n++)
            try {
                try {
                    if (n == 0) continue;
                    if (n == 3) break;
                    System.out.println("quotient " + 12 / (n - 1));
                } finally {
                    System.out.println("inner " + n);
                }
            } catch (RuntimeException e) {
                System.out.println("caught " + e);
            } finally {
                System.out.println("outer " + n);
            }
        Object lock = new Object();
        try {
            descend(2, lock);
        } catch (Exception e) {
            System.out.println(e + " holding " + Thread.holdsLock(lock));
        }
        try {
            raise(null);
        } catch (NullPointerException e) {
            System.out.println("threw null, holding " + Thread.holdsLock(Unwinding.class));
        }
        for (boolean fail : new boolean[] {true, false})
            try (Valve a = new Valve("a", true); Valve none = null; Valve b = new Valve("b", false); Valve c = new Valve("c", true)) {
                if (fail) throw new Error("leak", new IOException("rust"));
            } catch (Throwable t) {
                System.out.println(t + " cause " + t.getCause() + " suppressed " + Arrays.toString(t.getSuppressed()));
            }
    }
}
