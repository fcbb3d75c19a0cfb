package com.sun.management.internal;

import com.sun.management.GcInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.MemoryUsage;
import sun.management.GarbageCollectorImpl;
import sun.management.HeapFigures.Collection;
import sun.management.ManagementFactoryHelper;
import sun.management.MemoryBeans;

/**
 * Stands in for the native methods behind com.sun.management's collector beans, whose names its methods have (see
 * native/management/stand_in.h). It turns the VM's collections into GcInfo and notifications.
 */
final class CollectorBeans {
    private CollectorBeans() {}

    static GarbageCollectorImpl newExtendedCollector(String name) {
        return new GarbageCollectorExtImpl(name);
    }

    // ---- GarbageCollectorExtImpl. ----

    static void setNotificationEnabled(
            GarbageCollectorExtImpl collector, com.sun.management.GarbageCollectorMXBean same, boolean enabled) {
        GcInfoBuilder builder = new GcInfoBuilder(collector, ManagementFactoryHelper.getAllMemoryPoolNames());
        MemoryBeans.setListener(collector, enabled ? collection -> announce(collector, builder, collection) : null);
    }

    private static void announce(GarbageCollectorExtImpl collector, GcInfoBuilder builder, Collection collection) {
        long time = ManagementFactoryHelper.getRuntimeMXBean().getStartTime() + collection.end();
        collector.createGCNotification(time, collector.getName(), MemoryBeans.actionOf(collector), collection.cause(),
                toGcInfo(builder, collection));
    }

    // ---- GcInfoBuilder. A collector may add attributes of its own to a GcInfo. HotSpot's all add this one. ----

    static int getNumGcExtAttributes(GcInfoBuilder builder, GarbageCollectorMXBean collector) {
        return 1;
    }

    static void fillGcAttributeInfo(GcInfoBuilder builder, GarbageCollectorMXBean collector, int count, String[] names,
            char[] types, String[] descriptions) {
        names[0] = "GcThreadCount";
        types[0] = 'I';
        descriptions[0] = "Number of GC threads";
    }

    static GcInfo getLastGcInfo0(GcInfoBuilder builder, GarbageCollectorMXBean collector, int count, Object[] values,
            char[] types, MemoryUsage[] before, MemoryUsage[] after) {
        Collection latest = MemoryBeans.latestCollection(collector);
        return latest == null ? null : toGcInfo(builder, latest);
    }

    private static GcInfo toGcInfo(GcInfoBuilder builder, Collection collection) {
        return newGcInfo(builder, collection.number(), collection.start(), collection.end(), collection.before(),
                collection.after(), new Object[] {threadCount()});
    }

    private static native int threadCount();

    private static native GcInfo newGcInfo(GcInfoBuilder builder, long number, long start, long end,
            MemoryUsage[] before, MemoryUsage[] after, Object[] attributes);
}
