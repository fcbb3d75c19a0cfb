// The beans for the runtime, classes, the operating system, buffers and the VM's flags.
// flags: -Xmx64m -Dcolour=blue -XX:+DisableExplicitGC
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.management.VMOption;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.nio.ByteBuffer;
import java.util.List;

public class RuntimeBeans {
    static class Late {}

    static void say(String claim, boolean holds) { System.out.println(claim + ": " + holds); }

    static void refused(Runnable request) {
        try {
            request.run();
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        say("arguments", runtime.getInputArguments().containsAll(List.of("-Xmx64m", "-Dcolour=blue")));
        say("pid", runtime.getPid() == ProcessHandle.current().pid());
        long uptime = runtime.getUptime();
        Thread.sleep(20);
        say("uptime runs", runtime.getUptime() >= uptime + 19);
        say("start time", Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 10_000);

        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        Class.forName("RuntimeBeans$Late");
        say("a class was counted", classes.getTotalLoadedClassCount() > loaded && classes.getLoadedClassCount() > 300);
        say("verbose", classes.isVerbose());

        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        say("processors", system.getAvailableProcessors() == Runtime.getRuntime().availableProcessors());
        say("memory and files", system.getTotalMemorySize() > 0 && system.getOpenFileDescriptorCount() >= 3);

        BufferPoolMXBean direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct")).findAny().get();
        long capacity = direct.getTotalCapacity();
        ByteBuffer buffer = ByteBuffer.allocateDirect(1000);
        say(direct.getName() + " buffers", direct.getTotalCapacity() - capacity == buffer.capacity());

        HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxHeapSize", "DisableExplicitGC", "ObjectAlignmentInBytes", "NewRatio", "MaxDirectMemorySize")) {
            VMOption option = diagnostic.getVMOption(name);
            System.out.println(name + " " + option.getValue() + " " + (option.getOrigin() == VMOption.Origin.DEFAULT ? "by default" : "given"));
        }
        say("UseCompressedOops is a boolean", diagnostic.getVMOption("UseCompressedOops").getValue().matches("true|false"));
        say("UseSerialGC agrees with the beans", Boolean.parseBoolean(diagnostic.getVMOption("UseSerialGC").getValue())
                == ManagementFactory.getGarbageCollectorMXBeans().get(0).getName().equals("Copy"));
        refused(() -> diagnostic.getVMOption("Nonsense"));
        refused(() -> diagnostic.setVMOption("NewRatio", "3"));
    }
}
