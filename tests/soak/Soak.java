import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * {@code Soak MINUTES} runs inside the VM under test. It repeats the rounds of a {@link Mix}, which checks that nothing
 * is lost, and then checks that memory has not grown between the first and the last third of the time.
 */
public class Soak {
    private static final int FEWEST_ROUNDS_TO_JUDGE = 150;
    private static final long MB = 1 << 20;

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        long length = (long) (Double.parseDouble(args[0].replace(',', '.')) * 60e9);
        Mix mix = new Mix();
        liveBytes(); // A full collection touches tables of its own, which is no growth.
        long residentEarly = run(mix, length / 3);
        long liveEarly = liveBytes();
        run(mix, length / 3);
        long residentLate = run(mix, length / 3);
        long liveLate = liveBytes();
        mix.finish();

        boolean judged = mix.rounds() >= FEWEST_ROUNDS_TO_JUDGE;
        System.out.printf("%d rounds, nothing lost; resident %d -> %d MB, live %d -> %d MB%s%n",
                mix.rounds(), residentEarly / MB, residentLate / MB, liveEarly / MB, liveLate / MB,
                judged ? "" : " (too few rounds to judge growth)");
        Mix.check(!judged || residentLate <= residentEarly + 8 * MB, "the process has grown");
        Mix.check(!judged || liveLate <= liveEarly + 4 * MB, "the heap has grown");
    }

    /** Returns the most memory that the process had after any round. */
    private static long run(Mix mix, long nanos) throws IOException, InterruptedException {
        long peak = 0;
        long start = System.nanoTime();
        do {
            mix.round();
            long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
            peak = Math.max(peak, pages * 4096);
        } while (System.nanoTime() - start < nanos);
        return peak;
    }

    /** The second collection frees what the first has had cleaned. */
    private static long liveBytes() {
        System.gc();
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
