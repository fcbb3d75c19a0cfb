// Metaspace: the memory that classes take outside the heap. Each has a cell of the shape space, and an arena for all
// the rest. docs/metaspace.md has the whole picture.
#pragma once

#include "gc/gc.h"
#include "vm/types.h"

// Any thread may ask at any time. `max` is SIZE_MAX if there is no limit.
HeapUsage metaspace_usage(void);

// Whether -XX:MaxMetaspaceSize was given, and counts this class.
bool metaspace_has_limit(const Class *class);

// Precedes translating one of the class's methods. At the limit it collects, and at worst throws.
bool metaspace_make_room_for_code(Thread *thread, const Class *class);
