package sun.management;

import java.lang.management.MemoryUsage;

/** What the VM knows about its memory. Pools and managers have the numbers that gc/monitoring.h gives them. */
public final class HeapFigures {
    /** The moments at which a pool's usage is known. */
    static final int NOW = 0, AT_PEAK = 1, AFTER_COLLECTION = 2;

    /** The manager of a Collection that only reports the present usage. */
    static final int NO_MANAGER = -1;

    /** Its times are milliseconds of uptime, and its arrays have an entry for each pool. */
    public record Collection(
            int manager, long number, long start, long end, String cause, MemoryUsage[] before, MemoryUsage[] after) {}

    private HeapFigures() {}

    /** Calls MemoryBeans.addHeapPool for each pool of the heap, and then addCollector for each manager. */
    static native void describe();

    static native MemoryUsage heapUsage();

    static native MemoryUsage poolUsage(int pool, int moment);

    static native void resetPeak(int pool);

    static native long collectionCount(int manager);

    static native long collectionTime(int manager);

    /** Returns null before the first one. */
    static native Collection latestCollection(int manager);

    /** From the first call on, collections are queued. Each call also queues the present usage. */
    static native void subscribe();

    /** Waits for the oldest entry of the queue. */
    static native Collection takeCollection();
}
