// How G1's regions are shown: in the log, and by the management beans.
#pragma once

#include "gc/monitoring.h"

void g1_log(const Event *event);

extern const HeapDescription g1_description;
