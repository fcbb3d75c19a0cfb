// The pauseless collector as the log and the management beans show it. The form is ZGC's, with one generation.
#pragma once

#include "gc/monitoring.h"

void pauseless_log(const Event *event);

extern const HeapDescription pauseless_description;
