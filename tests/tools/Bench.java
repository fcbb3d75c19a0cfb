import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * {@code Bench GARI PART...} measures gari beside the HotSpot that runs this class. Both use that JDK's class library,
 * they take turns so that both meet the same noise, every output is checked, and each figure is a median.
 */
public class Bench {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final String SERIAL = "-XX:+UseSerialGC";

    private final String gari;
    private final String hotSpot = Program.JDK.resolve("bin/java").toString();

    /** One run on a VM, which is a launcher and its options. */
    private interface Measurement {
        double take(List<String> vm) throws Exception;
    }

    private record Medians(double gari, double peer) {}

    private Bench(String gari) {
        this.gari = Path.of(gari).toAbsolutePath().toString();
    }

    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.ROOT);
        Bench bench = new Bench(args[0]);
        System.out.printf("Peer: HotSpot %s. Medians of %d runs in turn, on %d processors.%n", Runtime.version(),
                ROUNDS, Runtime.getRuntime().availableProcessors());
        for (String part : List.of(args).subList(1, args.length)) {
            switch (part) {
                case "pedidos" -> bench.pedidos();
                case "source" -> bench.sourceFile();
                case "experiments" -> new Experiments(bench.gari, ROUNDS).run();
                case "latency" -> new Latency(bench.gari, bench.hotSpot).run();
                default -> bench.folder(Path.of("tests/bench", part));
            }
        }
    }

    private static Medians inTurn(List<String> gariVm, List<String> peerVm, Measurement measurement) throws Exception {
        double[] ours = new double[ROUNDS];
        double[] theirs = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            ours[round] = measurement.take(gariVm);
            theirs[round] = measurement.take(peerVm);
        }
        return new Medians(median(ours), median(theirs));
    }

    static double median(double[] values) {
        Arrays.sort(values);
        return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
    }

    private static double checkedSeconds(Program program, List<String> vm, Run run) throws Exception {
        String fault = program.fault(run);
        if (fault != null) {
            throw new IllegalStateException(program.name() + " is wrong on " + vm + ": " + fault);
        }
        return run.seconds();
    }

    private void folder(Path folder) throws Exception {
        System.out.printf("%n%s: seconds for the whole process, under Serial%n%-20s %10s %14s %8s%n", folder, "",
                "gari", "HotSpot -Xint", "speed");
        List<Double> ratios = new ArrayList<>();
        for (Program program : Program.find(folder)) {
            program.build();
            Medians seconds = inTurn(List.of(gari, SERIAL), List.of(hotSpot, "-Xint", SERIAL),
                    vm -> checkedSeconds(program, vm, program.run(vm)));
            double ratio = seconds.peer() / seconds.gari();
            ratios.add(ratio);
            System.out.printf("%-20s %10.3f %14.3f %7.2fx%n", program.name(), seconds.gari(), seconds.peer(), ratio);
        }
        double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
        System.out.printf("%-46s %7.2fx%n", "geometric mean", mean);
    }

    private void pedidos() throws Exception {
        Program program = Program.find(Path.of("examples/Pedidos.java")).get(0);
        program.build();
        Medians orders = inTurn(List.of(gari, SERIAL, "-Xmx512m"), List.of(hotSpot, "-Xint", SERIAL, "-Xmx512m"), vm -> {
            Run run = program.run(vm);
            if (run.status() != 0 || !run.out().endsWith("are intact\n")) {
                throw new IllegalStateException("Pedidos failed on " + vm + ": " + run.errExcerpt());
            }
            return Long.parseLong(run.out().split(" ")[0]);
        });
        System.out.printf("%nPedidos under Serial: gari %,.0f orders, HotSpot -Xint %,.0f: %.2fx as many%n",
                orders.gari(), orders.peer(), orders.gari() / orders.peer());
    }

    private void sourceFile() throws Exception {
        Program program = Program.find(Path.of("tests/bench/source")).get(0);
        Medians seconds = inTurn(List.of(gari), List.of(hotSpot),
                vm -> checkedSeconds(program, vm, Run.of(List.of(vm.get(0), program.source().toString()))));
        System.out.printf("%nLaunching a source file: gari %.3f s, HotSpot with its JIT %.3f s: %.2fx the time%n",
                seconds.gari(), seconds.peer(), seconds.gari() / seconds.peer());
    }
}
