// What a collector's plan fills in. gc.c picks one at start-up and passes the VM's calls on to it.
#pragma once

#include "gc/gc.h"
#include "gc/monitoring.h"
#include "gc/parts/events.h"

typedef enum { COLLECT_YOUNG, COLLECT_FULL } CollectionScope;

struct Collector {
    const char *name;
    bool marks_cards; // Whether its write barrier is the card mark.

    // Its pools and its kinds of collection, for the management beans.
    const HeapDescription *description;

    // Lays out the heap, which is reserved at `base` with the options' max_heap_size.
    void (*initialize)(GcOptions *options, char *base);

    // As gc_allocate, for a request that the mutator's TLAB could not meet.
    Object *(*allocate)(Mutator *mutator, size_t size);

    void (*collect)(Mutator *mutator, GcCause cause, CollectionScope scope);
    HeapSnapshot (*snapshot)(void);

    // Checks the heap's invariants, in a pause. A collector that never pauses has none.
    void (*verify)(void);
};

// The collector in use and its final options. Both are constant after gc_initialize.
extern const Collector *gc_collector;
extern GcOptions gc_options;

extern const Collector serial_collector, epsilon_collector;
