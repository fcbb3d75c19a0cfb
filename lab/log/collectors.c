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
    [COLLECTOR_PAUSELESS] = {"Pauseless", "Pauseless", "Pauseless"},
    [COLLECTOR_LXR] = {"LXR", "LXR", "LXR"},
    [COLLECTOR_GENCON] = {"OpenJ9 gencon", "gencon", NULL},
    [COLLECTOR_BALANCED] = {"OpenJ9 balanced", "balanced", NULL},
    [COLLECTOR_OPTTHRUPUT] = {"OpenJ9 optthruput", "optthruput", NULL},
    [COLLECTOR_OPTAVGPAUSE] = {"OpenJ9 optavgpause", "optavgpause", NULL},
};
