import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** {@code Warm CLASS} repeats that class's main for some seconds, and prints the median seconds of the later rounds. */
public class Warm {
    private static final long NANOS = Long.getLong("seconds", 3) * 1_000_000_000L;

    public static void main(String[] args) throws Exception {
        Method main = Class.forName(args[0]).getMethod("main", String[].class);
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        List<Long> rounds = new ArrayList<>();
        for (long first = System.nanoTime(), start; (start = System.nanoTime()) - first < NANOS || rounds.size() < 4;) {
            main.invoke(null, (Object) new String[0]);
            rounds.add(System.nanoTime() - start);
        }
        List<Long> later = rounds.subList(rounds.size() / 2, rounds.size()).stream().sorted().toList();
        out.println(later.get(later.size() / 2) / 1e9);
    }
}
