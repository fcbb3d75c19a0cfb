// Loops that check a long index, as those over a MemorySegment do, fail at exactly the first one that is out of range.
// flags: -Xbatch
import java.util.Objects;

public class LongIndices {
    static long sum;

    interface Loop {
        void run(long first, long limit, long size);
    }

    static void byInts(long first, long limit, long size) {
        for (int i = (int) first, end = (int) limit; i < end; i++) sum += Objects.checkIndex(i * 8L + 4, size);
    }

    static void upwards(long first, long limit, long size) {
        for (long i = first; i < limit; i += 3) sum += Objects.checkIndex(i * 12 - 24, size);
    }

    static void downwards(long first, long limit, long size) {
        for (long i = limit; i >= first; i--) sum += Objects.checkIndex(i << 2, size);
    }

    static void check(String name, Loop loop) {
        // In the first, both ends are in range only because a product wraps around.
        long[][] cases = {{2, (1L << 62) + 5, 9999}, {2, 100, 801}, {2, 100, 796}, {2, 100, 400}, {-1, 100, 9999}, {50, 10, 0},
            {2, 3, 21}, {Long.MIN_VALUE + 2, 100, 9999}, {Integer.MAX_VALUE - 9, Integer.MAX_VALUE, Long.MAX_VALUE}};
        StringBuilder outcomes = new StringBuilder(name + ":");
        for (long[] c : cases) {
            for (int i = 0; i < 3000; i++) loop.run(2, 60, 9999);
            sum = 0;
            try {
                loop.run(c[0], c[1], c[2]);
                outcomes.append(" ").append(sum);
            } catch (IndexOutOfBoundsException e) {
                outcomes.append(" ").append(sum).append("!");
            }
        }
        System.out.println(outcomes);
    }

    public static void main(String[] args) {
        check("by ints", LongIndices::byInts);
        check("upwards", LongIndices::upwards);
        check("downwards", LongIndices::downwards);
    }
}
