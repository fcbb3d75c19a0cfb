// Epsilon has one pool, and a collector that never runs.
// flags: -Xmx64m -Xlog:disable
// only: Epsilon
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;

public class EpsilonBeans {
    static byte[] held;

    public static void main(String[] args) {
        held = new byte[8 << 20];
        held = null;
        System.gc();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println(collector.getName() + " " + List.of(collector.getMemoryPoolNames()) + " ran " + collector.getCollectionCount());
        }
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() != MemoryType.HEAP) continue;
            System.out.println(pool.getName() + " of " + (pool.getUsage().getMax() >> 20) + " MB, threshold " + pool.isUsageThresholdSupported());
            System.out.println("the garbage is still there: " + (pool.getUsage().getUsed() >= 8 << 20));
        }
    }
}
