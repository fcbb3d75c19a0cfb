import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * A test program: NAME.java in the unnamed package, with the output that HotSpot gives in NAME.out. Comment lines may
 * say how it runs:
 *
 * <pre>
 * // flags: -Xmx64m      options for the VM
 * // args: one "t w o"   arguments for main
 * // exit: 1             the expected exit status (0)
 * // stderr: TEXT        text that stderr must contain; may be repeated
 * // release: 21         the oldest JDK that can run it (17)
 * // jars: guava.jar     jars of /usr/share/java for the class path
 * // only: G1 Serial     the collectors that it applies to (all)
 * // needs: compaction   it fragments the heap, so collectors that never move an object are excused
 * </pre>
 *
 * NAME.c beside it is built into libNAME.so and put on java.library.path. Programs are compiled by, and run on, the
 * JDK that runs this class; the property {@code classes} names the folder that keeps what has been compiled.
 */
record Program(Path source, String text) {
    static final Path JDK = Path.of(System.getProperty("java.home"));
    private static final List<String> NEVER_MOVING =
            List.of("-XX:+UseMarkSweepGC", "-Xgc:singlecon", "-XX:+UseRefCountGC");
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");

    /** The program in that file, or all those below that folder. */
    static List<Program> find(Path place) throws IOException {
        List<Program> programs = new ArrayList<>();
        try (Stream<Path> files = Files.walk(place)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".java")).sorted().toList()) {
                programs.add(new Program(file.toAbsolutePath(), Files.readString(file)));
            }
        }
        return programs;
    }

    /** The program in that file, ready to run. */
    static Program built(String source) throws IOException, InterruptedException {
        Program program = find(Path.of(source)).get(0);
        program.build();
        return program;
    }

    Program withArguments(String arguments) {
        return new Program(source, text + "\n// args: " + arguments);
    }

    /** They come after its own, and so win. */
    Program withFlags(String flags) {
        return new Program(source, text + "\n// flags: " + flags);
    }

    String name() {
        return source.getFileName().toString().replaceFirst("\\.java$", "");
    }

    private Path sibling(String extension) {
        return source.resolveSibling(name() + extension);
    }

    private List<String> directive(String key) {
        String start = "// " + key + ":";
        return text.lines().filter(line -> line.startsWith(start)).map(line -> line.substring(start.length()).strip())
                .toList();
    }

    private List<String> words(String key) {
        return WORD.matcher(String.join(" ", directive(key))).results()
                .map(word -> word.group(word.group(1) != null ? 1 : 2)).toList();
    }

    private int number(String key, int otherwise) {
        return directive(key).stream().findFirst().map(Integer::parseInt).orElse(otherwise);
    }

    boolean suitsThisJdk() {
        return number("release", 17) <= Runtime.version().feature();
    }

    boolean suits(List<String> vm) {
        if (words("needs").contains("compaction") && vm.stream().anyMatch(NEVER_MOVING::contains)) {
            return false;
        }
        List<String> only = words("only");
        return suitsThisJdk() && (only.isEmpty() || only.stream().anyMatch(gc -> vm.contains("-XX:+Use" + gc + "GC")));
    }

    private Path classes() {
        String folder = source.getParent().getFileName().toString();
        return Path.of(System.getProperty("classes"), Runtime.version().toString(), folder, name()).toAbsolutePath();
    }

    private String classPath() {
        StringBuilder path = new StringBuilder(classes().toString());
        words("jars").forEach(jar -> path.append(":/usr/share/java/").append(jar));
        return path.toString();
    }

    /** Compiles inside this process, so that javac starts only once. Returns its complaints, or null. */
    String javac(String... options) throws IOException {
        Files.createDirectories(classes());
        List<String> line = new ArrayList<>(List.of(options));
        if (words("flags").contains("--enable-preview")) {
            line.addAll(List.of("--enable-preview", "-source", "" + Runtime.version().feature()));
        }
        line.addAll(List.of("-g", "-proc:none", "-encoding", "UTF-8", "-cp", classPath(), "-d", classes().toString(),
                source.toString()));
        StringWriter messages = new StringWriter();
        PrintWriter writer = new PrintWriter(messages, true);
        int status = ToolProvider.findFirst("javac").orElseThrow().run(writer, writer, line.toArray(String[]::new));
        return status == 0 ? null : messages.toString();
    }

    /** Builds the program unless its sources are those of the last build. */
    void build() throws IOException, InterruptedException {
        Path stamp = classes().resolve("sources.txt");
        boolean hasLibrary = Files.exists(sibling(".c"));
        String sources = text + (hasLibrary ? Files.readString(sibling(".c")) : "");
        if (Files.exists(stamp) && Files.readString(stamp).equals(sources)) {
            return;
        }
        Run.deleteTree(classes());
        String complaints = javac("-nowarn");
        if (complaints == null && hasLibrary) {
            Run cc = Run.of(List.of("cc", "-shared", "-fPIC", "-pthread", "-Wall", "-Wextra", "-I" + JDK + "/include",
                    "-I" + JDK + "/include/linux", sibling(".c").toString(), "-o",
                    classes() + "/lib" + name() + ".so"));
            complaints = cc.status() == 0 ? null : cc.err();
        }
        if (complaints != null) {
            throw new IOException(source + " does not compile:\n" + complaints);
        }
        Files.writeString(stamp, sources);
    }

    /** Runs the built program; {@code vm} is a launcher and its options. */
    Run run(List<String> vm) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(vm);
        line.addAll(words("flags"));
        if (Files.exists(sibling(".c"))) {
            line.add("-Djava.library.path=" + classes());
        }
        line.addAll(List.of("-cp", classPath(), name()));
        line.addAll(words("args"));
        return Run.of(line);
    }

    /** Runs this program with the other one's classes at hand, and its name as the argument. */
    Run driving(Program other, List<String> vm) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(vm);
        line.addAll(other.words("flags"));
        line.addAll(List.of("-cp", classPath() + ":" + other.classPath(), name(), other.name()));
        return Run.of(line);
    }

    Run checkedRun(List<String> vm) throws IOException, InterruptedException {
        return checked(run(vm));
    }

    /** Throws if the run got anything wrong. */
    Run checked(Run run) throws IOException {
        String fault = fault(run);
        if (fault != null) {
            throw new IllegalStateException(name() + " is wrong: " + fault);
        }
        return run;
    }

    /** What the run got wrong, or null. */
    String fault(Run run) throws IOException {
        if (run.status() != number("exit", 0)) {
            return "exit status " + run.status() + ": " + run.errExcerpt();
        }
        String[] expected = Files.readString(sibling(".out")).split("\n", -1);
        String[] actual = run.out().split("\n", -1);
        int line = Arrays.mismatch(expected, actual);
        if (line >= 0) {
            return "line " + (line + 1) + ": expected " + quote(expected, line) + ", got " + quote(actual, line);
        }
        return directive("stderr").stream().filter(wanted -> !run.err().contains(wanted)).findFirst()
                .map(wanted -> "stderr lacks \"" + wanted + "\"").orElse(null);
    }

    private static String quote(String[] lines, int index) {
        return index < lines.length ? "\"" + lines[index] + "\"" : "the end of the output";
    }
}
