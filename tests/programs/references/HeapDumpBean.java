// HotSpotDiagnosticMXBean.dumpHeap writes an HPROF file, and overwrites nothing. Its flags for dumps can be set.
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public class HeapDumpBean {
    static final byte[] held = new byte[4 << 20];

    // A class's record starts with its tag, id, trace, superclass, loader, signers and protection domain.
    static boolean namesProtectionDomain(ByteBuffer dump) {
        long name = 0, id = 0;
        ByteBuffer wanted = ByteBuffer.wrap("HeapDumpBean".getBytes(StandardCharsets.US_ASCII));
        for (int at = 31; at < dump.limit(); at += 9 + dump.getInt(at + 5)) {
            int body = at + 9, length = dump.getInt(at + 5);
            if (dump.get(at) == 0x01 && dump.slice(body + 8, length - 8).equals(wanted)) name = dump.getLong(body);
            if (dump.get(at) == 0x02 && dump.getLong(body + 16) == name) id = dump.getLong(body + 4);
            for (int i = body; dump.get(at) == 0x1C && i + 45 <= body + length; i++) {
                if (dump.get(i) == 0x20 && dump.getLong(i + 1) == id && dump.getInt(i + 9) == 1) return dump.getLong(i + 37) != 0;
            }
        }
        return false;
    }

    public static void main(String[] args) throws IOException {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Path folder = Files.createTempDirectory("dump"), file = folder.resolve("heap.hprof");
        bean.dumpHeap(file.toString(), true);
        long size = Files.size(file);
        try (InputStream in = Files.newInputStream(file)) {
            System.out.println(new String(in.readNBytes(18), StandardCharsets.US_ASCII) + ", holds the array: " + (size > held.length));
        }
        System.out.println("names the protection domain: " + namesProtectionDomain(ByteBuffer.wrap(Files.readAllBytes(file))));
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
