import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * RunLessons BUILD FIRST PAGE... does what Markdown pages tell a student to do, and checks that each command prints
 * what its page shows.
 *
 * <p>In a block marked {@code console}, a line that starts with "$ " is a command for bash, and the lines up to the
 * next are its whole output, stderr included. There, "..." stands for any text within a line, or alone for any number
 * of lines; and a run of spaces matches any other. A command must succeed, unless a line of its output starts with
 * "Error" or "Exception". An {@code export} holds for all later commands.
 *
 * <p>A block marked {@code diff} is a change to the file that its first line names, after "--- ". It applies to the
 * file as the project has it, and "@@" parts its hunks. A Java file is then compiled again.
 *
 * <p>The first page runs in a scratch folder that looks like the project's root, and each other in a copy of what that
 * has left. With -Dsources=true the folder is a copy of the project instead, for a lesson that changes and builds gari.
 * A page that says "needs JDK 21" is skipped on an older one.
 */
public class RunLessons {
    private static final boolean COPIES_SOURCES = Boolean.getBoolean("sources");
    private static final int TIME_LIMIT_SECONDS = COPIES_SOURCES ? 1800 : 300;
    private static final int JDK = Runtime.version().feature();
    private static final Pattern NEEDED_JDK = Pattern.compile("needs JDK (\\d+)");
    private static final Pattern ANSWERED = Pattern.compile("(?s)<summary>Hint<.*<summary>Answer<.*```console");
    private static final AtomicInteger PASSED = new AtomicInteger(), FAILED = new AtomicInteger();

    /** A command and its output, or a file's name and the lines of its change. */
    record Step(int line, boolean isChange, String head, List<String> body) {
        boolean mayFail() {
            return body.stream().anyMatch(text -> text.startsWith("Error") || text.startsWith("Exception"));
        }

        boolean matches(String output) {
            String expected = body.stream().map(RunLessons::linePattern).collect(Collectors.joining());
            String found = output.lines().map(text -> squeeze(text) + "\n").collect(Collectors.joining());
            return Pattern.matches(expected, found);
        }
    }

    private final Path folder = Files.createTempDirectory("lessons");
    private final StringBuilder exports = new StringBuilder();

    RunLessons(Path build) throws IOException, InterruptedException {
        if (COPIES_SOURCES) {
            prepare(Path.of("tests/tools/copy-project").toAbsolutePath().toString(), folder.toString());
            exports.append("unset MAKEFLAGS MAKELEVEL BUILD VARIANT\n");
            return;
        }
        Files.createDirectory(folder.resolve("build"));
        for (String name : List.of("bin", "lib")) link("build/" + name, build.resolve(name));
        link("docs", Path.of("docs"));
        prepare("cp", "-R", Path.of("examples").toAbsolutePath().toString(), folder.toString());
    }

    RunLessons(RunLessons first) throws IOException, InterruptedException {
        prepare("cp", "-a", first.folder + "/.", folder.toString());
        exports.append(first.exports);
    }

    private static void prepare(String... command) throws IOException, InterruptedException {
        Run run = Run.of(List.of(command));
        if (run.status() != 0) throw new IOException(run.err());
    }

    private void link(String name, Path target) throws IOException {
        Files.createSymbolicLink(folder.resolve(name), target.toAbsolutePath());
    }

    static String squeeze(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }

    static String linePattern(String shown) {
        if (shown.strip().equals("...")) return "(?s:.*?)(?<![^\n])";
        return Arrays.stream(squeeze(shown).split("\\.\\.\\.", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*", "", "\n"));
    }

    static List<Step> read(Path page) throws IOException {
        List<Step> steps = new ArrayList<>();
        String opener = null;
        int number = 0;
        for (String line : Files.readAllLines(page)) {
            number++;
            if (line.startsWith("```")) {
                opener = line.equals("```console") ? "$ " : line.equals("```diff") ? "--- " : null;
            } else if (opener != null && line.startsWith(opener)) {
                steps.add(new Step(number, !opener.equals("$ "), line.substring(opener.length()), new ArrayList<>()));
            } else if (opener != null) {
                steps.get(steps.size() - 1).body().add(line);
            }
        }
        return steps;
    }

    /** The lines of a hunk before the change, if it leaves out '+', or after it. */
    static String side(String hunk, char leftOut) {
        return hunk.lines()
                .filter(line -> line.isEmpty() || line.charAt(0) != leftOut)
                .map(line -> "\n" + line.substring(Math.min(1, line.length())))
                .collect(Collectors.joining("", "", "\n"));
    }

    /** Returns what is wrong, or null. */
    String change(Step step) throws IOException {
        String text = "\n" + Files.readString(Path.of(step.head()));
        for (String hunk : String.join("\n", step.body()).split("\n@@\n")) {
            String old = side(hunk, '+');
            if (!text.contains(old) || text.indexOf(old) != text.lastIndexOf(old))
                return "The file does not have these lines just once:" + old;
            text = text.replace(old, side(hunk, '-'));
        }
        Path file = Files.writeString(folder.resolve(step.head()), text.substring(1));
        if (!step.head().endsWith(".java")) return null;
        StringWriter messages = new StringWriter();
        PrintWriter out = new PrintWriter(messages, true);
        int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, "-g", "-cp",
                folder + "/build/lib/gari.jar", "-d", folder + "/build/examples", file.toString());
        return status == 0 ? null : messages.toString();
    }

    /** Returns what is wrong, or null. */
    String command(Step step) throws IOException, InterruptedException {
        Path saved = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder("bash", "-o", "pipefail", "-c", exports + step.head())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(saved.toFile());
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("PATH", System.getProperty("java.home") + "/bin:" + System.getenv("PATH"));
        Process process = builder.start();
        process.getOutputStream().close();
        boolean ended = process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS);
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        int status = process.destroyForcibly().waitFor();
        if (step.head().startsWith("export ")) exports.append(step.head()).append('\n');

        String output = new String(Files.readAllBytes(saved), StandardCharsets.UTF_8);
        if (ended && (status == 0 || step.mayFail()) && step.matches(output)) return null;
        return "status: " + (ended ? status : "out of time") + "\n"
                + output.substring(0, Math.min(output.length(), 6000));
    }

    static void report(String place, String fault) {
        (fault == null ? PASSED : FAILED).incrementAndGet();
        if (fault != null) System.out.print("FAIL " + place + "\n" + fault.indent(4));
    }

    void follow(Path page) throws IOException, InterruptedException {
        String text = Files.readString(page);
        Matcher needed = NEEDED_JDK.matcher(text);
        if (needed.find() && JDK < Integer.parseInt(needed.group(1))) {
            System.out.println("Skipped " + page + ", which " + needed.group());
            return;
        }
        List<Step> steps = read(page);
        if (steps.isEmpty()) report(page.toString(), "It has no command in a console block");
        if (text.contains("## Exercise") && !ANSWERED.matcher(text).find())
            report(page.toString(), "Its exercise needs a hint, and an answer with a command");
        for (Step step : steps)
            report(page + ":" + step.line() + ": " + step.head(), step.isChange() ? change(step) : command(step));
    }

    void followInCopy(String page) {
        try {
            RunLessons copy = new RunLessons(this);
            copy.follow(Path.of(page));
            copy.cleanUp();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    void cleanUp() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        RunLessons first = new RunLessons(Path.of(args[0]));
        first.follow(Path.of(args[1]));
        Arrays.stream(args, 2, args.length).parallel().forEach(first::followInCopy);
        first.cleanUp();
        System.out.printf("lessons on JDK %d: %s passed, %s failed%n", JDK, PASSED, FAILED);
        System.exit(FAILED.get() == 0 ? 0 : 1);
    }
}
