// -Xlog:gc+roots: each collection's roots, by the names that the program has for them.
#pragma once

#include "gc/parts/events.h"

void root_log(const Event *event);
