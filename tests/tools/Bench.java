import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** {@code Bench GARI PART...} measures gari beside the HotSpot that runs this class. docs/performance.md has the parts. */
public class Bench {
    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.ROOT);
        Contest contest = new Contest(Path.of(args[0]).toAbsolutePath().toString(),
                Program.JDK.resolve("bin/java").toString(), Integer.getInteger("rounds", 3));
        System.out.printf("Peer: HotSpot %s. Medians of %d runs in turn, on %d processors.%n", Runtime.version(),
                contest.rounds(), Runtime.getRuntime().availableProcessors());
        Targets targets = new Targets();
        Speed speed = new Speed(contest, targets);
        for (String part : List.of(args).subList(1, args.length)) {
            switch (part) {
                case "programs" -> speed.programs();
                case "warm" -> speed.warm();
                case "interpreter" -> speed.interpreter();
                case "gc" -> speed.collectors();
                case "apps" -> speed.applications();
                case "flight" -> speed.flightRecorder();
                case "threads" -> {
                    speed.each("threads", 0.8);
                    new Parked(contest, targets).run();
                }
                case "native" -> speed.each("native", 0.5);
                case "pedidos" -> new Orders(contest, targets).run();
                case "startup" -> new StartUp(contest, targets).run();
                case "scaling" -> new Scaling(contest).run();
                case "experiments" -> new Experiments(contest).run();
                case "latency" -> new Latency(contest.gari()).run();
                case "memory" -> new Footprints(contest, targets).run();
                case "bystanders" -> new Scaling(contest).bystanders(targets);
                case "sharing" -> new Sharing(contest.gari()).run();
                case "pauseless" -> {
                    speed.pauseless();
                    new Latency(contest.gari()).pauseless(targets);
                }
                case "lxr" -> new TightHeap(contest, targets).run();
                case "costs" -> new Costs(contest).run();
                default -> throw new IllegalArgumentException("BENCH names an unknown part: " + part);
            }
        }
        targets.print();
    }
}
