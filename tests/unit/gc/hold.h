// Holds a collection of ZGC, Shenandoah or Pauseless between two of its steps, so that a test can act at that very
// point.
#pragma once

#include "gc/collector.h"
#include "tests/unit/gc/mock_host.h"

// The configuration of the n-th collector that moves objects concurrently. Freed memory is poisoned.
GcOptions moving_options(int n, size_t heap_size);

// As mock_start.
void hold_start(GcOptions options);

// Starts a collection from another thread. It is held at the start or the end of a concurrent phase: at the given one
// of those points, counted from 0, or at the start of the phase with the name. Returns false if it has ended before.
bool hold_at_point(CollectionScope scope, int point);
void hold_at_phase(CollectionScope scope, const char *name);

static inline const char *name_for(const char *z, const char *shenandoah, const char *pauseless) {
    return gc_barriers.set & BARRIER_STORE_COLOUR ? z : gc_barriers.set & BARRIER_COLOURED ? pauseless : shenandoah;
}

// Lets it go on, and waits for its end.
void hold_finish(void);

// Waits a moment, at a safepoint.
void hold_yield(void);
