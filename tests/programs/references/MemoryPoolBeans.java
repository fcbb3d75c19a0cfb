// Serial's pools and collectors have HotSpot's names, and their figures follow what the program does.
// flags: -Xms64m -Xmx64m -Xmn16m
// only: Serial
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

public class MemoryPoolBeans {
    static final int MB = 1 << 20;
    static byte[] held;

    static void say(String claim, boolean holds) { System.out.println(claim + ": " + holds); }

    public static void main(String[] args) {
        TreeMap<String, MemoryPoolMXBean> pools = new TreeMap<>();
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP || pool.getName().equals("Metaspace")) pools.put(pool.getName(), pool);
        }
        for (MemoryPoolMXBean pool : pools.values()) {
            System.out.println(pool.getObjectName() + " " + pool.getType() + " " + new TreeSet<>(List.of(pool.getMemoryManagerNames()))
                    + " thresholds " + pool.isUsageThresholdSupported() + " " + pool.isCollectionUsageThresholdSupported()
                    + " collected " + (pool.getCollectionUsage() != null) + " limited " + (pool.getUsage().getMax() >= 0));
        }
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        collectors.stream().map(c -> c.getName() + " " + new TreeSet<>(List.of(c.getMemoryPoolNames()))).sorted().forEach(System.out::println);
        GarbageCollectorMXBean full = collectors.stream().filter(c -> c.getName().equals("MarkSweepCompact")).findAny().get();
        say("no GcInfo before the first collection", full.getLastGcInfo() == null && full.getCollectionCount() == 0);

        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        MemoryPoolMXBean old = pools.get("Tenured Gen");
        System.out.println("heap starts at " + memory.getHeapMemoryUsage().getInit() / MB + " MB, old at " + old.getUsage().getInit() / MB);
        held = new byte[20 * MB];
        say("usage shows the array", old.getUsage().getUsed() >= 20 * MB);
        say("collection usage does not yet", old.getCollectionUsage().getUsed() == 0);
        memory.gc();
        say("collection usage shows it", old.getCollectionUsage().getUsed() >= 20 * MB);
        held = null;
        for (int i = 0; i < 4; i++) memory.gc();
        say("usage fell, and the peak stayed", old.getUsage().getUsed() < 10 * MB && old.getPeakUsage().getUsed() >= 20 * MB);
        old.resetPeakUsage();
        say("the peak was reset", old.getPeakUsage().getUsed() == old.getUsage().getUsed());

        GcInfo info = full.getLastGcInfo();
        System.out.println("collections " + full.getCollectionCount() + ", last " + info.getId());
        long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
        say("its times are uptimes", 0 <= info.getStartTime() && info.getStartTime() <= info.getEndTime() && info.getEndTime() <= uptime);
        say("it knows all pools", info.getMemoryUsageBeforeGc().keySet().containsAll(pools.keySet()));
        System.out.println("eden after it: " + info.getMemoryUsageAfterGc().get("Eden Space").getUsed());

        say("verbose", memory.isVerbose());
        memory.setVerbose(true);
        boolean verbose = memory.isVerbose();
        memory.setVerbose(false);
        memory.gc();
        say("verbose went on and off", verbose && !memory.isVerbose());
    }
}
