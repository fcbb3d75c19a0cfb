// The director is the thread of a collector that does its work beside the program. It decides when to collect, and how
// hard to try.
//
// A cycle frees memory only at its end, so it has to start while there is still room for what the program will allocate
// meanwhile. If the program outruns it all the same, the threads that find no memory stall. They stand in one queue and
// only the first may take a region, so none is overtaken. Each collection that does not help that one is followed by a
// more thorough one, and after the last resort it gets an OutOfMemoryError.
#pragma once

#include "gc/collector.h"
#include "gc/heap/regions.h"

typedef enum { EFFORT_USUAL, EFFORT_THOROUGH, EFFORT_LAST_RESORT } Effort;

typedef struct {
    GcCause cause;
    CollectionScope scope; // COLLECT_CONCURRENT leaves the choice to the plan.
    Effort effort;         // Above the usual only for a stall.
} Request;

static inline bool request_clears_all_soft(Request request) {
    return request.effort == EFFORT_LAST_RESORT || request.cause == GC_CAUSE_METADATA_CLEAR_SOFT;
}

// Chooses ConcGCThreads if the user did not. The director will call `collect`, on its own thread.
void director_initialize(GcOptions *options, void (*collect)(Request request));

// As Collector.allocate and Collector.collect. The second waits for a collection that starts after the call.
Object *director_allocate(Mutator *mutator, size_t size);
void director_collect(Mutator *mutator, GcCause cause, CollectionScope scope);

// ---- For the plan ----

// They bracket the work that has to be done before the program gets new memory. The director learns its duration.
void director_cycle_begins(void);
void director_cycle_ends(void);

// Frees a region, and lets a stalled thread try again.
void director_free(Region *region);

// For a plan that can run a usual collection in the middle of a long one. Returns whether one is needed now.
bool director_wants_usual(Request *request);
