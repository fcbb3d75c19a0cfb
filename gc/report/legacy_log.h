// Writes each pause as JDK 6's -verbose:gc did, and as older books show it.
#pragma once

#include "gc/events.h"

void legacy_log(const Event *event);
