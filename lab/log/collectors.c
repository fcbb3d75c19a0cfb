#include "lab/log/collectors.h"

const CollectorNames collector_names[COLLECTOR_COUNT] = {
    [COLLECTOR_UNKNOWN] = {"unknown", NULL, NULL},
    [COLLECTOR_SERIAL] = {"Serial", "Serial", "Serial"},
    [COLLECTOR_PARALLEL] = {"Parallel", "Parallel", "Parallel"},
    [COLLECTOR_CMS] = {"CMS", "ConcMarkSweep", "Concurrent Mark Sweep"},
    [COLLECTOR_G1] = {"G1", "G1", "G1"},
    [COLLECTOR_ZGC] = {"ZGC", "Z", "The Z Garbage Collector"},
    [COLLECTOR_SHENANDOAH] = {"Shenandoah", "Shenandoah", "Shenandoah"},
    [COLLECTOR_EPSILON] = {"Epsilon", "Epsilon", "Epsilon"},
    [COLLECTOR_MARK_SWEEP] = {"MarkSweep", "MarkSweep", "Mark Sweep"},
    [COLLECTOR_REF_COUNT] = {"RefCount", "RefCount", "Reference Counting"},
};
