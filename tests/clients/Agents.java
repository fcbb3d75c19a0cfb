import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jacoco.core.tools.ExecFileLoader;

/** Java agents: gari's own test agent, JaCoCo and Mockito. */
final class Agents {
    private Agents() {}

    private static void run(String tool, String... arguments) {
        Check.equal(0, ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.out, arguments),
            tool + "'s status");
    }

    /** The agent's class is on the class path, unless the jar is to be run. */
    private static String agentJar(Vm vm, String... attributes) throws IOException {
        Path manifest = Files.writeString(vm.folder.resolve("manifest"),
            String.join("\n", attributes) + "\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n");
        run("jar", "cfm", vm.folder + "/agent.jar", manifest.toString());
        return vm.folder + "/agent.jar";
    }

    /** Compiles a changed copy of a target into a folder of its own, and returns its class file. */
    static Path compile(Vm vm, String name, String folder, UnaryOperator<String> change) throws IOException {
        Path source = Files.createDirectory(vm.folder.resolve(folder)).resolve(name + ".java");
        Files.writeString(source, change.apply(Files.readString(Path.of("tests/clients/targets", name + ".java"))));
        run("javac", "-g", "--release", "17", "-cp", vm.targets.toString(), source.toString());
        return source.resolveSibling(name + ".class");
    }

    static String secondVersion(String source) {
        return source.replaceAll(".*// THEN ", "");
    }

    private static List<String> withSurgeon(Vm vm, String... arguments) throws Exception {
        String agent = "-javaagent:" + agentJar(vm, "Premain-Class: Surgeon") + "=a=b,c";
        List<String> lines = vm.transcript(Stream.concat(Stream.of(agent), Stream.of(arguments))
            .toArray(String[]::new));
        Check.equal("status 0", lines.get(lines.size() - 1), "the end of " + lines);
        return lines;
    }

    public static List<String> transform(Vm vm) throws Exception {
        return withSurgeon(vm, "Surgeon", "transform");
    }

    public static List<String> retransformEveryClass(Vm vm) throws Exception {
        return withSurgeon(vm, "Surgeon", "all");
    }

    public static List<String> redefineRunningCode(Vm vm) throws Exception {
        compile(vm, "Shop", "first", source -> source);
        compile(vm, "Shop", "second", Agents::secondVersion);
        List<String> lines = withSurgeon(vm, "-Xbatch", "Surgeon", "redefine");
        lines.addAll(withSurgeon(vm, "-Xint", "Surgeon", "redefine"));
        return lines;
    }

    public static List<String> refusals(Vm vm) throws Exception {
        compile(vm, "Shop", "field", source -> source.replace("discount = 3", "discount, more"));
        compile(vm, "Shop", "method", source -> source.replace("Shop() {", "void more() {} Shop() {"));
        compile(vm, "Shop", "modifier", source -> source.replace("static int tax", "public static int tax"));
        compile(vm, "Shop", "super", source -> source.replace("class Shop", "class Shop extends Thread"));
        String bytes = Files.readString(vm.targets.resolve("Shop.class"), StandardCharsets.ISO_8859_1);
        Files.writeString(vm.folder.resolve("cut"), bytes.substring(0, 200), StandardCharsets.ISO_8859_1);
        // iconst_1, ireturn becomes iconst_1, areturn.
        Files.writeString(vm.folder.resolve("unsafe"), bytes.replace("\2\4\u00ac", "\2\4\u00b0"),
            StandardCharsets.ISO_8859_1);
        Files.copy(vm.targets.resolve("Service.class"), vm.folder.resolve("other"));
        return withSurgeon(vm, "Surgeon", "field/Shop.class", "method/Shop.class", "modifier/Shop.class",
            "super/Shop.class", "cut", "unsafe", "other");
    }

    public static List<String> loadedByAttach(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("-XX:+EnableDynamicAgentLoading", "Service");
        List<String> seen = new ArrayList<>(List.of(target.ask("greet")));
        VirtualMachine machine = VirtualMachine.attach(target.pid);
        machine.loadAgent(agentJar(vm, "Agent-Class: Surgeon"), "late");
        seen.addAll(List.of(target.line(), target.ask("greet")));
        Vm.Running closed = vm.startReady("-XX:-EnableDynamicAgentLoading", "Service");
        try {
            VirtualMachine.attach(closed.pid).loadAgent(vm.folder + "/agent.jar");
        } catch (AgentLoadException refused) {
            seen.add(Check.find("Dynamic agent loading is not enabled", refused.getMessage()));
        }
        return seen;
    }

    public static List<String> launcherAgent(Vm vm) throws Exception {
        return vm.transcript("-jar",
            agentJar(vm, "Main-Class: Service", "Launcher-Agent-Class: Surgeon", "Class-Path: " + vm.targets + "/"));
    }

    public static List<String> jacoco(Vm vm) throws Exception {
        try (JarFile jar = new JarFile("/usr/share/java/org.jacoco.agent.jar")) {
            Files.copy(jar.getInputStream(jar.getEntry("jacocoagent.jar")), vm.folder.resolve("jacoco.jar"));
        }
        List<String> seen = vm.transcript("-javaagent:jacoco.jar=includes=Debuggee*", "Debuggee", "steps");
        ExecFileLoader coverage = new ExecFileLoader();
        coverage.load(vm.folder.resolve("jacoco.exec").toFile());
        coverage.getExecutionDataStore().getContents().stream()
            .map(data -> data.getName() + java.util.Arrays.toString(data.getProbes())).sorted().forEach(seen::add);
        Check.find("^Debuggee.*true.*false", String.join("\n", seen));
        return seen;
    }

    public static List<String> mockito(Vm vm) throws Exception {
        Path extensions = Files.createDirectory(vm.folder.resolve("mockito-extensions"));
        Files.writeString(extensions.resolve("org.mockito.plugins.MockMaker"), "mock-maker-inline");
        String jars = Stream.of("mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis")
            .map(name -> "/usr/share/java/" + name + ".jar").collect(Collectors.joining(":"));
        List<String> lines = vm.transcript("-XX:+EnableDynamicAgentLoading", "-Xshare:off",
            "-Dnet.bytebuddy.experimental=true",
            "-cp", ".:" + vm.targets + ":" + jars, "Mocking");
        Check.equal("status 0", lines.get(lines.size() - 1), "the end of " + lines);
        return lines;
    }
}
