// HotSpotDiagnosticMXBean.dumpHeap writes an HPROF file, and overwrites nothing. Its flags for dumps can be set.
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public class HeapDumpBean {
    static final byte[] held = new byte[4 << 20];

    public static void main(String[] args) throws IOException {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Path folder = Files.createTempDirectory("dump"), file = folder.resolve("heap.hprof");
        bean.dumpHeap(file.toString(), true);
        long size = Files.size(file);
        try (InputStream in = Files.newInputStream(file)) {
            System.out.println(new String(in.readNBytes(18), StandardCharsets.US_ASCII) + ", holds the array: " + (size > held.length));
        }
        try {
            bean.dumpHeap(file.toString(), false);
        } catch (IOException e) {
            System.out.println("refused, and left as it was: " + (Files.size(file) == size));
        }
        Files.delete(file);
        bean.setVMOption("HeapDumpPath", "sent/later.hprof");
        bean.setVMOption("HeapDumpOnOutOfMemoryError", "true");
        for (String name : List.of("HeapDumpOnOutOfMemoryError", "HeapDumpPath")) {
            VMOption option = bean.getVMOption(name);
            boolean listed = bean.getDiagnosticOptions().stream().anyMatch(other -> other.getName().equals(name));
            System.out.println(option.getValue() + " " + option.getOrigin() + " " + option.isWriteable() + " " + listed);
        }
        Files.delete(folder);
    }
}
