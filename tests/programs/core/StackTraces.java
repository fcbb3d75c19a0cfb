// exit: 1
// stderr: Exception in thread "main" java.lang.IllegalStateException: nobody catches this
// stderr: at StackTraces.main(StackTraces.java:
// stderr: Caused by: java.lang.ArithmeticException: / by zero
// Traces name methods and lines, survive a stack overflow, and an uncaught exception ends the run with status 1.
@SuppressWarnings("serial") public class StackTraces {
    static int depth, unwound;

    static class Gauge {
        static final Throwable AT_INIT = new Throwable("initializer");
        final int reading;

        Gauge(int divisor) {
            reading = 100
                    / divisor;
        }
    }

    static class Quiet extends RuntimeException {
        Quiet(boolean traced) { super("traced " + traced, null, true, traced); }
    }

    static void print(Throwable t) {
        System.out.println(t);
        for (StackTraceElement e : t.getStackTrace())
            System.out.println("  " + e.getClassName() + "." + e.getMethodName().replaceAll("\\$\\d+$", "")
                    + " " + e.getFileName() + ":" + e.getLineNumber());
    }

    static int nest(int levels) {
        if (levels == 0)
            return new Gauge(levels).reading;
        return 1 + nest(levels - 1);
    }

    static long plunge(long a, double b) {
        depth++;
        try {
            return plunge(a + 1, b) + 1;
        } finally {
            unwound++;
        }
    }

    public static void main(String[] args) {
        Runnable indirect = () -> nest(2);
        Throwable first = null;
        try {
            indirect.run();
        } catch (ArithmeticException e) {
            print(first = e);
        }
        print(Gauge.AT_INIT);
        print(new Quiet(true));
        print(new Quiet(false));
        print(Gauge.AT_INIT.fillInStackTrace());
        for (int round = 1; round <= 3; round++) {
            depth = unwound = 0;
            try {
                plunge(0, 1);
            } catch (StackOverflowError e) {
                System.out.println("overflow " + round + ": deep " + (depth > 2000) + ", finally blocks missed " + (depth - unwound)
                        + ", frames kept " + e.getStackTrace().length + ", in " + e.getStackTrace()[5] + ", then " + new Gauge(round).reading);
            }
        }
        try {
            throw new IllegalStateException("nobody catches this", first);
        } finally {
            System.out.println("last finally");
        }
    }
}
