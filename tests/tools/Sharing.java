import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** How well pauses would use many processors. The figures are counts of work, and need no such machine. */
record Sharing(String gari) {
    private static final Pattern WORK = Pattern.compile("GC\\((\\d+)\\) Work: (\\d+) serial, (\\d+) shared, (\\d+) by");
    private static final Pattern PAUSE = Pattern.compile("GC\\((\\d+)\\) Pause (\\w+).*ms");

    void run() throws Exception {
        System.out.printf("%nWork in pauses, by counts%n%-44s %7s %8s %15s %8s%n", "", "workers", "serial", "busiest / mean",
                "speed-up");
        for (int workers : new int[] {16, 64}) {
            for (String collector : List.of("Parallel", "G1")) {
                count(collector, "Young", workers, "scaling/LiveData", "40 20", "-Xms800m -Xmx800m -Xmn100m");
                count(collector, "Full", workers, "scaling/LiveData", "100 0", "-Xms800m -Xmx800m -Xmn100m");
            }
            count("G1", "Young", workers, "gc/SharedStructures", "", "-XX:MaxGCPauseMillis=100000");
            count("LXR", "Count", workers, "gc/SharedStructures", "", "-Xms160m");
        }
    }

    private void count(String collector, String kind, int workers, String program, String arguments, String options)
            throws Exception {
        String lockstep = " -XX:+GCWorkersInLockstep -Xlog:gc+task=debug -XX:ParallelGCThreads=" + workers;
        String out = LoggedRun.of(gari, Contest.use(collector) + " " + options + lockstep,
                "tests/bench/" + program + ".java", arguments).out();
        Map<String, String> kinds = new HashMap<>();
        PAUSE.matcher(out).results().forEach(line -> kinds.put(line.group(1), line.group(2)));
        double[] sums = new double[3];
        WORK.matcher(out).results().filter(line -> kind.equals(kinds.get(line.group(1)))).forEach(line -> {
            for (int i = 0; i < sums.length; i++) sums[i] += Double.parseDouble(line.group(i + 2));
        });
        double serial = sums[0];
        double shared = sums[1];
        double busiest = sums[2];
        System.out.printf("%-44s %7d %7.2f%% %15.2f %8.1f%n", collector + ", Pause " + kind + ", " + program, workers,
                100 * serial / (serial + shared), busiest / (shared / workers), (serial + shared) / (serial + busiest));
    }
}
