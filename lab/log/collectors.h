// The collectors that gari-lab knows, by their three names.
#pragma once

#include "support/base.h"

typedef enum {
    COLLECTOR_UNKNOWN,
    COLLECTOR_SERIAL,
    COLLECTOR_PARALLEL,
    COLLECTOR_CMS,
    COLLECTOR_G1,
    COLLECTOR_ZGC,
    COLLECTOR_SHENANDOAH,
    COLLECTOR_EPSILON,
    COLLECTOR_MARK_SWEEP,
    COLLECTOR_REF_COUNT,
    COLLECTOR_PAUSELESS,
    COLLECTOR_LXR,
    COLLECTOR_GENCON,
    COLLECTOR_BALANCED,
    COLLECTOR_OPTTHRUPUT,
    COLLECTOR_OPTAVGPAUSE,
    COLLECTOR_COUNT
} CollectorId;

typedef struct {
    const char *name;  // In gari-lab's tables.
    const char *flag;  // Between "-XX:+Use" and "GC", or after OpenJ9's "-Xgcpolicy:".
    const char *title; // After "Using " in a unified log. OpenJ9's policies have none.
} CollectorNames;

extern const CollectorNames collector_names[COLLECTOR_COUNT];

static inline bool collector_is_openj9(CollectorId id) { return id >= COLLECTOR_GENCON; }
