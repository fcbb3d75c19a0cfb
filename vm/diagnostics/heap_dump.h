// Heap dumps in HPROF, the format that HotSpot writes and that VisualVM, Eclipse MAT and gari-lab read.
#pragma once

#include "vm/types.h"

// Stops the world and writes a new file that only its owner can read. Returns NULL on success, else the reason, which
// the caller frees.
char *heap_dump_write(Thread *thread, const char *path, bool live_only);

// The same, for a caller that has stopped the world.
char *heap_dump_write_stopped(const char *path, bool live_only);
