import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/**
 * {@code FlightSummary RECORDING OUTPUT} sums a flight recording up in JSON, for flight.js. The JDK's own reader parses
 * the file. Its `jfr` tool could print JSON too, but that has a kilobyte for each frame of each sample.
 */
public final class FlightSummary {
    /** A branch with a smaller share could not be seen, even after a zoom. Its weight stays with its caller. */
    private static final double SMALLEST_SHARE = 0.0001;
    private static final int TABLE_ROWS = 12, DEEPEST = 500, MOST_PAUSES = 20_000;

    /** A source line; or with no line, an allocated class or a remark. */
    private record Place(String name, int line) {}

    private static final class Node {
        final Map<Place, Node> callees = new HashMap<>();
        long weight;
    }

    /** A tree of calls, and the weight of each line that the stacks end in. */
    private static final class Profile {
        final Node root = new Node();
        final Map<String, Long> lines = new HashMap<>();

        void add(RecordedStackTrace trace, String allocated, long weight) {
            List<Place> path = places(trace);
            lines.merge(text(path.get(path.size() - 1)) + (allocated == null ? "" : "\t" + allocated), weight,
                Long::sum);
            if (allocated != null) path.add(new Place("new " + allocated, -1));
            Node node = root;
            node.weight += weight;
            for (Place place : path) {
                node = node.callees.computeIfAbsent(place, absent -> new Node());
                node.weight += weight;
            }
        }

        void flatten(Node node, int depth, List<String> rows) {
            node.callees.forEach((place, callee) -> {
                if (callee.weight < SMALLEST_SHARE * root.weight) return;
                rows.add(array(depth, quote(place.name), place.line, callee.weight));
                flatten(callee, depth + 1, rows);
            });
        }

        String json() {
            List<String> rows = new ArrayList<>();
            flatten(root, 0, rows);
            return "{\"total\":" + root.weight + ",\"calls\":" + rows + ",\"lines\":" + largest(lines) + "}";
        }
    }

    private record Pause(Instant start, long nanos, String name) {}

    private final Profile time = new Profile(), allocation = new Profile();
    private final Map<String, Long> waits = new HashMap<>();
    private final List<Pause> pauses = new ArrayList<>();
    private Instant first = Instant.MAX, last = Instant.MIN;
    private String program = "";

    /** From the oldest frame to the newest. */
    private static List<Place> places(RecordedStackTrace trace) {
        List<Place> path = new ArrayList<>();
        List<RecordedFrame> frames = trace == null ? List.of() : trace.getFrames();
        if (trace != null && (trace.isTruncated() || frames.size() > DEEPEST))
            path.add(new Place("(deeper than recorded)", -1));
        for (int i = Math.min(frames.size(), DEEPEST); i-- > 0;) {
            RecordedFrame frame = frames.get(i);
            if (frame.getMethod() == null || frame.getMethod().isHidden()) continue;
            path.add(new Place(name(frame.getMethod().getType()) + "." + frame.getMethod().getName(),
                frame.getLineNumber()));
        }
        if (path.isEmpty()) path.add(new Place("(no stack)", -1));
        return path;
    }

    private static String text(Place place) {
        return place.line > 0 ? place.name + ":" + place.line : place.name;
    }

    /** As Java source spells it. */
    private static String name(RecordedClass type) {
        String name = type == null ? "?" : type.getName(), element = name.replaceFirst("^\\[+", "");
        if (element.equals(name) || element.isEmpty()) return name;
        String brackets = "[]".repeat(name.length() - element.length());
        int primitive = "ZBCSIJFD".indexOf(element);
        if (primitive >= 0) return "boolean byte char short int long float double".split(" ")[primitive] + brackets;
        return element.replaceAll("^L|;$", "") + brackets;
    }

    /** A wait counts where the program's own code asked for it. */
    private void addWait(String kind, RecordedEvent event) {
        List<Place> path = places(event.getStackTrace());
        Place own = path.get(path.size() - 1);
        for (Place place : path) {
            if (!place.name.matches("(java|jdk|sun)\\..*|\\(.*")) own = place;
        }
        waits.merge(text(own) + "\t" + kind, event.getDuration().toNanos(), Long::sum);
    }

    private void add(RecordedEvent event) {
        if (event.getEndTime().isBefore(first)) first = event.getEndTime();
        if (event.getEndTime().isAfter(last)) last = event.getEndTime();
        switch (event.getEventType().getName()) {
            case "jdk.ExecutionSample" -> time.add(event.getStackTrace(), null, 1);
            case "jdk.ObjectAllocationSample" ->
                allocation.add(event.getStackTrace(), name(event.getClass("objectClass")), event.getLong("weight"));
            case "jdk.GCPhasePause" ->
                pauses.add(new Pause(event.getStartTime(), event.getDuration().toNanos(), event.getString("name")));
            case "jdk.JavaMonitorEnter" -> addWait("to enter a monitor", event);
            case "jdk.JavaMonitorWait" -> addWait("in Object.wait", event);
            case "jdk.ThreadPark" -> addWait("parked", event);
            case "jdk.ThreadSleep" -> addWait("asleep", event);
            case "jdk.JVMInformation" ->
                program = event.getString("javaArguments") + " on " + event.getString("jvmName");
            default -> {}
        }
    }

    private static String quote(String text) {
        return text.codePoints()
            .map(point -> Character.getType(point) == Character.SURROGATE || point == 0 ? '?' : point)
            .mapToObj(point -> point < ' ' || point == '"' || point == '\\'
                ? String.format("\\u%04x", point) : Character.toString(point))
            .collect(Collectors.joining("", "\"", "\""));
    }

    private static String array(Object... items) {
        return List.of(items).toString();
    }

    private static List<String> largest(Map<String, Long> weights) {
        return new TreeMap<>(weights).entrySet().stream().sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(TABLE_ROWS).map(entry -> array(quote(entry.getKey()), entry.getValue())).toList();
    }

    private double secondsTo(Instant moment) {
        long whole = moment.getEpochSecond() - first.getEpochSecond();
        return Math.max(whole + (moment.getNano() - first.getNano()) / 1e9, 0);
    }

    private String json() {
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("program", quote(program));
        members.put("seconds", last.isAfter(first) ? secondsTo(last) : 0);
        members.put("time", time.json());
        members.put("allocation", allocation.json());
        members.put("waits", largest(waits));
        members.put("pauseCount", pauses.size());
        members.put("pausedNanos", pauses.stream().mapToLong(Pause::nanos).sum());
        members.put("pauses", pauses.stream().sorted(Comparator.comparingLong(Pause::nanos).reversed())
            .limit(MOST_PAUSES)
            .map(pause -> array(secondsTo(pause.start), pause.nanos, quote(String.valueOf(pause.name)))).toList());
        return members.entrySet().stream().map(member -> quote(member.getKey()) + ":" + member.getValue())
            .collect(Collectors.joining(",", "{", "}"));
    }

    public static void main(String[] args) throws IOException {
        FlightSummary summary = new FlightSummary();
        String output;
        try (RecordingFile recording = new RecordingFile(Path.of(args[0]))) {
            while (recording.hasMoreEvents()) summary.add(recording.readEvent());
            output = summary.json();
        } catch (IOException | RuntimeException | InternalError damage) {
            String problem = damage.getMessage() == null ? damage.toString() : damage.getMessage();
            output = "{\"problem\":" + quote(problem) + "}";
        }
        try (PrintStream out = new PrintStream(args[1], StandardCharsets.UTF_8)) {
            out.print(output);
        }
    }
}
