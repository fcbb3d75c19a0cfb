import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.LongStream;

/**
 * {@code Differential VM SEED COUNT OPTION[,OPTION...]...} writes the programs of COUNT seeds from SEED on, and checks
 * that the VM prints what HotSpot does, with each list of options. The property {@code trace} names Trace.java.
 */
public class Differential {
    private static final int BATCH = 50;

    public static void main(String[] args) throws Exception {
        String vm = Path.of(args[0]).toAbsolutePath().toString();
        long first = Long.parseLong(args[1]);
        long end = first + Long.parseLong(args[2]);
        List<String> configurations = List.of(args).subList(3, args.length);
        int passed = 0;
        int failed = 0;
        for (long seed = first; seed < end; seed += BATCH) {
            Batch batch = new Batch(seed, Math.min(end, seed + BATCH));
            String expected = batch.prepare();
            int failedBefore = failed;
            for (String options : configurations) {
                String fault = fault(expected, batch.run(vm, options));
                if (fault != null) {
                    System.out.println("FAIL " + batch.folder() + " " + options + ": " + fault);
                }
                passed += fault == null ? 1 : 0;
                failed += fault == null ? 0 : 1;
            }
            if (seed != first && failed == failedBefore) {
                Run.deleteTree(batch.folder());
            }
        }
        System.out.printf("runs of %d generated programs: %d passed, %d failed%n", end - first, passed, failed);
        System.exit(passed > 0 && failed == 0 ? 0 : 1);
    }

    private static String fault(String expected, Run run) {
        if (run.status() != 0) {
            return "exit status " + run.status() + ": " + run.errExcerpt();
        }
        String[] wanted = (expected + "the end").split("\n");
        String[] got = (run.out() + "the end").split("\n");
        int line = Arrays.mismatch(wanted, got);
        if (line < 0) {
            return null;
        }
        String program = Arrays.stream(wanted, 0, line).filter(text -> text.startsWith("== ")).reduce("", (a, b) -> b);
        return program.replace("== ", "") + "\n  HotSpot: " + wanted[line] + "\n  gari:    " + got[line];
    }

    /** Programs that share one run of javac, and one of each VM. */
    private record Batch(long first, long end) {
        Path folder() {
            return Path.of(System.getProperty("classes"), Runtime.version().toString(), "differential", first + "-"
                    + end)
                    .toAbsolutePath();
        }

        /** Compiles the programs and returns HotSpot's output, which is kept until the sources change. */
        String prepare() throws IOException, InterruptedException {
            Path expected = Files.createDirectories(folder()).resolve("expected.txt");
            List<String> javac = new ArrayList<>(List.of("-g", "-nowarn", "-proc:none", "-d", folder().toString()));
            javac.add(save("Trace", Files.readString(Path.of(System.getProperty("trace"))), expected));
            for (long seed = first; seed < end; seed++) {
                javac.add(save(ProgramWriter.name(seed), ProgramWriter.write(seed), expected));
            }
            if (!Files.exists(expected)) {
                ToolProvider compiler = ToolProvider.findFirst("javac").orElseThrow();
                if (compiler.run(System.out, System.out, javac.toArray(String[]::new)) != 0) {
                    throw new IOException("the programs in " + folder() + " do not compile");
                }
                Run hotspot = run(Program.JDK + "/bin/java", "-Xint,-XX:+UseSerialGC");
                if (hotspot.status() != 0) {
                    throw new IOException("HotSpot fails on " + folder() + ": " + hotspot.errExcerpt());
                }
                Files.writeString(expected, hotspot.out());
            }
            return Files.readString(expected);
        }

        private String save(String name, String source, Path outdated) throws IOException {
            Path file = folder().resolve(name + ".java");
            if (!Files.exists(file) || !Files.readString(file).equals(source)) {
                Files.deleteIfExists(outdated);
                Files.writeString(file, source);
            }
            return file.toString();
        }

        Run run(String launcher, String options) throws IOException, InterruptedException {
            List<String> line = new ArrayList<>(List.of(launcher, "-Xmx24m", "-cp", folder().toString()));
            line.addAll(List.of(options.split(",")));
            line.add("Trace");
            LongStream.range(first, end).mapToObj(ProgramWriter::name).forEach(line::add);
            return Run.of(line);
        }
    }
}
