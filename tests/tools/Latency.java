import java.util.List;

/** The pauses and stalls of the collectors that move objects beside the program. Each row is one run. */
record Latency(String gari) {
    private static final List<String> COLLECTORS = List.of("Z", "Shenandoah");

    void run() throws Exception {
        System.out.printf("%nChanging live data on gari; times in ms%n%-11s %7s %7s %7s %7s %7s %7s %7s %5s %7s %7s%n", "",
                "live MB", "heap", "threads", "pauses", "p95", "max", "to stop", "full", "stalls", "in gaps");
        for (String collector : COLLECTORS) {
            for (int threads : new int[] {0, 100}) {
                liveSet(collector, 100, "400m", threads, 5);
                liveSet(collector, 1024, "3g", threads, 15);
            }
            liveSet(collector, 100, "2g", 0, 10);
        }
    }

    void pauseless(Targets targets) throws Exception {
        LoggedRun run = LoggedRun.of(gari, Contest.use("Pauseless") + " -Xms3g -Xmx3g", "tests/bench/latency/LiveSet.java",
                "1024 100 15");
        long stops = run.out().lines().filter(line -> line.contains("Safepoint \"Pauseless")).count();
        System.out.printf("%nPauseless with 1 GB live and 100 threads: %d cycles, %d safepoints, longest handshake %.3f ms, "
                + "%d stalls, %.1f%% in gaps%n", run.durations("Longest Handshake").length, stops,
                run.percentile("Longest Handshake", 100), run.durations("\\w+ Stall").length, run.printed("percent lost"));
        targets.atMost(0, "Pauseless, safepoints of its own", "none: count", stops);
    }

    private void liveSet(String collector, int megabytes, String heap, int threads, int seconds) throws Exception {
        LoggedRun run = LoggedRun.of(gari, Contest.use(collector) + " -Xms" + heap + " -Xmx" + heap,
                "tests/bench/latency/LiveSet.java", megabytes + " " + threads + " " + seconds);
        System.out.printf("%-11s %7d %7s %7d %7d %7.3f %7.3f %7.3f %5d %7d %6.1f%%%n", collector, megabytes, heap, threads,
                run.durations("Pause").length, run.percentile("Pause", 95), run.percentile("Pause", 100),
                run.longestTimeToSafepoint(), run.durations("Pause (?:Full|Degenerated)").length,
                run.durations("\\w+ Stall").length, run.printed("percent lost"));
    }
}
