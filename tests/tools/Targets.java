import java.util.ArrayList;
import java.util.List;

/** The table that ends a benchmark run: each figure that gari has set itself a target for. */
class Targets {
    private static final String ROW = "%-44s %-12s %9s %14s  %s%n";

    private final List<String> rows = new ArrayList<>();

    void atLeast(double target, String work, String peer, double measured) {
        add(work, peer, measured, "at least", target, measured >= target);
    }

    void atMost(double target, String work, String peer, double measured) {
        add(work, peer, measured, "at most", target, measured <= target);
    }

    private void add(String work, String peer, double measured, String bound, double target, boolean met) {
        rows.add(ROW.formatted(work, peer, "%.2f".formatted(measured), "%s %.2f".formatted(bound, target),
                met ? "met" : "MISSED"));
    }

    void print() {
        if (!rows.isEmpty()) {
            System.out.printf("%nTargets: gari's figure divided by HotSpot's%n" + ROW, "", "HotSpot", "measured", "target", "");
            rows.forEach(System.out::print);
        }
    }
}
