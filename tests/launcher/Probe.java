import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32;

/** Tells the launcher's tests what a program sees. The first argument says what to look at. */
public class Probe {
    static Object kept;

    public static void main(String[] args) throws Throwable {
        switch (args.length == 0 ? "hello" : args[0]) {
            case "hello" -> System.out.println("hello");
            case "args" -> System.out.println(Arrays.asList(args).subList(1, args.length));
            case "property" -> System.out.println(System.getProperty(args[1]));
            case "class" -> System.out.println(Class.forName(args[1]).getConstructor().newInstance());
            case "assertions" -> System.out.println(Probe.class.desiredAssertionStatus());
            case "opens" -> System.out.println(Object.class.getModule().isOpen("java.lang", Probe.class.getModule()));
            case "max-memory" -> System.out.println((Runtime.getRuntime().maxMemory() >> 20) + " MB");
            case "maps" -> System.out.println(Files.readString(Path.of("/proc/self/maps")));
            case "library" -> Runtime.class.getMethod("loadLibrary", String.class).invoke(Runtime.getRuntime(), args[1]);
            case "exit" -> System.exit(Integer.parseInt(args[1]));
            case "throw" -> throw new IllegalStateException("on purpose");
            case "outlive" -> outliveMain();
            case "collect" -> collect();
            case "signal" -> signalSelf(args[1]);
            case "truncate" -> readTruncatedMapping();
            case "boxes" -> System.out.println(Integer.valueOf(1000) == Integer.valueOf(1000));
            case "interface-handle" -> System.out.println(
                MethodHandles.lookup().unreflect(CharSequence.class.getMethod("length")).invoke("hello"));
            case "vm-version" -> System.out.println(
                Runtime.Version.parse(System.getProperty("java.vm.version")).feature());
            case "vm-arguments" -> System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
            case "open-files" -> System.out.println(Files.readString(Path.of("/proc/self/limits")));
            case "exhaust" -> kept = new long[Integer.MAX_VALUE / 2];
            case "ask" -> askAboutOneThread();
            case "accents" -> System.out.println("a\u00e7\u00e3o");
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    @SuppressWarnings("deprecation")
    private static void askAboutOneThread() {
        Thread busy = new Thread(() -> {
            while (true) Thread.onSpinWait();
        });
        busy.setDaemon(true);
        busy.start();
        while (busy.getStackTrace().length == 0) Thread.yield();
        ManagementFactory.getThreadMXBean().getThreadCpuTime(busy.getId());
        System.out.println(ManagementFactory.getThreadMXBean().getThreadInfo(busy.getId(), 5).getThreadState());
    }

    private static void outliveMain() {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            try {
                main.join();
                System.out.print("after main, ");
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }).start();
    }

    private static void signalSelf(String name) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + ProcessHandle.current().pid()).start().waitFor();
        Thread.sleep(name.equals("QUIT") ? 1_000 : 60_000);
    }

    private static void readTruncatedMapping() throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 10_000);
            file.setLength(0);
            new CRC32().update(buffer); // Native code reads the buffer.
        }
    }

    private static void collect() {
        for (int i = 0; i < 100_000; i++) {
            kept = new byte[1000];
        }
        System.gc();
    }
}
