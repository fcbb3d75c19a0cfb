// What G1 adds to a heap of regions: cards, and what marking cycles and remembered sets keep for each region.
#pragma once

#include "gc/heap/regions.h"
#include "gc/trace/evacuator.h"
#include "gc/trace/marker.h"

// The order of the spaces in a snapshot. The old one includes the humongous one.
enum { G1_EDEN, G1_SURVIVOR, G1_OLD, G1_HUMONGOUS };

enum { NO_GROUP = -1, MOST_HUMONGOUS_CARDS = 16 };

// It is reset whenever the region changes its role.
typedef struct {
    // From a marking cycle.
    Range unscrubbed; // Its dead objects are not yet fillers.
    char *rebuild_end;

    // See remembered_sets.h.
    int group;
    bool referenced;
    unsigned card_count;
    char *cards[MOST_HUMONGOUS_CARDS];
} G1Region;

typedef struct {
    Regions regions;
    G1Region *states; // By region.
    Areas areas;
    char **mark_tops; // For each region, its top at the start of marking (TAMS). Objects above that count as live.
} G1Heap;

// The plan's heap, which all of G1's files work on.
extern G1Heap g1_heap;
static Regions *const regions = &g1_heap.regions;

// Chooses the region size, rounds the heap's sizes to it, and returns the largest.
size_t g1_heap_choose_size(GcOptions *options);
void g1_heap_initialize(const GcOptions *options);

static inline G1Region *g1_region(const Region *region) { return &g1_heap.states[region->index]; }
static inline char **region_mark_top(const Region *region) { return &g1_heap.mark_tops[region->index]; }
static inline bool region_is_young(const Region *region) {
    return region->kind == REGION_EDEN || region->kind == REGION_SURVIVOR;
}

static inline Unswept region_unswept(const Region *region) {
    return (Unswept){&regions->bitmap, g1_region(region)->unscrubbed.start, g1_region(region)->unscrubbed.end};
}

// Old, humongous and continued.
static inline size_t regions_not_young(void) {
    return regions_in_use(regions) - regions->counts[REGION_EDEN] - regions->counts[REGION_SURVIVOR];
}

// In a pause, on all workers. The task reads about as much as the region's marks.
void g1_for_each_region(ItemTask *task, void *context);

void region_set_flags(const Region *region, uint8_t flags);

// Frees a region, with those that continue it, and cleans their cards.
void g1_heap_free(Region *region);

HeapSnapshot g1_heap_snapshot(void);
