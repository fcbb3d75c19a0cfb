// Shenandoah as the log and the management beans show it, in HotSpot's form.
#pragma once

#include "gc/monitoring.h"

void shenandoah_log(const Event *event);

extern const HeapDescription shenandoah_description;
