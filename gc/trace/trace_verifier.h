// The verifier for a heap whose dead objects cannot be read: their references are never brought up to date. It traces
// from the roots with no barrier, changes nothing, and ends the process at the first fault, naming it:
//
//   - Every root and every slot that it meets is null or leads to a sound object in a region that is in use.
//   - After a marking, no object that is strongly reachable is white.
#pragma once

#include "gc/heap/regions.h"
#include "gc/trace/marker.h"

typedef struct {
    // Where the object that a slot or a Root refers to is now.
    Object *(*resolve)(bool narrow, const HeapSlot *slot);
    // Returns what else is wrong with a slot that is not null, or NULL. May be NULL itself.
    const char *(*slot_fault)(const HeapSlot *slot, const Object *target);
    const Marker *marker; // Its marks are checked if it has just ended.
} TracedHeap;

// In a pause.
void trace_verifier_check(const TracedHeap *heap);
