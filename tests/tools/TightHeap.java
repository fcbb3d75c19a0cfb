import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** LXR beside the other collectors, in a heap of twice the live data. */
record TightHeap(Contest contest, Targets targets) {
    /** Megabytes of heap for the programs of tests/bench/gc that have live data. */
    private static final Map<String, Integer> HEAPS = new TreeMap<>(Map.of("LongLivedTree", 188, "LruCache", 78, "SharedStructures", 80));

    private static final int SERVER_HEAP = 200;

    private record Figures(double seconds, double pause) {}

    void run() throws Exception {
        System.out.printf("%nTwice the live data: seconds, and the 99th percentile of the pauses in ms%n%-26s %16s %16s %16s%n",
                "", "LXR", "G1", "HotSpot's G1");
        List<Double> speeds = new ArrayList<>();
        List<Double> pauses = new ArrayList<>();
        for (Map.Entry<String, Integer> entry : HEAPS.entrySet()) {
            Program program = Program.built("tests/bench/gc/" + entry.getKey() + ".java").withFlags(heap(entry.getValue()));
            Contest.Results<Figures> results = contest.inTurn("LXR", "G1", name -> measure(program, contest.gari(), name));
            Contest.Medians seconds = results.medians(Figures::seconds);
            Contest.Medians pause = results.medians(Figures::pause);
            Figures peer = measure(program, contest.hotSpot(), "G1");
            System.out.printf("%-18s %4d MB %8.2f %7.1f %8.2f %7.1f %8.2f %7.1f%n", program.name(), entry.getValue(),
                    seconds.first(), pause.first(), seconds.second(), pause.second(), peer.seconds(), peer.pause());
            speeds.add(1 / seconds.ratio());
            pauses.add(pause.ratio());
        }
        targets.atLeast(1, "LXR in a tight heap, speed: geometric mean", "gari's G1", Speed.geometricMean(speeds));
        targets.atMost(0.5, "LXR in a tight heap, p99 pause: the same", "gari's G1", Speed.geometricMean(pauses));
        server();
    }

    private static String heap(int megabytes) {
        return "-Xms%dm -Xmx%1$dm".formatted(megabytes);
    }

    private static Figures measure(Program program, String launcher, String collector) throws Exception {
        Run run = program.run(List.of(launcher, Contest.use(collector), "-Xlog:gc")).succeeded();
        return new Figures(run.seconds(), new LoggedRun(run.out()).percentile("Pause", 99));
    }

    private void server() throws Exception {
        System.out.printf("%nFixedRateServer in %d MB: the 99.9th percentile of the responses in ms%n%-12s %8s %8s %8s%n",
                SERVER_HEAP, "", "LXR", "gari", "HotSpot");
        for (String other : List.of("Z", "Shenandoah", "G1")) {
            Contest.Medians tail = contest.inTurn("LXR", other, name -> tail(contest.gari(), name)).medians(Double::doubleValue);
            System.out.printf("%-12s %8.2f %8.2f %8.2f%n", other, tail.first(), tail.second(), tail(contest.hotSpot(), other));
            if (!other.equals("G1")) {
                targets.atMost(1, "LXR, FixedRateServer: p99.9", "gari's " + other, tail.ratio());
            }
        }
    }

    private static double tail(String launcher, String collector) throws Exception {
        return LoggedRun.of(launcher, Contest.use(collector) + " -Dtail=true " + heap(SERVER_HEAP),
                "examples/FixedRateServer.java", "10000 10").printed("ms at p99.9");
    }
}
