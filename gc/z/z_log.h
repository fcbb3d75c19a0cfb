// ZGC as the log and the management beans show it, in HotSpot 25's form.
#pragma once

#include "gc/monitoring.h"

// What starts the name of each step: it tells a minor collection from the two generations of a major one.
static inline const char *z_log_prefix(Work work) {
    return work & WORK_MINOR ? "y: " : work & WORK_OLD ? "O: " : "Y: ";
}

void z_log(const Event *event);

extern const HeapDescription z_description;
