// What JMH needs of a VM, asked for as JMH asks: a fork on the same VM, compiler hints in a file, and bytes per operation.
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

public class BenchmarkHarness {
    static final String VM = System.getProperty("java.vm.name");
    static final int OPERATIONS = 100_000;

    static class Blackhole {
        static void consumeCompiler(Object value) {}
    }

    static long[] inlined(int i) { return new long[] {i, 2, 3, 4}; }
    static long[] notInlined(int i) { return new long[] {i, 2, 3, 4}; }

    static void dropped_jmhStub() { for (int i = 0; i < OPERATIONS; i++) inlined(i); }
    static void consumed_jmhStub() { for (int i = 0; i < OPERATIONS; i++) Blackhole.consumeCompiler(inlined(i)); }
    static void returned_jmhStub() { for (int i = 0; i < OPERATIONS; i++) notInlined(i); }

    static void measure(String name, Runnable stub) {
        var bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] ids = ManagementFactory.getThreadMXBean().getAllThreadIds();
        for (int warmUp = 0; warmUp < 30; warmUp++) stub.run();
        long[] before = bean.getThreadAllocatedBytes(ids);
        stub.run();
        long[] after = bean.getThreadAllocatedBytes(ids);
        long bytes = 0;
        for (int i = 0; i < ids.length; i++) bytes += after[i] - before[i];
        System.out.println(name + ": " + bytes / OPERATIONS + " B/op");
    }

    static String java(String... arguments) throws Exception {
        List<String> line = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        line.addAll(List.of(arguments));
        Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
        return new String(process.getInputStream().readAllBytes()) + "status " + process.waitFor();
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println("the fork is the same VM: " + VM.equals(args[0]));
            measure("a result that is dropped", BenchmarkHarness::dropped_jmhStub);
            measure("one that a blackhole takes", BenchmarkHarness::consumed_jmhStub);
            measure("one of a method that is not inlined", BenchmarkHarness::returned_jmhStub);
            return;
        }
        System.out.println("hints are sent: " + (VM.contains("OpenJDK") || VM.contains("HotSpot")
            || "FORCE_ON".equals(System.getProperty("jmh.compilerhints.mode"))));
        String probe = java("-XX:+UnlockExperimentalVMOptions", "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=blackhole,some/fake/Class.method", "-version");
        System.out.println("blackholes are accepted: " + (probe.endsWith("status 0") && !probe.contains("CompileCommand")));
        Path hints = Files.write(Files.createTempFile("hints", ""), List.of("quiet", "dontinline,*.*_jmhStub",
            "blackhole,BenchmarkHarness$Blackhole.consumeCompiler", "inline,BenchmarkHarness.inlined",
            "dontinline,BenchmarkHarness.notInlined"));
        System.out.println(java("-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions",
            "-XX:CompileCommandFile=" + hints, "-cp", System.getProperty("java.class.path"), "BenchmarkHarness", VM));
        Files.delete(hints);
    }
}
