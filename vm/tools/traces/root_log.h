// -Xlog:gc+roots: each collection's roots, by the names that the program has for them.
#pragma once

#include "gc/events.h"

void root_log(const Event *event);
