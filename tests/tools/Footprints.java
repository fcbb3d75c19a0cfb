import java.util.List;

/** Resident memory: what is left after the data has been dropped, and the peak of a program that keeps nothing. */
record Footprints(Contest contest, Targets targets) {
    void run() throws Exception {
        System.out.printf("%nResident MB%n%-44s %8s %8s%n", "", "gari", "HotSpot");
        for (String collector : Contest.COLLECTORS) {
            compare(collector, "collect", "end", "after 600 MB are dropped");
        }
        for (String collector : List.of("ConcMarkSweep", "MarkSweep", "RefCount", "Pauseless", "LXR")) {
            System.out.printf("%-44s %8.0f%n", collector + ", after 600 MB are dropped",
                    measure(contest.gari(), collector, "collect", "end"));
        }
        compare("G1", "garbage 100", "peak", "peak on garbage alone");
    }

    private void compare(String collector, String mode, String figure, String title) throws Exception {
        Contest.Medians megabytes = contest
                .inTurn(contest.gari(), contest.hotSpot(), launcher -> measure(launcher, collector, mode, figure))
                .medians(Double::doubleValue);
        System.out.printf("%-44s %8.0f %8.0f%n", collector + ", " + title, megabytes.first(), megabytes.second());
        targets.atMost(1, collector + ", " + title, "as shipped", megabytes.ratio());
    }

    private static double measure(String launcher, String collector, String mode, String figure) throws Exception {
        return LoggedRun.of(launcher, Contest.use(collector) + " -Xmx3g", "tests/bench/memory/Footprint.java", mode)
                .printed("MB at the " + figure);
    }
}
