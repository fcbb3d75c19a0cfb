// The record of the last collection says how many threads the collector has.
// flags: -XX:ParallelGCThreads=3
// only: G1 Serial Parallel
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.util.Objects;

public class GcInfoThreadCount {
    public static void main(String[] args) {
        System.gc();
        GcInfo last = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                .map(GarbageCollectorMXBean::getLastGcInfo).filter(Objects::nonNull).findFirst().orElseThrow();
        int count = (Integer) last.get("GcThreadCount");
        boolean isSerial = ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:+UseSerialGC");
        System.out.println("the thread count is right: " + (isSerial ? count == 1 : count >= 3));
    }
}
