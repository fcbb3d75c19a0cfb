package jdk.internal.perf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.PrivilegedAction;
import java.util.Arrays;

/**
 * Stands in for the JDK's door to HotSpot's performance counters. HotSpot keeps them in a file that tools such as jstat
 * map. gari publishes none, so a counter is an ordinary buffer that only its maker sees.
 */
public final class Perf {
    private static final Perf INSTANCE = new Perf();

    private Perf() {}

    /** How JDK 17 and 21 ask for the instance. */
    public static class GetPerfAction implements PrivilegedAction<Perf> {
        public GetPerfAction() {}

        @Override
        public Perf run() {
            return INSTANCE;
        }
    }

    public static Perf getPerf() {
        return INSTANCE;
    }

    public ByteBuffer createLong(String name, int variability, int units, long value) {
        ByteBuffer counter = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        return value == 0 ? counter : counter.putLong(0, value);
    }

    public ByteBuffer createByteArray(String name, int variability, int units, byte[] value, int maxLength) {
        return ByteBuffer.wrap(Arrays.copyOf(value, maxLength));
    }

    /** The text is stored in UTF-8, with a zero byte at its end. */
    public ByteBuffer createString(String name, int variability, int units, String value, int maxLength) {
        byte[] text = value.getBytes(StandardCharsets.UTF_8);
        return createByteArray(name, variability, units, text, Math.max(text.length + 1, maxLength));
    }

    public ByteBuffer createString(String name, int variability, int units, String value) {
        return createString(name, variability, units, value, 0);
    }

    public long highResCounter() {
        return System.nanoTime();
    }

    public long highResFrequency() {
        return 1_000_000_000L;
    }

    public ByteBuffer attach(int process) throws IOException {
        throw new IOException("Reading HotSpot's performance counters is not supported by gari");
    }

    /** JDK 17's form. */
    public ByteBuffer attach(int process, String mode) throws IOException {
        return attach(process);
    }

    /** JDK 17's form. */
    public ByteBuffer attach(String user, int process, String mode) throws IOException {
        return attach(process);
    }
}
