// Finds the dead objects by their counts alone, and takes them out of the heap's bitmap of live objects.
#pragma once

#include "gc/trace/references.h"

// In a pause, with counts that are up to date. It processes the references, and returns how many objects have died.
size_t release_dead_objects(ReferenceProcessor *references, bool clear_all_soft);
