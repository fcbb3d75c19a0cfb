import java.util.List;

/** How gari's pauses grow when one thing becomes ten times as large. */
record Scaling(Contest contest) {
    /** In MB. A quarter of the heap is the young generation. */
    private record Sizes(int heap, int oldData, int survivors) {}

    void run() throws Exception {
        System.out.printf("%nHow pauses grow; the median pause in ms%n%-51s %8s %8s %6s%n", "", "small", "large", "ratio");
        for (String collector : List.of("Serial", "Parallel", "G1")) {
            compare(collector, "Young", "survivors 2 and 20 MB", new Sizes(400, 40, 2), new Sizes(400, 40, 20));
            compare(collector, "Young", "heap 400 MB and 4 GB", new Sizes(400, 40, 8), new Sizes(4000, 400, 8));
            compare(collector, "Full", "live data 40 and 400 MB", new Sizes(1200, 40, 0), new Sizes(1200, 400, 0));
        }
    }

    /** What has no part in a young pause must not make it longer. */
    void bystanders(Targets targets) throws Exception {
        System.out.printf("%nThe median young pause in ms%n%-38s %8s %8s %6s%n", "", "few", "10 times", "ratio");
        for (String collector : List.of("Serial", "Parallel", "G1", "LXR")) {
            beside(targets, collector, "classes", 2_000);
            beside(targets, collector, "strings", 50_000);
            beside(targets, collector, "threads", 100);
        }
    }

    private void beside(Targets targets, String collector, String things, int few) throws Exception {
        String options = Contest.use(collector) + " -Xms256m -Xmx256m" + (collector.equals("LXR") ? "" : " -Xmn8m");
        Contest.Medians pause = contest.inTurn(few, 10 * few,
                count -> LoggedRun.of(contest.gari(), options, "tests/bench/scaling/Bystanders.java", things + " " + count))
                .medians(run -> run.after("measuring").percentile("Pause", 50));
        String work = "%s, %d %s".formatted(collector, few, things);
        System.out.printf("%-38s %8.3f %8.3f %6.2f%n", work, pause.first(), pause.second(), 1 / pause.ratio());
        targets.atMost(1.5, "young pause, " + work, "none: 10 times", 1 / pause.ratio());
    }

    private void compare(String collector, String kind, String change, Sizes small, Sizes large) throws Exception {
        Contest.Medians pause = contest.inTurn(small, large, sizes -> run(collector, sizes))
                .medians(run -> run.percentile("Pause " + kind, 50));
        System.out.printf("%-9s %-13s %-27s %8.1f %8.1f %6.1f%n", collector, "Pause " + kind, change, pause.first(),
                pause.second(), 1 / pause.ratio());
    }

    private LoggedRun run(String collector, Sizes sizes) throws Exception {
        String options = "%s -Xms%dm -Xmx%2$dm -Xmn%dm".formatted(Contest.use(collector), sizes.heap(), sizes.heap() / 4);
        String arguments = sizes.oldData() + " " + sizes.survivors();
        return LoggedRun.of(contest.gari(), options, "tests/bench/scaling/LiveData.java", arguments);
    }
}
