// Mostly concurrent mark-sweep of one space with free lists (Boehm, Demers and Shenker, 1991; Printezis and Detlefs,
// 2000). A cycle is:
//
//   1. Initial mark, a pause: grey the roots.
//   2. Concurrent mark: trace from them while the program runs.
//   3. Remark, a pause: trace what the program has hidden meanwhile.
//   4. Concurrent sweep: put the unmarked memory on the free lists.
//   5. Concurrent reset: clear the marks.
//
// The program can hide a white object by storing it into a black one. That store dirties a card, so the remark reads
// the roots and the dirty cards again. This is called incremental update.
#pragma once

#include "gc/heap/free_lists.h"
#include "gc/schedule/concurrent.h"
#include "gc/trace/marker.h"

typedef struct {
    FreeLists *lists;
    Marker *marker;
    // Memory outside the space whose objects are roots: a young generation. It may be NULL.
    void (*add_young_roots)(Marker *marker);
    // In the remark's stop of the world, ahead of it. It may be NULL, and may abort the cycle.
    void (*before_remark)(void);
    void (*after_sweep)(unsigned id);
} MostlyConcurrentPlan;

void mostly_concurrent_initialize(MostlyConcurrentPlan plan);

// The rest is for a stopped world.

// Runs the initial mark, and starts the concurrent thread.
void mostly_concurrent_start(void);

bool mostly_concurrent_is_marking(void);

// A young collection cleans cards that the remark will need. It calls this first, which copies them.
void mostly_concurrent_save_cards(void);

// Gives up any cycle that is under way, and clears its marks. A marking of the whole heap must follow in the same
// pause.
void mostly_concurrent_abort(const char *reason);
