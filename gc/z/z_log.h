// ZGC as the log and the management beans show it, in HotSpot 25's form.
#pragma once

#include "gc/monitoring.h"
#include "gc/parts/events.h"

void z_log(const Event *event);

extern const HeapDescription z_description;
