// How Serial's spaces are shown: in the log, and by the management beans.
#pragma once

#include "gc/monitoring.h"
#include "gc/parts/events.h"

void serial_log(const Event *event);

extern const HeapDescription serial_description;
