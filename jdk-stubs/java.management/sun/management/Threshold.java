package sun.management;

import java.lang.management.MemoryUsage;

/** A limit on a pool's usage. The JDK's sensor counts how often it is exceeded, and sends the notifications. */
final class Threshold {
    volatile Sensor sensor;

    /** In bytes; 0 turns it off. */
    volatile long limit;

    /** Reports every usage that has reached the limit. */
    void reportExcess(MemoryUsage usage) {
        if (isReachedBy(usage)) sensor.trigger(1, usage);
        else if (sensor != null) sensor.clear();
    }

    /** After one report, the usage must fall below the limit before there is another. */
    void reportCrossing(MemoryUsage usage) {
        if (!isReachedBy(usage) || !sensor.isOn()) reportExcess(usage);
    }

    private boolean isReachedBy(MemoryUsage usage) {
        long bytes = limit;
        return bytes > 0 && usage.getUsed() >= bytes;
    }
}
