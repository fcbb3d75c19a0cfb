import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Two launchers that use one class library. They take turns, so that both meet the same noise. */
record Contest(String gari, String hotSpot, int rounds) {
    /** The collectors that both have. */
    static final List<String> COLLECTORS = List.of("Serial", "Parallel", "G1", "Z", "Shenandoah");

    /** One run with one setting. */
    interface Trial<Setting, Result> {
        Result run(Setting setting) throws Exception;
    }

    record Medians(double first, double second) {
        double ratio() {
            return first / second;
        }
    }

    record Results<Result>(List<Result> first, List<Result> second) {
        Medians medians(ToDoubleFunction<Result> figure) {
            return new Medians(median(first, figure), median(second, figure));
        }

        private double median(List<Result> results, ToDoubleFunction<Result> figure) {
            double[] sorted = results.stream().mapToDouble(figure).sorted().toArray();
            return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        }
    }

    static String use(String collector) {
        return "-XX:+Use" + collector + "GC";
    }

    /** For runs so short that three of them say little. */
    Contest withMoreRounds() {
        return new Contest(gari, hotSpot, rounds * 7);
    }

    <Setting, Result> Results<Result> inTurn(Setting first, Setting second, Trial<Setting, Result> trial)
            throws Exception {
        Results<Result> results = new Results<>(new ArrayList<>(), new ArrayList<>());
        for (int round = 0; round < rounds; round++) {
            results.first().add(trial.run(first));
            results.second().add(trial.run(second));
        }
        return results;
    }
}
