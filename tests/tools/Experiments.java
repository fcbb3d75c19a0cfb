import java.util.function.ToDoubleFunction;

/** The experiments of docs/collectors.md that depend on timing. Each compares gari's pauses under two settings. */
record Experiments(Contest contest) {
    void run() throws Exception {
        System.out.printf("%nExperiments: milliseconds in gari's pauses%n");
        Contest.Medians ratio = compare("ListAfterList", "-XX:+UseSerialGC -Xms64m -Xmx64m", "-XX:NewRatio=", 1, 2,
                log -> log.total("Pause"));
        report("Serial, all pauses", "NewRatio", 1, 2, ratio, ratio.first() < ratio.second());

        Contest.Medians goal = compare("ChangingData", "-XX:+UseG1GC -Xms1g -Xmx1g", "-XX:MaxGCPauseMillis=", 10, 200,
                log -> log.percentile("Pause Young", 50));
        report("G1, median young pause", "MaxGCPauseMillis", 10, 200, goal,
                goal.first() <= 12 && goal.first() < goal.second());

        Contest.Medians workers = compare("Pedidos", "-XX:+UseParallelGC -Xmx512m", "-XX:ParallelGCThreads=", 2, 1,
                log -> log.total("Pause") / log.durations("Pause").length);
        report("Parallel, mean pause", "ParallelGCThreads", 2, 1, workers, workers.first() < workers.second());
    }

    private static void report(String what, String flag, int first, int second, Contest.Medians figures, boolean holds) {
        System.out.printf("%-24s %8.1f with %s=%d, %.1f with %d: %s%n", what, figures.first(), flag, first,
                figures.second(), second, holds ? "as expected" : "NOT as expected");
    }

    private Contest.Medians compare(String example, String options, String flag, int first, int second,
            ToDoubleFunction<LoggedRun> figure) throws Exception {
        String source = "examples/" + example + ".java";
        return contest.inTurn(first, second, value -> LoggedRun.of(contest.gari(), options + " " + flag + value, source, ""))
                .medians(figure);
    }
}
