// A marking whose pauses do no work that grows with the heap, the live objects or the stacks.
//
// The first pause only turns the SATB barrier on and starts an epoch. Each thread's roots are logged before it runs
// again, and the other roots, whose stores the barrier guards too, are read beside the program. The last pause only
// finds that nothing is grey. References are settled and classes unloaded after it, beside the program again.
//
// During that time the program may read a weak slot whose object is dead but not yet cleared, and gets null. The slots
// of phantom references and weak roots keep an object that a finalizer brings back, so reading one may have to wait for
// the verdict.
#pragma once

#include "gc/trace/marker.h"

// What such a marking needs, besides a store barrier that feeds the SATB log.
#define SNAPSHOT_MARKING_BARRIERS (BARRIER_WEAK_UNSETTLED | BARRIER_WEAK_SNAPSHOT | BARRIER_ROOTS)

// Prepares a zeroed marker for the region heap.
void snapshot_marking_initialize(Marker *marker, unsigned worker_count);

// In a pause. The marking covers the stamps in [first, after). The plan has yet to log the roots.
void snapshot_marking_begin(Marker *marker, uint64_t first, uint64_t after, bool clear_all_soft);

// Marks from the log. Returns true when the log is empty, and false once the clock has passed `deadline`.
// `other` is a second marking that is under way, or NULL.
bool snapshot_marking_run(Marker *marker, Marker *other, int64_t deadline);

// In a pause: ends the marking, unless more is left than a moment's work.
bool snapshot_marking_try_end(Marker *marker);

// After a marking that has discovered references, in this order.
void snapshot_marking_settle_references(Marker *marker);
void snapshot_marking_unload_classes(Marker *marker);
