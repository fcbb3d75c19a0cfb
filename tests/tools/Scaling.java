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
