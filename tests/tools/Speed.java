import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The programs of tests/bench, as whole processes and warm. Every whole process's output is checked. */
record Speed(Contest contest, Targets targets) {
    private static final String SHIPPED = "as shipped";

    /** A figure of one run; {@code vm} is a launcher and its options. */
    private interface Measure {
        double of(Program program, List<String> vm) throws Exception;
    }

    private static double seconds(Program program, List<String> vm) throws Exception {
        return program.checkedRun(vm).seconds();
    }

    private static double warmSeconds(Program program, List<String> vm) throws Exception {
        Program warm = Program.built("tests/bench/warm/Warm.java");
        return Double.parseDouble(warm.driving(program, vm).succeeded().out());
    }

    static double peakMegabytes(Program program, List<String> vm) throws Exception {
        List<String> timed = Stream.concat(Stream.of("time", "--format=%M"), vm.stream()).toList();
        return Double.parseDouble(program.checkedRun(timed).err().lines().reduce((a, b) -> b).orElseThrow()) / 1024;
    }

    private List<String> gari(String... options) {
        return Stream.concat(Stream.of(contest.gari()), Stream.of(options)).toList();
    }

    private List<String> hotSpot(String... options) {
        return Stream.concat(Stream.of(contest.hotSpot()), Stream.of(options)).toList();
    }

    void programs() throws Exception {
        expect(1.3, 0.8, "interpreter", SHIPPED, compare("interpreter", "seconds", gari(), hotSpot(), Speed::seconds));
        expect(1, 1, "interpreter", "gari -Xint", compare("interpreter", "seconds", gari(), gari("-Xint"), Speed::seconds));
    }

    void warm() throws Exception {
        expect(0.85, 0.5, "interpreter, warm", SHIPPED,
                compare("interpreter", "warm seconds", gari(), hotSpot(), Speed::warmSeconds));
        expect(1.2, 0.7, "interpreter, warm", "C1",
                compare("interpreter", "warm seconds", gari(), hotSpot("-XX:TieredStopAtLevel=1"), Speed::warmSeconds));
    }

    void interpreter() throws Exception {
        expect(2.5, 1.3, "interpreter, -Xint", "-Xint",
                compare("interpreter", "seconds", gari("-Xint"), hotSpot("-Xint"), Speed::seconds));
    }

    void collectors() throws Exception {
        for (String collector : Contest.COLLECTORS) {
            String flag = Contest.use(collector);
            double mean = geometricMean(compare("gc", "seconds", gari(flag), hotSpot(flag), Speed::seconds));
            targets.atLeast(1.3, "gc under " + collector + ", speed: geometric mean", SHIPPED, mean);
        }
    }

    void pauseless() throws Exception {
        List<Double> speeds = compare("gc", "seconds", gari(Contest.use("Pauseless")), gari(Contest.use("Z")), Speed::seconds);
        targets.atLeast(0.8, "gc under Pauseless, speed: geometric mean", "gari's ZGC", geometricMean(speeds));
    }

    void flightRecorder() throws Exception {
        List<String> recorded = gari("-XX:StartFlightRecording=settings=profile,filename=/dev/null", "-Xlog:jfr+startup=off");
        List<Double> costs = compare("applications", "seconds", gari(), recorded, Speed::seconds);
        targets.atMost(1.03, "applications, time with a flight recording", "gari without", geometricMean(costs));
    }

    void applications() throws Exception {
        expect(1.2, 0.8, "applications", SHIPPED, compare("applications", "seconds", gari(), hotSpot(), Speed::seconds));
        expect(1, 1, "applications", "gari -Xint", compare("applications", "seconds", gari(), gari("-Xint"), Speed::seconds));
        List<Double> memory = compare("applications", "peak MB", gari(), hotSpot(), Speed::peakMegabytes);
        targets.atMost(1, "applications, peak memory: highest", SHIPPED, 1 / Collections.min(memory));
        double compiled = 0;
        double refused = 0;
        for (Program program : programsIn("applications")) {
            String totals = program.run(gari("-XX:+CITime")).succeeded().out();
            compiled += Double.parseDouble(totals.replaceFirst("(?s).*\nCompiled: (\\d+).*", "$1"));
            refused += Double.parseDouble(totals.replaceFirst("(?s).*\nNot compiled: (\\d+).*", "$1"));
        }
        targets.atMost(1, "applications, hot methods not compiled", "none: in %", 100 * refused / (compiled + refused));
    }

    /** Each program of the folder names one kind of work. */
    void each(String folder, double target) throws Exception {
        List<Double> speeds = compare(folder, "seconds", gari(), hotSpot(), Speed::seconds);
        for (Program program : programsIn(folder)) {
            targets.atLeast(target, program.name() + ", speed", SHIPPED, speeds.remove(0));
        }
    }

    private void expect(double mean, double lowest, String work, String peer, List<Double> speeds) {
        if (mean > lowest) {
            targets.atLeast(mean, work + ", speed: geometric mean", peer, geometricMean(speeds));
        }
        targets.atLeast(lowest, work + ", speed: lowest", peer, Collections.min(speeds));
    }

    private static List<Program> programsIn(String folder) throws IOException {
        return Program.find(Path.of("tests/bench", folder));
    }

    private String title(List<String> vm) {
        return (vm.get(0).equals(contest.gari()) ? "gari " : "HotSpot ") + String.join(" ", vm.subList(1, vm.size()));
    }

    /** For each program, the second's figure divided by the first's. */
    private List<Double> compare(String folder, String unit, List<String> first, List<String> second, Measure measure)
            throws Exception {
        System.out.printf("%n%-38s %26s %32s %8s%n", folder + "; " + unit, title(first).strip(), title(second).strip(), "ratio");
        List<Double> ratios = new ArrayList<>();
        for (Program program : programsIn(folder)) {
            program.build();
            Contest.Medians figures = contest.inTurn(first, second, vm -> measure.of(program, vm)).medians(Double::doubleValue);
            ratios.add(1 / figures.ratio());
            System.out.printf("%-38s %26.3f %32.3f %8.2f%n", program.name(), figures.first(), figures.second(), 1 / figures.ratio());
        }
        return ratios;
    }

    static double geometricMean(List<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
