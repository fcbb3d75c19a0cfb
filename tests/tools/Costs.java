import java.nio.file.Path;
import java.util.List;

/** Programs that time one operation as its input grows, and say themselves whether its cost stayed in proportion. */
record Costs(Contest contest) {
    void run() throws Exception {
        System.out.printf("%nCosts that must not grow too fast%n");
        for (Program program : Program.find(Path.of("tests/bench/costs"))) {
            program.build();
            String collector = Contest.COLLECTORS.stream().map(Contest::use)
                    .filter(flag -> program.suits(List.of(flag))).findFirst().orElseThrow();
            report(program, "gari", program.run(List.of(contest.gari(), collector)));
            report(program, "HotSpot", program.run(List.of(contest.hotSpot(), collector)));
        }
    }

    private static void report(Program program, String vm, Run run) throws Exception {
        System.out.printf("%-20s %-8s %-6s %s%n", program.name(), vm, program.fault(run) == null ? "met" : "MISSED",
                run.err().lines().reduce((first, last) -> last).orElse(""));
    }
}
