import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Tells the launcher's tests what a program sees. The first argument says what to look at. */
public class Probe {
    static Object kept;

    public static void main(String[] args) throws Exception {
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
            default -> throw new IllegalArgumentException(args[0]);
        }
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

    private static void collect() {
        for (int i = 0; i < 100_000; i++) {
            kept = new byte[1000];
        }
        System.gc();
    }
}
