import java.util.List;

/** Programs that end at once, beside HotSpot as shipped: with its JIT and its archive of classes. */
record StartUp(Contest contest, Targets targets) {
    private static final String PEER = "as shipped";

    void run() throws Exception {
        System.out.printf("%nStart-up; HotSpot is as shipped%n%-36s %10s %10s%n", "", "gari", "HotSpot");
        Program hello = Program.built("tests/bench/startup/Hello.java");
        Program modern = Program.built("tests/bench/startup/Modern.java");
        targets.atMost(0.85, "Start-up of Hello, time", PEER,
                compare("Hello, ms", launcher -> hello.checkedRun(List.of(launcher)).seconds() * 1000));
        targets.atMost(1, "Start-up of Modern, time", PEER,
                compare("Modern, ms", launcher -> modern.checkedRun(List.of(launcher)).seconds() * 1000));
        targets.atMost(0.6, "Start-up of Hello, peak memory", PEER,
                compare("Hello, peak MB", launcher -> Speed.peakMegabytes(hello, List.of(launcher))));
        compare("Modern from its source file, ms",
                launcher -> modern.checked(Run.of(List.of(launcher, modern.source().toString()))).seconds() * 1000);
    }

    private double compare(String name, Contest.Trial<String, Double> trial) throws Exception {
        Contest.Medians figures = contest.withMoreRounds().inTurn(contest.gari(), contest.hotSpot(), trial)
                .medians(Double::doubleValue);
        System.out.printf("%-36s %10.1f %10.1f%n", name, figures.first(), figures.second());
        return figures.ratio();
    }
}
