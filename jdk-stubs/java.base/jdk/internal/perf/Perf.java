package jdk.internal.perf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.Arrays;

/**
 * Stands in for the JDK's door to the counters that tools such as jstat map. It reads any VM's. But gari publishes only
 * its own (see vm/tools/counters), so a counter that Java code makes is an ordinary buffer that only its maker sees.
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
        String name = Long.toString(process == 0 ? ProcessHandle.current().pid() : process);
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(Path.of("/tmp"), "hsperfdata_*")) {
            for (Path folder : folders) {
                if (!Files.isRegularFile(folder.resolve(name))) continue;
                try (FileChannel file = FileChannel.open(folder.resolve(name))) {
                    return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size());
                }
            }
        }
        throw new IllegalArgumentException("Process not found");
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
