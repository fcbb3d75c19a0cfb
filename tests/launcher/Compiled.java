import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.function.IntUnaryOperator;

/** Hot code for compiler.sh. The argument picks what it does besides. */
public class Compiled {
    static class Shape {
        int sides() { return 3; }
    }

    static class Square extends Shape {
        @Override int sides() { return 4; }
    }

    /** Defined again and again, in a loader of its own. */
    public static class Passing implements IntUnaryOperator {
        static final int[] TABLE = {1, 2, 3, 4};

        @Override public int applyAsInt(int x) { return TABLE[x & 3] + new StringBuilder().append(x).length(); }
    }

    static final class OwnLoader extends ClassLoader {
        IntUnaryOperator make(byte[] bytes) throws Exception {
            return (IntUnaryOperator) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    static void swallow(int value) { swallowed++; }

    static int swallowed;

    static int small(int x) { return x * 3; }

    static int hot(int x, Shape shape) {
        swallow(x);
        return x < 0 ? -1 : small(x & 7) + shape.sides();
    }

    static long codeInUse() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("CodeCache")) return pool.getUsage().getUsed();
        }
        throw new AssertionError();
    }

    static void churnClasses() throws Exception {
        byte[] bytes = Compiled.class.getResourceAsStream("Compiled$Passing.class").readAllBytes();
        long[] used = new long[6];
        for (int i = 0; i < 600; i++) {
            IntUnaryOperator operator = new OwnLoader().make(bytes);
            for (int x = 0; x < 2000; x++) operator.applyAsInt(x);
            if (i % 100 == 99) {
                System.gc();
                used[i / 100] = codeInUse();
            }
        }
        System.out.println("grew by " + Math.max(used[5] - used[2], 0) / 20_000);
    }

    /** Breaks each new guess as soon as it has been made. */
    static int fickle(int[] values, int round) {
        int sum = 0;
        for (int i = 0; i < 8; i++) sum += values[i + round % 3 / 2 * 100];
        return sum;
    }

    /** The interpreter turns such loops round, which must not give them a second entry. */
    static long tangled(int count) {
        long sum = 0;
        int i = 0;
        while (i < count) {
            int j = i++ & 7;
            while (j == 1 || j % 2 == 0 && j < 9) j += 2;
            if (j > 5) sum += j;
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += hot(i, new Shape());
        for (int i = 0; i < 200; i++) sum += hot(-1, null);
        for (int i = 0; i < 20_000; i++) sum += hot(i, new Shape());
        sum += hot(1, (Shape) Class.forName("Compiled$Square").getDeclaredConstructor().newInstance());
        System.out.println("sum " + sum);
        switch (args.length == 0 ? "" : args[0]) {
            case "swallowed" -> System.out.println(swallowed < 20_000 ? "some vanished" : "all ran");
            case "beans" -> System.out.println(ManagementFactory.getCompilationMXBean() == null ? "no bean"
                    : ManagementFactory.getCompilationMXBean().getTotalCompilationTime() >= 0 && codeInUse() > 1000);
            case "unloading" -> churnClasses();
            case "tangled" -> tangled(500_000);
            case "pid" -> System.out.println(ProcessHandle.current().pid());
            case "fickle" -> {
                for (int round = 0; round < 300_000; round++) {
                    try {
                        fickle(new int[8], round);
                    } catch (ArrayIndexOutOfBoundsException expected) {
                        sum++;
                    }
                }
            }
            default -> { }
        }
    }
}
