// Long copies, clones, fills and comparisons let pauses in. Their arrays move meanwhile, and the results are the same.
// flags: -Xmx96m
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

public class LongArrayWork {
    static final int LENGTH = 200_003;
    static volatile boolean done;
    static volatile Object sink;

    static int round() {
        int[] numbers = new int[LENGTH];
        Arrays.setAll(numbers, i -> i * 7);
        int[] clone = numbers.clone();
        System.arraycopy(numbers, 0, numbers, 5, LENGTH - 5);
        System.arraycopy(clone, 9, clone, 0, LENGTH - 9);
        int hash = Arrays.hashCode(numbers) * 31 + Arrays.hashCode(clone);

        Object[] boxes = new Object[LENGTH];
        Arrays.setAll(boxes, i -> i % 50 == 0 ? Integer.valueOf(i) : null);
        System.arraycopy(boxes, 0, boxes, 3, LENGTH - 3);
        hash = hash * 31 + Arrays.hashCode(Arrays.copyOf(boxes.clone(), LENGTH, Integer[].class));

        byte[] bytes = new byte[4 * LENGTH], other = new byte[4 * LENGTH];
        hash = hash * 31 + Arrays.hashCode(other);
        Arrays.fill(bytes, (byte) 'a');
        Arrays.fill(other, (byte) 'a');
        other[other.length - 2] = 'b';
        hash = hash * 31 + Arrays.mismatch(bytes, other);
        hash = hash * 31 + new String(new String(other, StandardCharsets.UTF_8).toCharArray()).hashCode();
        String text = new String(other, StandardCharsets.ISO_8859_1);
        hash = hash * 31 + new StringBuilder(5 * LENGTH).append('x').append(text).toString().hashCode();

        ByteBuffer.wrap(bytes).order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(numbers);
        return hash * 31 + Arrays.hashCode(bytes);
    }

    public static void main(String[] args) throws InterruptedException {
        int alone = round();
        Thread collector = new Thread(() -> {
            for (int i = 0; !done; i++) {
                sink = new byte[20_000];
                if (i % 500 == 0) System.gc();
            }
        });
        collector.start();
        boolean same = true;
        for (int i = 0; i < 4; i++) same &= round() == alone;
        done = true;
        collector.join();
        System.out.println(alone + ", and the same beside collections: " + same);
    }
}
