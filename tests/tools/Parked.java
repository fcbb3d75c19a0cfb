import java.util.List;

/** A million parked virtual threads: the heap that they take, and the concurrent collectors' pauses beside them. */
record Parked(Contest contest, Targets targets) {
    private static LoggedRun run(String launcher, String collector) throws Exception {
        return LoggedRun.of(launcher, Contest.use(collector) + " -Xmx3g", "tests/bench/latency/MillionParked.java", "");
    }

    void run() throws Exception {
        Contest.Medians heap = contest.inTurn(contest.gari(), contest.hotSpot(), launcher -> run(launcher, "G1"))
                .medians(run -> run.printed("MB for"));
        System.out.printf("%nA million parked virtual threads: %.0f MB on gari, %.0f on HotSpot%n", heap.first(),
                heap.second());
        targets.atMost(1, "A million parked virtual threads, heap", "as shipped", heap.ratio());
        for (String collector : List.of("Z", "Shenandoah")) {
            targets.atMost(1, "The same under " + collector + ", longest pause", "none: in ms",
                    run(contest.gari(), collector).percentile("Pause", 100));
        }
    }
}
