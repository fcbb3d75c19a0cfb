import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Site BUILD SCRATCH SITE writes the lessons into the folder SITE, as pages that need no network.
 *
 * <p>It follows the links from the lessons' index, so the site also has the manual and the sources that they lead to.
 * A block of commands that writes pages with {@code -o build/NAME.html} is run, in the empty folder SCRATCH, and those
 * pages are linked below it.
 */
public class Site {
    private static final Path INDEX = Path.of("docs/lessons/README.md");
    private static final Pattern CONSOLE = Pattern.compile("(?ms)^```console\n(.*?)^```\n");
    private static final Pattern MADE_PAGE = Pattern.compile("(?m)^\\$ gari-lab (\\w+) .*-o build/([\\w-]+\\.html)");
    private static final Pattern LESSON_IN_INDEX = Pattern.compile("(?m)^\\| \\[([^]]+)]\\((\\d[^)]+)\\)");

    record Lesson(String title, Path source) {}

    private final Path build, scratch, site;
    private final List<Lesson> course;
    private final Deque<Path> pending = new ArrayDeque<>(List.of(INDEX));
    private final Set<Path> seen = new HashSet<>(pending);

    Site(Path build, Path scratch, Path site) throws IOException {
        this.build = build.toAbsolutePath();
        this.scratch = scratch;
        this.site = site;
        course = LESSON_IN_INDEX.matcher(Files.readString(INDEX)).results()
                .map(row -> new Lesson(row.group(1), INDEX.resolveSibling(row.group(2))))
                .toList();
    }

    static String replace(String text, String regex, Function<MatchResult, String> replacement) {
        return Pattern.compile(regex).matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(replacement.apply(match)));
    }

    /** Returns the program's output, or throws it. */
    String run(ProcessBuilder program, String input) throws IOException, InterruptedException {
        Path file = Files.writeString(scratch.resolve("input"), input);
        Process process = program.redirectInput(file.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) throw new IOException(program.command() + " failed:\n" + output);
        return output;
    }

    // ---- Where things lie. The site has the project's folders, so most links only change their ending. ----

    static boolean isPicture(Path source) {
        return source.toString().endsWith(".png");
    }

    static Path pageOf(Path source) {
        if (source.equals(INDEX)) return Path.of("index.html");
        return isPicture(source) ? source : Path.of(source.toString().replaceFirst("\\.md$", "") + ".html");
    }

    String address(Path from, Path target) {
        return site.resolve(pageOf(from)).getParent().relativize(site.resolve(target)).toString();
    }

    String follow(Path from, String link) {
        Path target = from.resolveSibling(link).normalize();
        if (target.startsWith("replays")) return address(from, target);
        if (!Files.isRegularFile(target)) throw new IllegalArgumentException(from + " links to no file: " + link);
        if (seen.add(target)) pending.add(target);
        return address(from, pageOf(target));
    }

    // ---- Replays ----

    String withReplays(String markdown) throws IOException, InterruptedException {
        StringBuilder result = new StringBuilder();
        Matcher block = CONSOLE.matcher(markdown);
        while (block.find()) {
            List<MatchResult> pages = MADE_PAGE.matcher(block.group(1)).results().toList();
            if (pages.isEmpty()) continue;
            runCommands(block.group(1));
            block.appendReplacement(result, "$0");
            for (MatchResult page : pages) {
                String name = page.group(2), kind = page.group(1).equals("replay") ? "replay" : "charts";
                Path copy = Files.copy(scratch.resolve("build/" + name), site.resolve("replays/" + name));
                // A replay is as private as its recording, but these hold only the lessons' own programs.
                Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-r--r--"));
                result.append("\n<a class=\"replay\" href=\"../../replays/%s\">Open the %s: %1$s</a>\n"
                        .formatted(name, kind));
            }
        }
        return block.appendTail(result).toString();
    }

    void runCommands(String block) throws IOException, InterruptedException {
        String script = block.lines().filter(line -> line.startsWith("$ ")).map(line -> line.substring(2))
                .collect(Collectors.joining("\n"));
        ProcessBuilder bash = new ProcessBuilder("bash", "-ec", script).directory(scratch.toFile());
        bash.environment().put("PATH", build + "/bin:" + System.getenv("PATH"));
        bash.environment().put("CLASSPATH", build + "/examples");
        run(bash, "");
    }

    // ---- Pages ----

    /** As GitHub names a heading. */
    static String anchor(String heading) {
        return heading.replaceAll("<[^>]*>|&\\w+;", "").replaceAll("[^\\w -]", "")
                .replace(' ', '-').toLowerCase(Locale.ROOT);
    }

    /** Tells commands from their output, and new lines from old. Columns must not wrap, but a long message may. */
    static String styledLine(String language, String line) {
        boolean isDiff = language.equals("diff");
        // With each word in a box, no line breaks behind the dash of an option.
        if (line.startsWith(isDiff ? "--- " : "$ ")) return span("command", line.replaceAll("\\S+", "<b>$0</b>"));
        if (isDiff && line.matches("[+-].*")) return span(line.startsWith("+") ? "added" : "removed", line);
        return line.matches("(Error|Exception|Caused|The |Thread |Safepoint).*") ? span("message", line) : line + "\n";
    }

    static String span(String kind, String line) {
        return "<span class=\"" + kind + "\">" + line + "\n</span>";
    }

    String toHtml(Path source, String markdown) throws IOException, InterruptedException {
        // The lessons fold their hints and answers with <details>, which cmark-gfm calls unsafe.
        String html = run(new ProcessBuilder("cmark-gfm", "--unsafe", "--extension", "table"), markdown);
        html = replace(html, "(?<= (?:href|src)=\")[^\":#]+(?=[\"#])", link -> follow(source, link.group()));
        html = replace(html, "<h([1-6])>(.*)(?=</h)",
                heading -> "<h%s id=\"%s\">%s".formatted(heading.group(1), anchor(heading.group(2)), heading.group(2)));
        html = replace(html, "(?s)(<code class=\"language-(console|diff)\">)(.*?)(?=</code>)", code -> code.group(1)
                + code.group(3).lines().map(line -> styledLine(code.group(2), line)).collect(Collectors.joining()));
        // What may scroll sideways takes the focus, so that the arrow keys reach it.
        return html.replace("<pre>", "<pre tabindex=\"0\">")
                .replace("<table>", "<div class=\"scrolls\" tabindex=\"0\"><table>")
                .replace("</table>", "</table></div>");
    }

    String neighbour(Path source, int distance, String relation, String label) {
        int place = course.stream().map(Lesson::source).toList().indexOf(source);
        if (place < 0 || place + distance < 0 || place + distance >= course.size()) return "";
        Lesson lesson = course.get(place + distance);
        return "<a rel=\"%s\" href=\"%s\">%s: %s</a>"
                .formatted(relation, address(source, pageOf(lesson.source())), label, lesson.title());
    }

    void write(Path source) throws IOException, InterruptedException {
        Path page = site.resolve(pageOf(source));
        Files.createDirectories(page.getParent());
        if (isPicture(source)) {
            Files.copy(source, page);
            return;
        }
        String text = Files.readString(source);
        if (source.startsWith(INDEX.getParent())) text = withReplays(text);
        if (!source.toString().endsWith(".md")) text = "# `" + source + "`\n\n~~~~~~~~\n" + text + "~~~~~~~~\n";
        String body = toHtml(source, text);
        String title = body.lines().findFirst().orElseThrow().replaceAll("<[^>]*>", "");
        Files.writeString(page, Files.readString(Path.of("scripts/site/page.html")).formatted(title,
                address(source, Path.of("site.css")), address(source, pageOf(INDEX)), body,
                neighbour(source, -1, "prev", "Before") + neighbour(source, 1, "next", "Next")));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Site site = new Site(Path.of(args[0]), Path.of(args[1]), Path.of(args[2]));
        Files.createDirectories(site.scratch.resolve("build"));
        Files.createSymbolicLink(site.scratch.resolve("examples"), Path.of("examples").toAbsolutePath());
        Files.createDirectories(site.site.resolve("replays"));
        while (!site.pending.isEmpty()) site.write(site.pending.remove());
    }
}
