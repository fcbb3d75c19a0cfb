// ZGC as the log and the management beans show it, in HotSpot 25's form.
#pragma once

#include "gc/events.h"
#include "gc/monitoring.h"

void z_log(const Event *event);

extern const HeapDescription z_description;
