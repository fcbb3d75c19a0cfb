// Emptying the collection set while the program runs, and then updating the references to it.
//
// Whoever needs an object first copies it, the collector or the load-reference barrier, and the copy whose address gets
// into the old header is the one that counts. The program never holds an old copy, so no write to one can be lost.
// An object for which there is no room fails evacuation: it stays where it is for this cycle, and so does its region.
#pragma once

#include "gc/trace/snapshot_marking.h"

// The plan's heap and marker.
extern RegionHeap shenandoah_heap;
extern Marker shenandoah_marker;

void evacuation_initialize(void);

// Near the end of a marking: chooses the regions with the most garbage, as many as there is room to copy.
void evacuation_choose(void);

// In the pause that ends the marking: drops the regions with pinned arrays, and turns the barrier on if any are left.
void evacuation_start(void);

// Frees the regions in which nothing is marked.
void evacuation_free_empty(void);

// Copies what the program has not, on this many workers. It gives up at the first failure, unless it
// `persists`.
void evacuation_run(unsigned worker_count, bool persists);
bool evacuation_has_failed(void);

// In a pause: from now on nothing is copied, and the regions that need updating are known.
void evacuation_start_updating(void);
void evacuation_update(unsigned worker_count);

// In a pause: turns the barrier off.
void evacuation_stop(void);

// Frees the collection set, and clears the marks.
void evacuation_clean_up(void);

// Where the object that a slot refers to is now. It copies nothing.
Object *evacuation_resolve(bool narrow, const HeapSlot *slot);
