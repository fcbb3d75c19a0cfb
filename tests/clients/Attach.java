import com.sun.tools.attach.VirtualMachine;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** jcmd, jstack, jmap, jinfo, and the way by which JConsole and VisualVM connect. */
final class Attach {
    private static final String ORDERS = "\\d+: +(\\d+) +\\d+  Service\\$Order$";

    private Attach() {}

    static Path socketOf(Vm.Running target) {
        return Path.of("/tmp/.java_pid" + target.pid);
    }

    private static SocketChannel send(Vm.Running target, String request) throws Exception {
        if (!Files.exists(socketOf(target))) VirtualMachine.attach(target.pid).detach();
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socketOf(target)));
        channel.write(ByteBuffer.wrap(request.getBytes(StandardCharsets.UTF_8)));
        return channel;
    }

    private static String answer(Vm.Running target, String request) throws Exception {
        try (SocketChannel channel = send(target, request).shutdownOutput()) {
            return new String(Channels.newInputStream(channel).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** What jcmd would get, without a process for each command. The first line is the status. */
    static String jcmd(Vm.Running target, String command) throws Exception {
        return answer(target, String.join("\0", "1", "jcmd", command, "", "", ""));
    }

    public static List<Object> threads(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("Service");
        String dump = vm.runTool("jstack", "-l", target.pid).replaceAll("<0x\\p{XDigit}+>", "<>");
        List<Object> seen = new ArrayList<>();
        for (String name : List.of("holder", "knocker")) {
            Check.find("^\"" + name + "\".*\n((?s:.*?)synchronizers:\n.*)", dump).lines()
                .filter(line -> !line.contains("at java.") && !line.contains("at jdk.") && !line.contains("$$Lambda"))
                .forEach(seen::add);
        }
        if (Vm.JDK >= 21) {
            vm.runTool("jcmd", target.pid, "Thread.dump_to_file", "-format=json", vm.folder + "/threads.json");
            seen.add(Check.find("\"name\": \"knocker\"(?s:.*?)(Service.knock\\(.*\\))",
                Files.readString(vm.folder.resolve("threads.json"))));
        }
        seen.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(socketOf(target))));
        seen.addAll(List.of(target.finish(), Files.exists(socketOf(target))));
        return seen;
    }

    public static List<Object> heap(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("Service");
        return List.of(Check.find(ORDERS, vm.runTool("jmap", "-histo:live", target.pid)),
            Check.find("^Heap dump file created", vm.runTool("jmap", "-dump:live,file=a b.hprof", target.pid)),
            new String(Files.readAllBytes(vm.folder.resolve("a b.hprof")), 0, 18, StandardCharsets.US_ASCII),
            Check.find("File exists", jcmd(target, "GC.heap_dump 'a b.hprof'")),
            Check.find("^Heap dump file created", jcmd(target, "GC.heap_dump -overwrite 'a b.hprof'")),
            Check.find(ORDERS, jcmd(target, "GC.class_histogram")),
            Integer.parseInt(Check.find("used (\\d+)K", jcmd(target, "GC.heap_info"))) > 16384);
    }

    public static List<Object> settings(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("-Dcolour=green", "Service", "one");
        String all = vm.runTool("jinfo", target.pid);
        vm.runTool("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", target.pid);
        jcmd(target, "VM.log what=gc output=gc.log decorators=none");
        jcmd(target, "GC.run");
        return List.of(Check.find("^colour=.*", all), Check.find("-XX:MaxHeapSize=\\d+", all),
            Check.find("^java_command: .*", all),
                vm.runTool("jinfo", "-flag", "HeapDumpOnOutOfMemoryError", target.pid),
            Check.find("^JDK \\d+", vm.runTool("jcmd", target.pid, "VM.version")),
            Check.find("^\\d+\\.\\d{3}( s)$", jcmd(target, "VM.uptime")), Check.find("^GC.run$", jcmd(target, "help")),
            Check.find("^Syntax.*", jcmd(target, "help GC.heap_dump")).replaceAll(" +", " "),
            Check.find("\\(Diagnostic Command\\)", Files.readString(vm.folder.resolve("gc.log"))));
    }

    public static List<Object> console(Vm vm) throws Exception {
        Vm.Running target = Counters.startListed(vm, "-Djava.rmi.server.hostname=127.0.0.1", "Service");
        VirtualMachine machine = VirtualMachine.attach(target.pid);
        JMXServiceURL address = new JMXServiceURL(machine.startLocalManagementAgent());
        try (JMXConnector connector = JMXConnectorFactory.connect(address)) {
            MBeanServerConnection beans = connector.getMBeanServerConnection();
            for (ObjectName name : beans.queryNames(null, null)) beans.getMBeanInfo(name);
            ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            String[] signature = {String[].class.getName()};
            return List.of(machine.getAgentProperties().get("sun.java.command"),
                ManagementFactory.getPlatformMXBean(beans, MemoryMXBean.class).getHeapMemoryUsage()
                    .getUsed() > 16 << 20,
                ManagementFactory.getPlatformMXBeans(beans, GarbageCollectorMXBean.class).size() > 1,
                Arrays.stream(ManagementFactory.getPlatformMXBean(beans, ThreadMXBean.class).dumpAllThreads(true, true))
                    .filter(thread -> thread.getThreadName().equals("knocker")).map(thread -> thread.getLockOwnerName())
                    .toList(),
                Check.find(ORDERS, (String) beans.invoke(commands, "gcClassHistogram", new Object[] {new String[0]},
                    signature)),
                Check.find("^JDK \\d+", (String) beans.invoke(commands, "vmVersion", null, null)));
        }
    }

    public static void fullHeap(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("-Xmx48m", "Service");
        Check.equal("!", target.ask("fill"), "the sign of a full heap");
        Check.find("static Service.garbage", jcmd(target, "GC.explain"));
        jcmd(target, "VM.system_properties"); // It may find no room for the listener's java.lang.Thread.
        Check.find("at Service.fill", jcmd(target, "Thread.print"));
        Check.equal("12345", Check.find(ORDERS, jcmd(target, "GC.class_histogram")), "the orders");
        target.process.destroyForcibly().waitFor();
        Files.delete(socketOf(target));
    }

    public static void badRequests(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("Service");
        Check.find("\\A101\n", answer(target, "7\0"));
        Check.find("\\A1\n.*incomplete", answer(target, "1\0jcmd"));
        Check.find("\\A1\n.*longer than", answer(target, "1\0" + "x".repeat(65534)));
        Check.find("\\A1\nOperation dance not", answer(target, "1\0dance\0\0\0\0"));
        for (String line : List.of("GC.nothing", "GC.run now", "GC.heap_dump", "GC.heap_dump /no/such/folder",
            "help nothing",
                 "GC.class_histogram -all=perhaps", "VM.log what='gc", "VM.log what=nothing",
                 "VM.set_flag MaxHeapSize 1"))
            Check.find("\\A1\n.+", jcmd(target, line));
        Check.find("\\A0\n", jcmd(target, "VM.log what=gc,oops output=a:b.log"));
        Check.find("no.* the tag 'oops'", target.line());
        send(target, "1\0threaddump\0\0\0\0").close();
        try (SocketChannel silent = send(target, "1\0")) {
            Check.find("^gari version", jcmd(target, "VM.version"));
            Check.that(silent.isOpen(), "an answer beside a silent client");
        }
        Files.delete(socketOf(target));
        Check.find("^gari version", jcmd(target, "VM.version"));
        Check.equal("hello", target.ask("greet"), "the program's answer");
    }

    /** The socket's mode stops another user first. Without that, the check of its credentials does. */
    public static void anotherUser(Vm vm) throws Exception {
        if (!Vm.IS_ROOT) {
            System.out.println("skipped Attach.anotherUser, which needs root");
            return;
        }
        Vm.Running target = vm.startReady("-XX:+StartAttachListener", "Service");
        String client = """
            ($>, $SIG{PIPE}) = ($ARGV[0], 'IGNORE');
            my $socket = IO::Socket::UNIX->new($ARGV[1]) or die "$!\\n";
            print $socket "1\\0jcmd\\0VM.version\\0\\0\\0";
            print 'answer: ', <$socket>;
            """, socket = socketOf(target).toString();
        List<String> asNobody = List.of("perl", "-MIO::Socket::UNIX", "-e", client, "65534", socket);
        Check.find("^Permission denied$", vm.spawn(asNobody).finish());
        Files.setPosixFilePermissions(socketOf(target), PosixFilePermissions.fromString("rw-rw-rw-"));
        Check.find("^answer: $", vm.spawn(asNobody).finish());
        Check.find("^answer: 0\ngari version",
            vm.spawn(List.of("perl", "-MIO::Socket::UNIX", "-e", client, "0", socket)).finish());
    }

    public static void fileOfKilledClient(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("Service");
        Files.setLastModifiedTime(Files.createFile(vm.folder.resolve(".attach_pid" + target.pid)),
            FileTime.fromMillis(System.currentTimeMillis() - 3_600_000));
        List<String> quit = List.of("sh", "-c", "kill -QUIT " + target.pid);
        vm.spawn(quit).finish();
        Check.eventually("a socket for the next client, which takes the file over",
            () -> Files.exists(socketOf(target)));
        vm.spawn(quit).finish();
        Check.find("Full thread dump", target.line() + target.line());
    }

    public static void histogramToPipe(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("Service");
        vm.spawn(List.of("mkfifo", "pipe")).finish();
        try (SocketChannel waiting = send(target, "1\0inspectheap\0-live\0pipe\0\0")) {
            for (int i = 0; i < 3; i++) Check.equal("done", target.ask("collect"), "the answer while nobody reads");
            Check.equal("12345", Check.find(ORDERS, vm.spawn(List.of("cat", "pipe")).finish()), "the orders");
            Check.equal((int) '0', Channels.newInputStream(waiting).read(), "the status");
        }
        Check.find("\\A1\n.*No space left", answer(target, "1\0inspectheap\0-live\0/dev/full\0\0"));
    }

    public static void switches(Vm vm) throws Exception {
        Vm.Running closed = Counters.startListed(vm, "-XX:+DisableAttachMechanism", "Service");
        Check.find("does not support the attach mechanism", vm.runTool("jcmd", closed.pid, "VM.version"));
        Check.that(!Files.exists(socketOf(closed)) && closed.finish().isEmpty(), "no socket and no output");
        Check.find("^gari version", jcmd(vm.startReady("-Xrs", "Service"), "VM.version"));
    }
}
