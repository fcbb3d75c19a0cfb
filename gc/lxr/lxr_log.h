// LXR as the log and the management beans show it.
#pragma once

#include "gc/monitoring.h"

void lxr_log(const Event *event);

extern const HeapDescription lxr_description;
