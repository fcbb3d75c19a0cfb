import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the heap that its argument names, and then causes two OutOfMemoryErrors and survives them. */
public class Heaps {
    static class Link {
        Object next;

        Link(Object next) {
            this.next = next;
        }
    }

    static final class OtherLink extends Link {
        OtherLink(Object next) {
            super(next);
        }
    }

    static Object first, second;

    static Object chain(Object end, int length, boolean mixed) {
        for (int i = 0; i < length; i++) end = mixed && i % 2 == 0 ? new OtherLink(end) : new Link(end);
        return end;
    }

    /** Lets this process take only 4 MB more. The shell measures once it is told to, when all threads are there. */
    static void limitNativeMemory() throws IOException {
        String script = "read -r _; set -- $(grep VmData /proc/$PPID/status)\n"
                + "prlimit --pid $PPID --data=$((($2 + 4096) * 1024))";
        Process shell = new ProcessBuilder("sh", "-c", script).start();
        shell.getOutputStream().close();
        shell.getInputStream().read();
    }

    public static void main(String[] args) throws IOException {
        Object held = null;
        switch (args[0]) {
            case "plain" -> {}
            case "chain" -> first = chain(null, Integer.parseInt(args[1]), false);
            case "switch-on" -> {
                HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
                bean.setVMOption("HeapDumpOnOutOfMemoryError", "true");
                bean.setVMOption("HeapDumpPath", args[1]);
            }
            case "cramped" -> {
                first = chain(null, 1_000_000, false);
                limitNativeMemory();
            }
            case "map" -> {
                Map<Integer, String> map = new HashMap<>();
                for (int i = Integer.parseInt(args[1]); i > 0; i--) map.put(i, "#" + i);
                first = map;
            }
            case "far" -> {
                first = new byte[4 << 20];
                second = chain(new int[1 << 20], 1000, true);
            }
            case "shared" -> {
                List<long[]> list = new ArrayList<>();
                for (int i = 0; i < 500; i++) list.add(new long[1000]);
                first = list;
                second = new ArrayList<>(list);
            }
            case "weak" -> {
                held = new byte[4 << 20];
                first = List.of(
                        new WeakReference<>(held), new SoftReference<>(held), new PhantomReference<>(held, null));
                second = new SoftReference<>(new short[1 << 20]);
                Thread.currentThread().setName("a\u001b[2J\"\n\0\u00e9\ud83d\ude00\ud800");
            }
            case "narrow-ids" -> {
                writeNarrowDump(args[1], Integer.parseInt(args[2]));
                return;
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
        for (int i = 0; i < 2; i++) {
            try {
                held = new byte[Integer.MAX_VALUE];
            } catch (OutOfMemoryError error) {
                System.out.println("caught " + error.getMessage());
            }
        }
    }

    /** Writes each Byte, Short, Integer and String in its own width. */
    static byte[] bytes(Object... values) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (Object value : values) {
            if (value instanceof Byte number) out.writeByte(number);
            else if (value instanceof Short number) out.writeShort(number);
            else if (value instanceof Integer number) out.writeInt(number);
            else if (value instanceof String text) out.writeBytes(text);
            else out.write((byte[]) value);
        }
        return bytes.toByteArray();
    }

    static byte[] record(int tag, Object... values) throws IOException {
        byte[] body = bytes(values);
        return bytes((byte) tag, 0, body.length, body);
    }

    /** A dump as a 32-bit JVM writes it, in which the static Old.KEPT holds an Old, and that an int[100]. */
    static void writeNarrowDump(String path, int superclass) throws IOException {
        byte object = 2, integer = 10;
        short none = 0, one = 1;
        byte[] heap = bytes(
                (byte) 0x20, 100, 0, superclass, new byte[20], 4, none, one, 2, object, 200, one, 3, object,
                (byte) 0x21, 200, 0, 100, 4, 300,
                (byte) 0x23, 300, 0, 100, integer, new byte[400],
                (byte) 0x05, 100);
        try (FileOutputStream out = new FileOutputStream(path)) {
            out.write(bytes("JAVA PROFILE 1.0.1\0", 4, 0, 0, record(1, 1, "Old"), record(1, 2, "KEPT"),
                    record(1, 3, "da\u00fft\u0007a"), record(2, 1, 100, 0, 1), record(0x0C, heap)));
        }
    }
}
