// -XX:RecordHeap: a listener that writes down the collector's events, with what has changed in the heap at each.
#pragma once

#include "gc/heap/watch.h"
#include "vm/types.h"

// Follows gc_initialize.
void recorder_start(void);

// An earlier recording in the file is replaced only now, so a mistyped main class does not cost it.
void recorder_note_program_found(void);
