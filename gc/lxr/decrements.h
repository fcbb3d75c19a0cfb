// The second half of reference counting: to uncount the references that the program has overwritten, and to free the
// objects that have none left. Those are unreachable, so this can be done *lazily*, beside the program. One thread at a
// time does it, and it ends before the next pause counts anything.
//
// The overwritten values are also just what a snapshot marking needs (gc/trace/satb.h), so one barrier serves both.
// While a trace is under way, whatever is uncounted is shaded. That includes the slots of an object that dies.
#pragma once

#include "gc/heap/regions.h"
#include "gc/lxr/increments.h"
#include "gc/trace/marker.h"

typedef struct {
    ChangeBuffers changes; // Their former values are to be uncounted,
    Objects objects;       // and so are these.
    Marker *marker;
    bool shades; // They were overwritten during the trace that is under way.

    Objects postponed;  // Until that trace has ended.
    RegionList touched; // The blocks in which objects have died.
    size_t since_reclaim, freed_objects;
} Decrements;

static inline bool decrements_are_pending(const Decrements *decrements) {
    return decrements->changes.count + decrements->objects.count + decrements->touched.count > 0;
}

// Does about this many, or the rest.
void decrements_run(Decrements *decrements, size_t budget);

// Calls a function with the place of each object that is still to be uncounted.
void decrements_visit(Decrements *decrements, void (*visit)(Object **entry, void *context), void *context);

// In the pause that ends a trace.
void decrements_end_trace(Decrements *decrements);

// Ahead of a recount.
void decrements_discard(Decrements *decrements);
