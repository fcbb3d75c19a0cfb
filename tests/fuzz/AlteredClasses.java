import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * {@code AlteredClasses VM SPECIMENS SEED COUNT OPTION[,OPTION...]...} checks that the VM survives {@link AlteredRun}
 * for COUNT seeds from SEED on. The lists of options take turns.
 */
public class AlteredClasses {
    private static final int LARGEST_BATCH = 250;

    public static void main(String[] args) throws Exception {
        long seed = Long.parseLong(args[2]);
        long count = Long.parseLong(args[3]);
        List<String> configurations = List.of(args).subList(4, args.length);
        long batch = Math.min(count / configurations.size() + 1, LARGEST_BATCH);
        Map<String, Integer> outcomes = new TreeMap<>();
        int failed = 0;
        for (long end = seed + count; seed < end;) {
            List<String> line = new ArrayList<>(List.of(absolute(args[0]), "-Xmx24m"));
            line.addAll(List.of(configurations.get((int) (seed / batch % configurations.size())).split(",")));
            line.addAll(List.of("-cp", absolute(System.getProperty("java.class.path")), "AlteredRun", absolute(args[1]),
                    "" + seed, "" + Math.min((seed / batch + 1) * batch, end)));
            Run run = Run.of(line);
            List<String> ended = run.out().lines().filter(text -> text.matches("\\d+ \\S+ in \\S+")).toList();
            ended.forEach(text -> outcomes.merge(text.split(" ")[1].replace("java.lang.", ""), 1, Integer::sum));
            seed += ended.size();
            if (run.status() != 0 || ended.isEmpty()) {
                System.out.printf("FAIL at or before seed %d: %s%nexit status %d: %s%n", seed++, String.join(" ", line),
                        run.status(), run.errExcerpt());
                failed++;
            }
        }
        System.out.println(outcomes);
        // If nothing ran, or nothing was refused, the test itself is broken.
        if (count >= 100 && !outcomes.keySet().containsAll(List.of("result", "ClassFormatError", "VerifyError"))) {
            System.out.println("FAIL: a common outcome is missing");
            failed++;
        }
        System.out.printf("%d altered class files: %d passed, %d failed%n", count, failed == 0 ? 1 : 0, failed);
        System.exit(failed == 0 ? 0 : 1);
    }

    private static String absolute(String path) {
        return Path.of(path).toAbsolutePath().toString();
    }
}
