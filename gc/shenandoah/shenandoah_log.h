// Shenandoah as the log and the management beans show it, in HotSpot's form.
#pragma once

#include "gc/monitoring.h"
#include "gc/parts/events.h"

void shenandoah_log(const Event *event);

extern const HeapDescription shenandoah_description;
