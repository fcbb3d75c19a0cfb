// What a collector's plan fills in. gc.c picks one of gc/collector_list.h at start-up, and passes the VM's calls on.
#pragma once

#include "gc/barriers.h"
#include "gc/events.h"
#include "gc/gc.h"
#include "gc/layout.h"
#include "gc/monitoring.h"

typedef enum {
    COLLECT_YOUNG,
    COLLECT_FULL,
    COLLECT_CONCURRENT, // A step towards the next concurrent cycle. Only a collector that has such cycles is asked.
} CollectionScope;

struct Collector {
    const char *name;         // In its flag.
    const char *title;        // In the log.
    const char *tuning_flags; // Those that it heeds, each between spaces. NULL if it heeds none.

    // It moves no pinned array. If this is false, each collection first waits until none is pinned.
    bool respects_pins;
    bool never_moves; // And so respects them too.

    // Its pools and its kinds of collection, for the management beans.
    const HeapDescription *description;

    // How much address space it needs, if that is not just max_heap_size. It may adjust the heap's sizes.
    size_t (*reservation)(GcOptions *options);

    // Lays out the heap, which is reserved at `base`, and returns the barriers that the program must run with. Their
    // parameters and slow paths go into gc_barriers.
    BarrierSet (*initialize)(GcOptions *options, char *base);

    // As gc_allocate, for a request that the mutator's TLAB could not meet. The parts that hand out memory see to the
    // zeroing.
    Object *(*allocate)(Mutator *mutator, size_t size);

    void (*collect)(Mutator *mutator, GcCause cause, CollectionScope scope);
    HeapSnapshot (*snapshot)(void);

    // May be NULL. Improves on what gc/report/layout.c can tell of a space or a region by itself.
    void (*label_part)(HeapPart *part);

    // Checks the heap's invariants, in a pause. A collector that never pauses has none.
    void (*verify)(void);
};

// The collector in use, its final options, and the addresses that it has. All are constant after gc_initialize.
extern const Collector *gc_collector;
extern GcOptions gc_options;
extern Range gc_heap;

#define COLLECTOR(name) extern const Collector name##_collector;
#include "gc/collector_list.h"
#undef COLLECTOR

bool gc_flag_was_given(const GcOptions *options, const char *name);
