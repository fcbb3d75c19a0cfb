import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The output of a program that ran with its GC log on. */
record LoggedRun(String out) {
    /** {@code options} and {@code arguments} are words between spaces. */
    static LoggedRun of(String launcher, String options, String source, String arguments)
            throws IOException, InterruptedException {
        List<String> vm = new ArrayList<>(List.of(launcher, "-Xlog:gc,gc+phases,safepoint"));
        vm.addAll(List.of(options.split(" ")));
        return new LoggedRun(Program.built(source).withArguments(arguments).run(vm).succeeded().out());
    }

    /** What came after the program had printed this line. */
    LoggedRun after(String line) {
        return new LoggedRun(out.substring(out.indexOf(line + "\n")));
    }

    /** The milliseconds of each record whose name starts like that, shortest first. */
    double[] durations(String name) {
        return Pattern.compile(" " + name + "\\b.* ([0-9.]+)ms").matcher(out).results()
                .mapToDouble(line -> Double.parseDouble(line.group(1))).sorted().toArray();
    }

    double total(String name) {
        return Arrays.stream(durations(name)).sum();
    }

    /** In milliseconds: the longest that the threads took to stop, which no pause's time includes. */
    double longestTimeToSafepoint() {
        return Pattern.compile("Reaching safepoint: (\\d+) ns").matcher(out).results()
                .mapToDouble(line -> Long.parseLong(line.group(1)) / 1e6).max().orElse(0);
    }

    /** By nearest rank. */
    double percentile(String name, int percent) {
        double[] sorted = durations(name);
        return sorted[(sorted.length * percent + 99) / 100 - 1];
    }

    /** The number that the program printed before these words. */
    double printed(String words) {
        return Double.parseDouble(
                Pattern.compile("(\\S+) " + words).matcher(out).results().findFirst().orElseThrow().group(1));
    }
}
