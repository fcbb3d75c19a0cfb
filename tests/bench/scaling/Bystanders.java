import java.lang.invoke.MethodHandles;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs young pauses beside things that have no part in them. Arguments: classes, strings or threads, and how many.
 * The log has the pauses.
 */
public class Bystanders {
    static class Sample {}

    static final List<GarbageCollectorMXBean> BEANS = ManagementFactory.getGarbageCollectorMXBeans();
    static final List<Object> kept = new ArrayList<>();
    static final Object[] recent = new Object[2000];

    static void waitDeepInCalls(int depth, Object local) {
        if (depth > 0) waitDeepInCalls(depth - 1, new Object());
        while (depth == 0) LockSupport.park(local);
    }

    static long pauses() {
        long count = 0;
        for (GarbageCollectorMXBean bean : BEANS) count += bean.getCollectionCount();
        return count;
    }

    static void allocateFor(long count) {
        for (long end = pauses() + count; pauses() < end; ) {
            for (int i = 0; i < 20_000; i++) recent[i % recent.length] = new byte[100];
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] sample = Bystanders.class.getResourceAsStream("Bystanders$Sample.class").readAllBytes();
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            switch (args[0]) {
                case "classes" -> kept.add(MethodHandles.lookup().defineHiddenClass(sample, true).lookupClass());
                case "strings" -> kept.add(("s" + i).intern());
                default -> {
                    Thread thread = new Thread(() -> waitDeepInCalls(20, null));
                    thread.setDaemon(true);
                    thread.start();
                }
            }
        }
        allocateFor(20);
        System.out.println("measuring");
        allocateFor(100);
    }
}
