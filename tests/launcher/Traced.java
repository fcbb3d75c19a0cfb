import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.IntSupplier;

/** For traces.sh. Every instruction of the methods from straight to locked runs at least once. */
public class Traced {
    static final int LIMIT = Integer.parseInt("3");
    static long total;
    private int size;

    Traced(int size) {
        this.size = size;
    }

    int size() {
        return size;
    }

    static Object straight(int i, long l, float f, double d, String text) {
        int[][] grid = new int[2][3];
        long[] longs = {l, 5_000_000_000L};
        grid[1][2] += i;
        longs[0] = total = longs[1]++;
        i += 1000;
        Object[] objects = {text, "line\nbreak", List.of(f * 1.5f, d / 0.1).size(), Traced.class};
        IntSupplier supplier = () -> LIMIT;
        Traced traced = new Traced((byte) (i * 100_000 - 77 + 300));
        boolean isText = objects[0] instanceof String;
        return (String) objects[0] + supplier.getAsInt() + traced.size() + isText + Math.max(i, LIMIT);
    }

    static int branches(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            switch (i) {
                case 0 -> sum += 1;
                case 1 -> sum += 2;
                case 2 -> sum += 4;
                default -> sum += i < 4L ? 8 : 16;
            }
            switch (i * 1000) {
                case 0, 4000 -> sum++;
                default -> sum--;
            }
        }
        return sum;
    }

    static synchronized int locked(int divisor) {
        try {
            return 6 / divisor;
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static void unused() {}

    static class Brief {
        static int answer = 6 * LIMIT;
    }

    static void loadAndUnload() throws Exception {
        try (InputStream bytes = Traced.class.getResourceAsStream("Traced$Brief.class")) {
            MethodHandles.lookup().defineHiddenClass(bytes.readAllBytes(), true);
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(straight(7, 1L << 40, 0.1f, -2.5, "ação") + " " + branches(5) + " " + locked(0) + locked(2));
        if (args.length == 0) return;
        loadAndUnload();
        System.gc();
        System.out.println("collected");
    }
}
