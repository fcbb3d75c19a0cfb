// The spaces or regions in a recording, and where their holes lie. The caller has the recorder's lock.
#pragma once

#include "support/base.h"

// Records those that have changed. `is_walkable` says that the world is stopped and that no memory waits for a sweep.
void heap_map_record(bool is_walkable);
