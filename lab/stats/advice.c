#include "lab/stats/advice.h"

#define TRY(before, flag, after) \
    (Advice) { flag, before flag after }

static Advice on_late_cycle(const GcLog *log) {
    switch (log->collector) {
    case COLLECTOR_G1:
        return TRY("Try a lower ", "-XX:InitiatingHeapOccupancyPercent",
                   ", so that marking starts sooner, or a larger -Xmx.");
    case COLLECTOR_CMS:
        return TRY("Try a lower ", "-XX:CMSInitiatingOccupancyFraction",
                   ", so that marking starts sooner, or a larger -Xmx.");
    default: return TRY("Try a larger ", "-Xmx", ", or more -XX:ConcGCThreads if there are idle processors.");
    }
}

static Advice for_openj9(Trouble trouble) {
    switch (trouble) {
    case TROUBLE_EXPLICIT_GC: return TRY("Try ", "-Xdisableexplicitgc", ".");
    case TROUBLE_EARLY_PROMOTION: return TRY("Try a larger nursery, with ", "-Xmn", ".");
    case TROUBLE_LACK_OF_CPU: return TRY("Try fewer threads, with ", "-Xgcthreads", ".");
    case TROUBLE_LEAK: return TRY("Try ", "-Xdump:heap", " to see what grows.");
    case TROUBLE_SLOW_SAFEPOINT:
    case TROUBLE_LONG_STOP:
        return TRY("The log names the thread as lastname. Try ", "-Xdump:java:events=slow", " to see what it does.");
    default: return TRY("Try a larger ", "-Xmx", ".");
    }
}

Advice advice_on(Trouble trouble, const GcLog *log) {
    if (log->is_openj9) return for_openj9(trouble);
    switch (trouble) {
    case TROUBLE_EXPLICIT_GC:
        return TRY("Try ", "-XX:+DisableExplicitGC", ", unless the program relies on them to free direct buffers.");
    case TROUBLE_METASPACE: return TRY("On HotSpot, try a ", "-XX:MetaspaceSize", " above what the classes need.");
    case TROUBLE_LATE_CYCLE: return on_late_cycle(log);
    case TROUBLE_EARLY_PROMOTION:
        return log->collector == COLLECTOR_G1
                   ? TRY("Try a higher ", "-XX:MaxGCPauseMillis", ", which lets the young generation grow.")
                   : TRY("Try a larger young generation, with ", "-Xmn", ".");
    case TROUBLE_HUMONGOUS: return TRY("Try a larger ", "-XX:G1HeapRegionSize", ".");
    case TROUBLE_SLOW_SAFEPOINT:
        return TRY("On HotSpot, try ", "-XX:+SafepointTimeout",
                   " with -XX:SafepointTimeoutDelay=100 to name the thread.");
    case TROUBLE_LONG_STOP:
        return log->is_legacy ? TRY("Try ", "-XX:+PrintSafepointStatistics", " to see what it was for.")
                              : TRY("On HotSpot, try ", "-Xlog:vmoperation=debug", " to see what asks for it.");
    case TROUBLE_LACK_OF_CPU:
        return log->collector == COLLECTOR_SERIAL ? TRY("Give it more CPU or, if it swaps, try a smaller ", "-Xmx", ".")
                                                  : TRY("Give it more CPU, or try fewer ", "-XX:ParallelGCThreads",
                                                        ". If it swaps, try a smaller -Xmx.");
    case TROUBLE_LEAK: return TRY("Try ", "-XX:+HeapDumpOnOutOfMemoryError", ", and gari-lab heap on the dump.");
    default: return TRY("Try a larger ", "-Xmx", ".");
    }
}
