import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The time of whole processes, beside HotSpot's interpreter. Every output but javac's is checked. */
record Speed(Contest contest, Targets targets) {
    private static final String SERIAL = Contest.use("Serial");

    void interpreter() throws Exception {
        List<Double> speeds = folder("interpreter", SERIAL);
        targets.atLeast(2.5, "interpreter, speed: geometric mean", "-Xint", geometricMean(speeds));
        targets.atLeast(1.3, "interpreter, speed: lowest", "-Xint", Collections.min(speeds));
    }

    void collectors() throws Exception {
        for (String collector : Contest.COLLECTORS) {
            double mean = geometricMean(folder("gc", Contest.use(collector)));
            targets.atLeast(1.5, "gc under " + collector + ", speed: geometric mean", "-Xint", mean);
        }
    }

    void applications() throws Exception {
        heading("Applications, with each VM's default collector");
        targets.atLeast(2, "javac on examples/, speed", "-Xint", speed("javac", List.of(), this::compileExamples));
        for (String name : List.of("H2Database", "RhinoScripts")) {
            Program program = Program.built("tests/programs/apps/" + name + ".java");
            double speed = new Speed(contest.withMoreRounds(), targets).speed(name, List.of(), program::checkedRun);
            targets.atLeast(2, name + ", speed", "-Xint", speed);
        }
    }

    private Run compileExamples(List<String> vm) throws Exception {
        String api = Path.of(contest.gari()).resolveSibling("../lib/gari.jar").normalize().toString();
        List<String> line = new ArrayList<>(vm);
        line.addAll(List.of("-m", "jdk.compiler/com.sun.tools.javac.Main", "-encoding", "UTF-8", "-d", "classes", "-cp",
                api));
        try (Stream<Path> files = Files.walk(Path.of("examples").toAbsolutePath())) {
            files.map(Path::toString).filter(name -> name.endsWith(".java")).sorted().forEach(line::add);
        }
        return Run.of(line).succeeded();
    }

    private List<Double> folder(String name, String collector) throws Exception {
        heading("tests/bench/" + name + " with " + collector);
        List<Double> speeds = new ArrayList<>();
        for (Program program : Program.find(Path.of("tests/bench", name))) {
            program.build();
            speeds.add(speed(program.name(), List.of(collector), program::checkedRun));
        }
        return speeds;
    }

    private static void heading(String title) {
        System.out.printf("%n%s; seconds%n%-20s %10s %14s %8s%n", title, "", "gari", "HotSpot -Xint", "speed");
    }

    private double speed(String name, List<String> options, Contest.Trial<List<String>, Run> trial) throws Exception {
        Contest.Medians seconds = contest.inTurn(List.of(contest.gari()), List.of(contest.hotSpot(), "-Xint"),
                vm -> trial.run(Stream.concat(vm.stream(), options.stream()).toList())).medians(Run::seconds);
        System.out.printf("%-20s %10.3f %14.3f %8.2f%n", name, seconds.first(), seconds.second(), 1 / seconds.ratio());
        return 1 / seconds.ratio();
    }

    private static double geometricMean(List<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
