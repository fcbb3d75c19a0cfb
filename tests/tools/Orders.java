import java.util.List;

/** examples/Pedidos.java under each collector. */
record Orders(Contest contest, Targets targets) {
    private static final List<String> CONCURRENT = List.of("Z", "Shenandoah");

    void run() throws Exception {
        System.out.printf("%nPedidos with -Xmx512m%n%-11s %23s %23s %23s %23s%n", "",
                "millions of orders", "longest pause, ms", "time to safepoint, ms", "paused or stalled, ms");
        System.out.printf("%-11s%s%n", "", " %11s %11s".formatted("gari", "HotSpot").repeat(4));
        for (String collector : Contest.COLLECTORS) {
            compare(collector);
        }
    }

    private void compare(String collector) throws Exception {
        Contest.Results<LoggedRun> runs = contest.inTurn(contest.gari(), contest.hotSpot(),
                launcher -> LoggedRun.of(launcher, Contest.use(collector) + " -Xmx512m", "examples/Pedidos.java", ""));
        Contest.Medians orders = runs.medians(run -> run.printed("orders made") / 1e6);
        Contest.Medians longest = runs.medians(run -> run.percentile("Pause", 100));
        Contest.Medians reaching = runs.medians(LoggedRun::longestTimeToSafepoint);
        Contest.Medians lost = runs.medians(run -> run.total("Pause") + run.total("\\w+ Stall"));
        System.out.printf("%-11s %11.1f %11.1f %11.3f %11.3f %11.3f %11.3f %11.0f %11.0f%n", collector, orders.first(),
                orders.second(), longest.first(), longest.second(), reaching.first(), reaching.second(),
                lost.first(), lost.second());

        String work = "Pedidos under " + collector;
        if (CONCURRENT.contains(collector)) {
            targets.atLeast(1.5, work + ", orders", "as shipped", orders.ratio());
            double worst = runs.first().stream().mapToDouble(run -> run.percentile("Pause", 100)).max().orElseThrow();
            targets.atMost(1, work + ", longest pause", "none: in ms", worst);
        } else {
            targets.atLeast(2, work + ", orders", "as shipped", orders.ratio());
            targets.atMost(0.5, work + ", longest pause", "as shipped", longest.ratio());
        }
    }
}
