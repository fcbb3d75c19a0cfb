// Mostly concurrent mark-sweep of one space with free lists (Boehm, Demers and Shenker, 1991; Printezis and Detlefs,
// 2000). These are the steps of its cycle, which CMS and concurrent mark-sweep each list.
//
// The marker traces while the program changes the graph. The program can then hide a live object: it stores a reference
// to a white object into a black one, which the marker will not read again, and drops every other path to it. That
// store dirties a card. So a last pause, the remark, reads the roots and the dirty cards again, and finds all that was
// hidden. This is called incremental update, and "mostly" concurrent because that pause can be long.
//
// The invariant, while marking: a black object's slot that refers to a white object lies on a dirty or a saved card.
#pragma once

#include "gc/heap/free_lists.h"
#include "gc/schedule/cycle.h"
#include "gc/schedule/pacer.h"
#include "gc/trace/marker.h"

typedef struct {
    Driver driver;
    FreeLists *lists;
    Marker *marker;
    void (*add_young_roots)(void); // May be NULL. Gives the marker the root ranges that lie outside the space.

    Pacer pacer; // The plan tells it what is used up.
    bool is_marking;
    uint8_t *saved_cards; // The "mod-union table": each card of the space that was dirty since the initial mark.
    Range marked;         // Where the bitmap may have marks.
} MostlyConcurrent;

// It starts zeroed.
void mostly_concurrent_initialize(MostlyConcurrent *state, FreeLists *lists, Marker *marker, CycleStep *run_cycle);

// ---- The steps, in their order ----

// In a stopped world: greys the roots in a pause of its own, and has the driver go on from there.
void mostly_concurrent_initial_mark(MostlyConcurrent *state);

void mostly_concurrent_mark(Cycle *cycle);
void mostly_concurrent_remark(Cycle *cycle); // For cycle_stop_world.
void mostly_concurrent_sweep(Cycle *cycle);
void mostly_concurrent_reset(Cycle *cycle);

// ---- For other pauses during a cycle ----

// A young collection cleans cards that the remark will need. It calls this first, which copies them.
void mostly_concurrent_save_cards(MostlyConcurrent *state);

// Ahead of a full collection: gives up any cycle that is under way, and clears its marks. If the cycle was too slow,
// that is a "concurrent mode failure".
void mostly_concurrent_abort(MostlyConcurrent *state, bool was_too_slow);
