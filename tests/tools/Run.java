import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What came of running a command in an empty folder, with a fixed locale and time zone and no input. */
record Run(int status, String out, String err, double seconds) {
    private static final long TIMEOUT_SECONDS = Long.getLong("timeout", 120);

    static Run of(List<String> command) throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory("gari-test");
        try {
            Path out = scratch.resolve("out");
            Path err = scratch.resolve("err");
            ProcessBuilder builder = new ProcessBuilder(command).redirectInput(new File("/dev/null"))
                    .redirectOutput(out.toFile()).redirectError(err.toFile())
                    .directory(Files.createDirectory(scratch.resolve("work")).toFile());
            builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
            builder.environment().putAll(Map.of("JAVA_HOME", Program.JDK.toString(), "LC_ALL", "C.UTF-8", "TZ", "UTC"));

            long start = System.nanoTime();
            Process process = builder.start();
            boolean ended = process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS);
            double seconds = (System.nanoTime() - start) / 1e9;
            if (!ended) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
            String note = ended ? "" : "no end after " + TIMEOUT_SECONDS + " s\n";
            return new Run(process.waitFor(), read(out), note + read(err), seconds);
        } finally {
            deleteTree(scratch);
        }
    }

    /** Bytes that are not UTF-8 are replaced, so that they show as a difference and not as an exception. */
    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    static void deleteTree(Path top) throws IOException {
        if (Files.exists(top)) {
            try (Stream<Path> files = Files.walk(top)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
    }

    /** Throws if the command failed. */
    Run succeeded() {
        if (status != 0) {
            throw new IllegalStateException("exit status " + status + ": " + errExcerpt());
        }
        return this;
    }

    String errExcerpt() {
        return err.substring(0, Math.min(err.length(), 600)).strip();
    }
}
