// The library methods that have a version in C give the JDK's results and exceptions, at their edges too.
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

public class Intrinsics {
    static final Random random = new Random(3);
    static long digest;

    static void see(Supplier<Object> action) {
        Object result;
        try {
            result = action.get();
        } catch (RuntimeException e) {
            result = e.getClass().getName();
        }
        digest = digest * 1_000_003 + (result instanceof BigInteger n ? n.hashCode() : result.toString().hashCode());
    }

    static void report(String subject) {
        System.out.println(subject + " " + Long.toHexString(digest));
        digest = 0;
    }

    /** Digits of all ones and all zeros make the long carries that random ones do not. */
    static BigInteger number(int digits) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * digits);
        while (bytes.hasRemaining()) {
            bytes.putInt(random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
        }
        return new BigInteger(random.nextBoolean() ? 1 : -1, bytes.array());
    }

    static void bigIntegers() {
        for (int i = 0; i < 400; i++) {
            int most = i % 40 == 0 ? 300 : 9;
            BigInteger a = number(random.nextInt(most)), b = number(random.nextInt(most));
            int distance = random.nextInt(100);
            see(() -> a.add(b));
            see(() -> a.subtract(b));
            see(() -> a.multiply(b));
            see(() -> a.multiply(a));
            see(() -> a.shiftLeft(distance));
            see(() -> a.shiftRight(distance));
            see(() -> a.divide(b));
            see(() -> a.multiply(b).add(a).remainder(b));
            see(() -> a.modPow(BigInteger.valueOf(distance), b.abs()));
        }
        report("big integers");
    }

    static void buffer(ByteBuffer buffer) {
        for (int index = -2; index <= buffer.capacity() + 1; index++) {
            int at = index;
            long bits = random.nextLong();
            see(() -> buffer.put(at, (byte) bits) == buffer);
            see(() -> buffer.getLong(at));
            see(() -> buffer.putShort(at, (short) bits).getInt(at));
            see(() -> buffer.putInt(at, (int) bits).getShort(at));
            see(() -> buffer.putLong(at, bits).get(at));
            see(() -> buffer.position(at).putLong(bits).putInt(-2));
            see(() -> buffer.position(at).put((byte) bits).putShort((short) bits));
            see(() -> buffer.position(at).getLong() + " " + buffer.getInt());
            see(() -> buffer.position(at).get() + " " + buffer.getShort());
            see(buffer::position);
        }
    }

    static void directBuffers() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            ByteBuffer whole = ByteBuffer.allocateDirect(40).order(order);
            buffer(whole.limit(30));
            buffer(whole.slice(5, 17).order(order));
            buffer(whole.asReadOnlyBuffer().order(order));
            see(() -> whole.clear().hashCode());
        }
        report("direct buffers");
    }

    static void strings() {
        for (String text : List.of("", "a", "a/b/\u00e9/", "a/\u20ac/")) {
            for (char from : "/a\u00e9\u20acx\u012f".toCharArray()) {
                for (char to : "/.\u00ff\u0100".toCharArray()) {
                    see(() -> text.replace(from, to) + (text.replace(from, to) == text));
                }
                for (int start : new int[] {Integer.MIN_VALUE, -2, -1, 0, 1, 3, 6, Integer.MAX_VALUE}) {
                    see(() -> text.lastIndexOf(from, start) + " " + text.indexOf(from, start));
                }
            }
        }
        for (int capacity = 0; capacity < 20; capacity++) {
            StringBuilder builder = new StringBuilder(capacity);
            for (int i = 0; i < 12; i++) {
                see(() -> builder.append("x\u00e9".repeat(random.nextInt(12))).capacity());
                see(() -> builder.append(random.nextInt(30) == 0 ? '\u20ac' : 'y').capacity());
            }
            see(() -> builder);
        }
        report("strings");
    }

    public static void main(String[] args) {
        bigIntegers();
        directBuffers();
        strings();
    }
}
