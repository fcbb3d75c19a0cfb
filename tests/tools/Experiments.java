import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** The experiments of docs/collectors.md that depend on timing. Each compares gari's pauses under two settings. */
record Experiments(String gari, int rounds) {
    private record Figures(double first, double second) {}

    void run() throws Exception {
        System.out.printf("%nExperiments: milliseconds in gari's pauses%n");
        Figures ratio = compare("ListAfterList", "-XX:+UseSerialGC -Xms64m -Xmx64m", "-XX:NewRatio=", 1, 2,
                log -> Arrays.stream(pauses(log, "Pause")).sum());
        report("Serial, all pauses", "NewRatio", 1, 2, ratio, ratio.first() < ratio.second());

        Figures goal = compare("ChangingData", "-XX:+UseG1GC -Xms1g -Xmx1g", "-XX:MaxGCPauseMillis=", 10, 200,
                log -> Bench.median(pauses(log, "Pause Young")));
        report("G1, median young pause", "MaxGCPauseMillis", 10, 200, goal,
                goal.first() <= 12 && goal.first() < goal.second());

        Figures workers = compare("Pedidos", "-XX:+UseParallelGC -Xmx512m", "-XX:ParallelGCThreads=", 2, 1,
                log -> Arrays.stream(pauses(log, "Pause")).average().orElseThrow());
        report("Parallel, mean pause", "ParallelGCThreads", 2, 1, workers, workers.first() < workers.second());
    }

    private static void report(String what, String flag, int first, int second, Figures figures, boolean holds) {
        System.out.printf("%-24s %8.1f with %s=%d, %.1f with %d: %s%n", what, figures.first(), flag, first,
                figures.second(), second, holds ? "as expected" : "NOT as expected");
    }

    private static double[] pauses(String log, String name) {
        return Pattern.compile(name + " .* ([0-9.]+)ms").matcher(log).results()
                .mapToDouble(line -> Double.parseDouble(line.group(1))).toArray();
    }

    private Figures compare(String example, String options, String flag, int first, int second,
            ToDoubleFunction<String> figure) throws Exception {
        Program program = Program.find(Path.of("examples", example + ".java")).get(0);
        program.build();
        double[] firsts = new double[rounds];
        double[] seconds = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            firsts[round] = figure.applyAsDouble(log(program, options + " " + flag + first));
            seconds[round] = figure.applyAsDouble(log(program, options + " " + flag + second));
        }
        return new Figures(Bench.median(firsts), Bench.median(seconds));
    }

    private String log(Program program, String options) throws Exception {
        List<String> vm = new ArrayList<>(List.of(gari, "-Xlog:gc"));
        vm.addAll(List.of(options.split(" ")));
        Run run = program.run(vm);
        if (run.status() != 0) {
            throw new IllegalStateException(program.name() + " failed on " + vm + ": " + run.errExcerpt());
        }
        return run.out();
    }
}
