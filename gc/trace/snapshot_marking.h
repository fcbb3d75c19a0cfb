// The marking of ZGC and Shenandoah, whose pauses do no work that grows with the heap, the live objects or the stacks.
// It works from a snapshot, as G1's does (gc/trace/satb.h), but moves all that G1 does in its pauses out of them:
//
//   - The first pause only turns the barrier on and starts an epoch. Each thread's roots are logged before it runs
//     again. The other roots, whose stores the barrier guards too, are read beside the program.
//   - The last pause only finds that nothing is grey.
//   - References are processed and classes unloaded after it, beside the program again.
//
// That last point has a price. For a while a weak slot may hold an object that is dead but not yet cleared: the slot is
// *unsettled*. The program must not get that object, so a barrier reads it as null. The slots of phantom references and
// weak roots keep an object that a finalizer brings back, so reading one may have to wait until that is decided.
#pragma once

#include "gc/heap/region_heap.h"
#include "gc/schedule/pause.h"
#include "gc/trace/satb.h"

// What such a marking needs, besides a store barrier that feeds the SATB log.
#define SNAPSHOT_MARKING_BARRIERS (BARRIER_WEAK_UNSETTLED | BARRIER_WEAK_SNAPSHOT | BARRIER_ROOTS)

void snapshot_marking_initialize(Marker *marker, RegionHeap *heap, SatbLog *log, unsigned worker_count);

// The marking covers the stamps in [first, after). The plan has yet to log the roots.
void snapshot_marking_begin(Marker *marker, uint64_t first, uint64_t after, bool clear_all_soft);

// Marks from the log. Returns true when the log is empty, and false once the clock has passed `deadline`.
// `other` is a second marking that is under way, or NULL.
bool snapshot_marking_run(Marker *marker, Marker *other, int64_t deadline);

// In a pause: ends the marking, unless more is left than a moment's work. `is_logged` then stays set.
void snapshot_marking_try_end(Marker *marker, const Pause *pause);

// The same with a round of handshakes in place of the pause, for a plan whose weak slots count as unsettled all through
// the marking. After one more round, the plan calls satb_stop.
bool snapshot_marking_try_end_unpaused(Marker *marker, void (*run_round)(void));

// In a pause just after the end: checks the marks, if the user has asked for that.
void snapshot_marking_verify(Marker *marker, const Pause *pause);

// After a marking that has discovered references, in this order.
void snapshot_marking_process_references(Marker *marker);
void snapshot_marking_unload_classes(Marker *marker);

// The slow path of a weak load until then. The plan's Barriers.weak.load calls it.
Object *snapshot_marking_load_weak(Marker *marker, BarrierSet set, HeapSlot *slot);

// A region at which objects start, and which the marking covers.
static inline bool region_is_covered(const Region *region, const Marker *marker) {
    return marker_stamps_cover(&marker->stamps, region->index << region->table->shift) &&
           region->kind != REGION_CONTINUED;
}

// Sets `live` in each region that the marking covers. Lists those that hold some small objects, which fill at most
// `percent` of the region, the emptiest first.
void snapshot_marking_find_sparse(const Marker *marker, Regions *regions, unsigned percent, RegionList *sparse);
