import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * RunLessons BUILD PAGE... runs the commands in Markdown pages, and checks that each prints what its page shows.
 *
 * <p>In a block marked {@code console}, a line that starts with "$ " is a command for bash, and the lines up to the
 * next are its whole output, stderr included. There, "..." stands for any text within a line, or alone for any number
 * of lines; and a run of spaces matches any other. A command must succeed, unless a line of its output starts with
 * "Error" or "Exception". An {@code export} holds for all later commands, which run in one scratch folder that looks
 * like the project's root. With -Dsources=true it is a copy of the project instead, for a lesson that changes and
 * builds gari.
 */
public class RunLessons {
    private static final boolean COPIES_SOURCES = Boolean.getBoolean("sources");
    private static final int TIME_LIMIT_SECONDS = COPIES_SOURCES ? 1800 : 300;

    record Example(Path page, int line, String command, List<String> shown) {
        boolean mayFail() {
            return shown.stream().anyMatch(text -> text.startsWith("Error") || text.startsWith("Exception"));
        }

        boolean matches(String output) {
            String expected = shown.stream().map(RunLessons::linePattern).collect(Collectors.joining());
            String found = output.lines().map(text -> squeeze(text) + "\n").collect(Collectors.joining());
            return Pattern.matches(expected, found);
        }
    }

    private final Path folder;
    private final StringBuilder exports = new StringBuilder();

    RunLessons(Path build) throws IOException, InterruptedException {
        folder = Files.createTempDirectory("lessons");
        if (COPIES_SOURCES) {
            Path script = Path.of("tests/tools/copy-project").toAbsolutePath();
            Run copy = Run.of(List.of(script.toString(), folder.toString()));
            if (copy.status() != 0) throw new IOException(copy.err());
            exports.append("unset MAKEFLAGS MAKELEVEL BUILD VARIANT\n");
            return;
        }
        Files.createDirectory(folder.resolve("build"));
        for (String name : List.of("bin", "lib")) link("build/" + name, build.resolve(name));
        for (String name : List.of("examples", "docs")) link(name, Path.of(name));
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

    static List<Example> read(Path page) throws IOException {
        List<Example> examples = new ArrayList<>();
        boolean inBlock = false;
        int number = 0;
        for (String line : Files.readAllLines(page)) {
            number++;
            if (line.startsWith("```")) inBlock = line.equals("```console");
            else if (inBlock && line.startsWith("$ "))
                examples.add(new Example(page, number, line.substring(2), new ArrayList<>()));
            else if (inBlock) examples.get(examples.size() - 1).shown().add(line);
        }
        return examples;
    }

    boolean passes(Example example) throws IOException, InterruptedException {
        Path saved = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder("bash", "-o", "pipefail", "-c", exports + example.command())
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
        if (example.command().startsWith("export ")) exports.append(example.command()).append('\n');

        String output = new String(Files.readAllBytes(saved), StandardCharsets.UTF_8);
        if (ended && (status == 0 || example.mayFail()) && example.matches(output)) return true;
        System.out.printf("FAIL %s:%d: %s%n    status: %s%n%s", example.page(), example.line(), example.command(),
                ended ? status : "out of time", output.substring(0, Math.min(output.length(), 6000)).indent(4));
        return false;
    }

    void cleanUp() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        RunLessons runner = new RunLessons(Path.of(args[0]));
        int passed = 0, failed = 0;
        for (String page : Arrays.copyOfRange(args, 1, args.length)) {
            List<Example> examples = read(Path.of(page));
            if (examples.isEmpty()) {
                System.out.println("FAIL " + page + " has no command in a console block");
                failed++;
            }
            for (Example example : examples) {
                if (runner.passes(example)) passed++;
                else failed++;
            }
        }
        runner.cleanUp();
        System.out.printf("lessons on JDK %d: %d passed, %d failed%n", Runtime.version().feature(), passed, failed);
        System.exit(failed == 0 ? 0 : 1);
    }
}
