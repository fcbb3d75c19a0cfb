import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A way to start gari or HotSpot, with a folder to work in. Closing it ends what it has started. */
final class Vm implements AutoCloseable {
    static final int JDK = Runtime.version().feature();
    static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 120));

    final Path executable, targets, folder;
    private final List<String> options;
    private final List<Process> started = new ArrayList<>();

    /** A process whose stderr goes with its stdout. It is ended if it outlasts the patience. */
    static final class Running {
        final Process process;
        final String pid;
        private final BufferedReader out;
        private final PrintStream in;

        Running(Process process) {
            this.process = process;
            pid = Long.toString(process.pid());
            out = process.inputReader(StandardCharsets.UTF_8);
            in = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8);
            CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS).execute(process::destroyForcibly);
        }

        String line() throws IOException {
            return out.readLine();
        }

        void tell(String line) {
            in.println(line);
        }

        String ask(String line) throws IOException {
            tell(line);
            return line();
        }

        /** Closes its input, and returns the rest of its output. */
        String finish() throws IOException, InterruptedException {
            in.close();
            StringBuilder rest = new StringBuilder();
            for (String line; (line = line()) != null;) rest.append(line).append('\n');
            process.waitFor();
            return rest.toString();
        }
    }

    Vm(Path executable, Path targets, String... options) throws IOException {
        this.executable = executable;
        this.targets = targets;
        this.options = List.of(options);
        folder = Files.createTempDirectory("gari-clients");
    }

    static Path tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name);
    }

    Running spawn(List<String> command) throws IOException {
        started.add(new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start());
        return new Running(started.get(started.size() - 1));
    }

    Running start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(executable.toString(), "-Xmx128m", "-cp", targets.toString()));
        command.addAll(options);
        command.addAll(List.of(arguments));
        return spawn(command);
    }

    /** Starts a target that says when it is ready. */
    Running startReady(String... arguments) throws IOException {
        Running running = start(arguments);
        Check.equal("ready", running.line(), "the first line");
        return running;
    }

    /** The lines that a program prints, and then its status. */
    List<String> transcript(String... arguments) throws IOException, InterruptedException {
        Running running = start(arguments);
        List<String> lines = new ArrayList<>(running.finish().lines().toList());
        lines.add("status " + running.process.exitValue());
        return lines;
    }

    /** Runs one of the JDK's tools, on HotSpot. */
    String runTool(String name, String... arguments) throws IOException, InterruptedException {
        List<String> command =
            new ArrayList<>(List.of(tool(name).toString(), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"));
        command.addAll(List.of(arguments));
        return spawn(command).finish();
    }

    @Override
    public void close() throws IOException {
        started.forEach(Process::destroy);
        for (Process process : started) {
            // One that a debugger has suspended takes no notice of being asked.
            process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().destroyForcibly().onExit().join();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
        }
    }
}
