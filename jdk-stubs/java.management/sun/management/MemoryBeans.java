package sun.management;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jdk.internal.misc.InnocuousThread;
import sun.management.HeapFigures.Collection;

/**
 * Stands in for the native methods of the JDK's memory, pool and manager beans, whose names its methods have (see
 * native/management/stand_in.h). It makes one bean for each pool and manager that the collector describes.
 */
public final class MemoryBeans {
    private static final class Pool {
        final MemoryPoolImpl bean;
        final Threshold usage = new Threshold(), afterCollection = new Threshold();

        Pool(String name, boolean isHeap, boolean hasUsageThreshold) {
            // A threshold starts at 0, which is off. The bean takes -1 for "not supported".
            bean = new MemoryPoolImpl(name, isHeap, hasUsageThreshold ? 0 : -1, isHeap ? 0 : -1);
        }
    }

    private static final class Manager {
        final MemoryManagerImpl bean;
        final int poolBits;
        final String action;
        volatile Consumer<Collection> listener;

        Manager(MemoryManagerImpl bean, int poolBits, String action) {
            this.bean = bean;
            this.poolBits = poolBits;
            this.action = action;
        }

        boolean manages(int pool) {
            return (poolBits >> pool & 1) != 0;
        }
    }

    private static final List<Pool> POOLS = new ArrayList<>();
    private static final List<Manager> MANAGERS = new ArrayList<>();
    private static final int METASPACE, CODE_CACHE;
    private static boolean isNotifying;

    static {
        HeapFigures.describe();
        METASPACE = POOLS.size();
        POOLS.add(new Pool("Metaspace", false, true));
        MANAGERS.add(new Manager(new MemoryManagerImpl("Metaspace Manager"), 1 << METASPACE, null));
        CODE_CACHE = POOLS.size();
        POOLS.add(new Pool("CodeCache", false, true));
        MANAGERS.add(new Manager(new MemoryManagerImpl("CodeCacheManager"), 1 << CODE_CACHE, null));
    }

    private MemoryBeans() {}

    static void addHeapPool(String name, boolean hasUsageThreshold) {
        POOLS.add(new Pool(name, true, hasUsageThreshold));
    }

    static void addCollector(String name, int poolBits, String action) {
        boolean extended = ModuleLayer.boot().findModule("jdk.management").isPresent();
        GarbageCollectorImpl bean = extended ? newExtendedCollector(name) : new GarbageCollectorImpl(name);
        MANAGERS.add(new Manager(bean, poolBits, action));
    }

    private static native GarbageCollectorImpl newExtendedCollector(String name);

    private static int poolNumber(MemoryPoolMXBean bean) {
        int number = 0;
        while (POOLS.get(number).bean != bean) number++;
        return number;
    }

    private static int managerNumber(MemoryManagerMXBean bean) {
        int number = 0;
        while (MANAGERS.get(number).bean != bean) number++;
        return number;
    }

    // ---- MemoryImpl. ----

    static MemoryPoolMXBean[] getMemoryPools0() {
        MemoryPoolMXBean[] beans = new MemoryPoolMXBean[POOLS.size()];
        for (int i = 0; i < beans.length; i++) beans[i] = POOLS.get(i).bean;
        return beans;
    }

    static MemoryManagerMXBean[] getMemoryManagers0() {
        MemoryManagerMXBean[] beans = new MemoryManagerMXBean[MANAGERS.size()];
        for (int i = 0; i < beans.length; i++) beans[i] = MANAGERS.get(i).bean;
        return beans;
    }

    static MemoryUsage getMemoryUsage0(MemoryImpl memory, boolean ofHeap) {
        if (ofHeap) return HeapFigures.heapUsage();
        MemoryUsage classes = HeapFigures.poolUsage(METASPACE, HeapFigures.NOW);
        MemoryUsage code = HeapFigures.poolUsage(CODE_CACHE, HeapFigures.NOW);
        return new MemoryUsage(classes.getInit() + code.getInit(), classes.getUsed() + code.getUsed(),
                classes.getCommitted() + code.getCommitted(),
                classes.getMax() < 0 ? -1 : classes.getMax() + Math.max(code.getMax(), 0));
    }

    // ---- MemoryPoolImpl. ----

    static MemoryUsage getUsage0(MemoryPoolImpl pool) {
        return HeapFigures.poolUsage(poolNumber(pool), HeapFigures.NOW);
    }

    static MemoryUsage getPeakUsage0(MemoryPoolImpl pool) {
        return HeapFigures.poolUsage(poolNumber(pool), HeapFigures.AT_PEAK);
    }

    static MemoryUsage getCollectionUsage0(MemoryPoolImpl pool) {
        int number = poolNumber(pool);
        return number >= METASPACE ? null : HeapFigures.poolUsage(number, HeapFigures.AFTER_COLLECTION);
    }

    static void resetPeakUsage0(MemoryPoolImpl pool) {
        HeapFigures.resetPeak(poolNumber(pool));
    }

    static MemoryManagerMXBean[] getMemoryManagers0(MemoryPoolImpl pool) {
        List<MemoryManagerMXBean> beans = new ArrayList<>();
        for (Manager manager : MANAGERS) {
            if (manager.manages(poolNumber(pool))) beans.add(manager.bean);
        }
        return beans.toArray(new MemoryManagerMXBean[0]);
    }

    static void setPoolUsageSensor(MemoryPoolImpl pool, Sensor sensor) {
        POOLS.get(poolNumber(pool)).usage.sensor = sensor;
    }

    static void setPoolCollectionSensor(MemoryPoolImpl pool, Sensor sensor) {
        POOLS.get(poolNumber(pool)).afterCollection.sensor = sensor;
    }

    static void setUsageThreshold0(MemoryPoolImpl pool, long former, long limit) {
        POOLS.get(poolNumber(pool)).usage.limit = limit;
        subscribe();
    }

    static void setCollectionThreshold0(MemoryPoolImpl pool, long former, long limit) {
        POOLS.get(poolNumber(pool)).afterCollection.limit = limit;
        subscribe();
    }

    // ---- MemoryManagerImpl and GarbageCollectorImpl. ----

    static MemoryPoolMXBean[] getMemoryPools0(MemoryManagerImpl manager) {
        List<MemoryPoolMXBean> beans = new ArrayList<>();
        for (int i = 0; i < POOLS.size(); i++) {
            if (MANAGERS.get(managerNumber(manager)).manages(i)) beans.add(POOLS.get(i).bean);
        }
        return beans.toArray(new MemoryPoolMXBean[0]);
    }

    static long getCollectionCount(GarbageCollectorImpl collector) {
        return HeapFigures.collectionCount(managerNumber(collector));
    }

    static long getCollectionTime(GarbageCollectorImpl collector) {
        return HeapFigures.collectionTime(managerNumber(collector));
    }

    // ---- For the module jdk.management. ----

    public static Collection latestCollection(GarbageCollectorMXBean collector) {
        return HeapFigures.latestCollection(managerNumber(collector));
    }

    public static String actionOf(GarbageCollectorMXBean collector) {
        return MANAGERS.get(managerNumber(collector)).action;
    }

    /** The listener, which may be null, gets the collector's collections on the notification thread. */
    public static void setListener(GarbageCollectorMXBean collector, Consumer<Collection> listener) {
        MANAGERS.get(managerNumber(collector)).listener = listener;
        subscribe();
    }

    // ---- Notifications. No Java can run in a pause, so the VM queues the collections for a thread to report. ----

    private static synchronized void subscribe() {
        if (!isNotifying) {
            Thread thread = InnocuousThread.newSystemThread("Notification Thread", MemoryBeans::notifyForever);
            thread.setDaemon(true);
            thread.start();
            isNotifying = true;
        }
        HeapFigures.subscribe();
    }

    private static void notifyForever() {
        while (true) {
            try {
                report(HeapFigures.takeCollection());
            } catch (RuntimeException | Error lost) {
                // A full heap or a failing listener must not end the thread. The JDK prints a listener's exception.
            }
        }
    }

    private static void report(Collection collection) {
        Manager manager = collection.manager() == HeapFigures.NO_MANAGER ? null : MANAGERS.get(collection.manager());
        for (int i = 0; i < POOLS.size(); i++) {
            Pool pool = POOLS.get(i);
            pool.usage.reportCrossing(collection.before()[i]);
            pool.usage.reportCrossing(collection.after()[i]);
            if (manager != null && manager.manages(i)) pool.afterCollection.reportExcess(collection.after()[i]);
        }
        Consumer<Collection> listener = manager == null ? null : manager.listener;
        if (listener != null) listener.accept(collection);
    }
}
