import java.util.List;

/** The pauses and stalls of the collectors that move objects beside the program. Each row is one run. */
record Latency(String gari, String hotSpot) {
    private static final List<String> COLLECTORS = List.of("Z", "Shenandoah");

    void run() throws Exception {
        System.out.printf("%nChanging live data on gari; times in ms%n%-11s %7s %7s %7s %7s %7s %7s %5s %7s %7s%n", "",
                "live MB", "heap", "threads", "pauses", "p95", "max", "full", "stalls", "in gaps");
        for (String collector : COLLECTORS) {
            for (int threads : new int[] {0, 100}) {
                liveSet(collector, 100, "400m", threads, 5);
                liveSet(collector, 1024, "3g", threads, 15);
            }
            liveSet(collector, 100, "2g", 0, 10);
        }
        System.out.printf("%nPedidos; HotSpot has its JIT on; times in ms%n%-19s %12s %7s %7s %7s %8s%n", "", "orders",
                "pauses", "max", "stalls", "stalled");
        for (String collector : COLLECTORS) {
            pedidos("gari", gari, collector);
            pedidos("HotSpot", hotSpot, collector);
        }
    }

    private void liveSet(String collector, int megabytes, String heap, int threads, int seconds) throws Exception {
        LoggedRun run = LoggedRun.of(gari, "-XX:+Use" + collector + "GC -Xms" + heap + " -Xmx" + heap,
                "tests/bench/latency/LiveSet.java", megabytes + " " + threads + " " + seconds);
        System.out.printf("%-11s %7d %7s %7d %7d %7.3f %7.3f %5d %7d %6.1f%%%n", collector, megabytes, heap, threads,
                run.durations("Pause").length, run.percentile("Pause", 95), run.percentile("Pause", 100),
                run.durations("Pause (?:Full|Degenerated)").length, run.durations("Allocation Stall").length,
                run.printed("percent lost"));
    }

    private static void pedidos(String name, String launcher, String collector) throws Exception {
        LoggedRun run = LoggedRun.of(launcher, "-XX:+Use" + collector + "GC -Xmx512m", "examples/Pedidos.java", "");
        // HotSpot's Shenandoah slows the program down too, but logs no stall.
        boolean logsStalls = name.equals("gari") || collector.equals("Z");
        System.out.printf("%-19s %,12.0f %7d %7.3f %s%n", name + " " + collector, run.printed("orders made"),
                run.durations("Pause").length, run.percentile("Pause", 100), !logsStalls ? "      not logged"
                        : "%7d %8.0f".formatted(run.durations("Allocation Stall").length, run.total("Allocation Stall")));
    }
}
