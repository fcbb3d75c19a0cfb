// What a collector gives the rest of gc/. A collector is a *plan*: it owns a few of the shared parts (spaces, a marker,
// an evacuator, ...), calls them in the order that makes its algorithm, and fills in the table below. gc.c picks one
// plan of gc/collector_list.h at start-up, and passes the VM's calls on to it.
#pragma once

#include <pthread.h>

#include "gc/barriers.h"
#include "gc/events.h"
#include "gc/gc.h"
#include "gc/layout.h"
#include "gc/monitoring.h"
#include "support/lock.h"

typedef enum {
    COLLECT_YOUNG,
    COLLECT_FULL,
    COLLECT_CONCURRENT, // A step towards the next concurrent cycle. Only a collector that has such cycles is asked.
} CollectionScope;

// Each collection that fails to make room is followed by one that tries harder.
typedef enum { EFFORT_USUAL, EFFORT_THOROUGH, EFFORT_LAST_RESORT } Effort;

// Why a collection runs.
typedef struct {
    GcCause cause;
    CollectionScope scope;
    Effort effort;
    size_t size; // Of the object that a stopped world is to make room for, or 0.
} Request;

// Java promises that every soft reference is cleared before an OutOfMemoryError.
static inline bool request_clears_all_soft(Request request) {
    return request.effort == EFFORT_LAST_RESORT || request.cause == GC_CAUSE_METADATA_CLEAR_SOFT;
}

// The tries that gc/schedule/slow_path.h makes to allocate one object, in their order.
typedef enum {
    ATTEMPT_UNLOCKED,    // Many threads may be making this one at once.
    ATTEMPT_LOCKED,      // With the heap's lock.
    ATTEMPT_AFTER_YOUNG, // From here on the world is stopped.
    ATTEMPT_AFTER_FULL,  // Collecting has done all that it can, so the heap should grow if it must.
} Attempt;

struct Collector {
    const char *name;                // In its flag.
    const char *title;               // In the log, if that is not the name.
    const char *const *tuning_flags; // The TUNING_FLAGS that it heeds, or NULL.

    // It moves no pinned array. If this is false, each collection first waits until none is pinned.
    bool respects_pins;
    bool never_moves;          // And so respects them too.
    bool scans_recent_roots;   // It uses ROOTS_RECENT, as the evacuator does.
    bool shrinks_after_cycles; // It stops the world for a full collection, but needs none to give memory back.
    bool races_with_program;   // What it does depends on which of the two is faster, even with -XX:+Repeatable.

    const HeapDescription *description; // Its pools and its kinds of collection, for the management beans.
    EventListener *log;                 // Writes the log's lines that only this collector has. May be NULL.

    // Two of its parts, which others need to find. Each is NULL if it has no such part.
    struct Driver *driver;
    const struct Regions *regions;

    // How much address space it needs, if that is not just max_heap_size. It may adjust the heap's sizes.
    size_t (*reservation)(GcOptions *options);

    // Lays out the heap, whose addresses are gc_heap, and returns the barriers that the program must run with. Their
    // parameters and slow paths go into gc_barriers.
    BarrierSet (*initialize)(GcOptions *options);

    // As gc_allocate, for a request that the mutator's TLAB could not meet. The parts that hand out memory see to the
    // zeroing.
    Object *(*allocate)(Mutator *mutator, size_t size);

    void (*collect)(Mutator *mutator, GcCause cause, CollectionScope scope);

    // A plan that collects with the world stopped leaves those two to STOPS_THE_WORLD of gc/schedule/slow_path.h, and
    // gives these instead.
    struct {
        Object *(*allocate)(Mutator *mutator, size_t size, Attempt attempt); // Returns NULL if there is no room.
        bool (*collect_young)(Request request); // May be NULL. Returns false if a full collection has to follow.
        void (*collect_full)(Request request);
        const bool *spared_soft; // Whether the last full collection has kept a soft referent that it could have freed.
    } slow_path;

    HeapSnapshot (*snapshot)(void);

    // May be NULL. Improves on what gc/report/layout.c can tell of a space or a region by itself.
    void (*label_part)(HeapPart *part);

    // Checks the heap's invariants, in a pause. A collector that never pauses has none.
    void (*verify)(void);
};

#define TUNING_FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool gc_flag_was_given(const GcOptions *options, const char *name);

// The addresses from `start` up to, but not including, `end`.
typedef struct {
    char *start, *end;
} Range;

static inline size_t range_size(Range range) { return (size_t)(range.end - range.start); }
static inline bool range_contains(Range range, const void *address) {
    return (const char *)address >= range.start && (const char *)address < range.end;
}

// For qsort: orders records whose first member is an address.
static inline int compare_addresses(const void *a, const void *b) {
    return (*(const uintptr_t *)a > *(const uintptr_t *)b) - (*(const uintptr_t *)a < *(const uintptr_t *)b);
}

// The collector in use, its final options, and the addresses that it has. All are constant after gc_initialize.
extern const Collector *gc_collector;
extern GcOptions gc_options;
extern Range gc_heap;

#define COLLECTOR(name) extern const Collector name##_collector;
#include "gc/collector_list.h"
#undef COLLECTOR

// Whether a concurrent cycle is under way, which may leave the heap half swept or half moved even in a stopped world.
bool gc_cycle_is_running(void);

// For assertions: whether the collector has stopped the world.
bool gc_is_paused(void);
