import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** Allocates as many megabytes as its argument says, keeps the latest 16, and prints the collector's own totals. */
public class Churn {
    static Object large;

    public static void main(String[] args) {
        List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
        totals(beans); // The first call is slow, and a concurrent collector would go on meanwhile.
        byte[][] kept = new byte[4096][];
        for (int i = 0; i < Integer.parseInt(args[0]) * 256; i++) {
            kept[i % kept.length] = new byte[4080];
            if (i % 20_000 == 10_000) {
                large = new byte[2 << 20];
            }
        }
        System.gc();
        System.out.println(totals(beans));
    }

    private static String totals(List<GarbageCollectorMXBean> beans) {
        long count = 0;
        long millis = 0;
        for (GarbageCollectorMXBean bean : beans) {
            if (!bean.getName().endsWith("Cycles")) {
                count += bean.getCollectionCount();
                millis += bean.getCollectionTime();
            }
        }
        return "beans " + count + " " + millis;
    }
}
