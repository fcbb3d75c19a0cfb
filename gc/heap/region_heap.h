// A heap of regions that the program and the collector use at the same time.
//
// A pause must not grow with the heap, so it cannot visit the regions to note what a marking covers. Instead time is
// counted in epochs, and each region is stamped with the epoch in which it was taken. A pause starts a new epoch and
// closes the regions that are being filled. So a marking covers just the regions of earlier epochs, and what is
// allocated meanwhile is live without a mark.
#pragma once

#include "gc/heap/ages.h"
#include "gc/heap/regions.h"

#define STAMP_OLD ((uint64_t)1 << 63) // Is added to the stamps of the old generation.
#define STAMP_NONE 0                  // For a region that no marking covers.
#define FIRST_EPOCH 1

// An age for regions, past those that objects can have.
enum { AGE_OLD = AGE_COUNT };

enum { SPARE_REGIONS = 1 };

// The order of the spaces in a snapshot.
enum { SPACE_YOUNG, SPACE_OLD };

typedef struct {
    Regions regions;
    uint64_t *stamps; // By region, as are the ages.
    uint8_t *ages;
    uint64_t epoch;
    size_t reserve; // How many free regions the program must leave for the collector's copies.
    size_t spare;   // And how many more, for handling an OutOfMemoryError. The allocator's lock guards it.

    pthread_mutex_t lock; // Guards the taking and freeing of regions, and is never held across a safepoint.
    Region *filling;      // The region that TLABs come from, or NULL.
    VECTOR(Range) gaps;   // Dead memory in regions that a marking has covered, to be used before the next one starts.
    size_t in_gaps, taken_from_gaps;
    size_t tlab_size, old_count, unfinished_count, taken_count;
} RegionHeap;

// It starts zeroed.
void region_heap_initialize(RegionHeap *heap, const GcOptions *options);

static inline bool region_heap_is_old(const RegionHeap *heap, const void *address) {
    return LOAD_RELAXED(&heap->stamps[region_index_of(&heap->regions, address)]) & STAMP_OLD;
}

HeapSnapshot region_heap_snapshot(const RegionHeap *heap);

// ---- For the program ----

// Allocates from the region that is being filled, without a lock. Returns NULL if that is not enough.
Object *region_heap_bump(RegionHeap *heap, Mutator *mutator, size_t size);

// Allocates from a gap or from new regions, and returns NULL if there are none. A humongous object then needs the next
// function.
Object *region_heap_take(RegionHeap *heap, Mutator *mutator, size_t size);

// Zeroes it, which may take long and so is a safepoint. Until then its regions belong to no epoch.
void region_heap_finish_humongous(RegionHeap *heap, Mutator *mutator, Object *object);

// ---- For the collector ----

// Returns the new epoch, and forgets the gaps. It holds for a thread once that has given up its TLAB. The plan closes
// its own copy targets.
uint64_t region_heap_next_epoch(RegionHeap *heap);

// Waits until no humongous object is unfinished. A full compaction could not tell what to do with one.
void region_heap_await_humongous(const RegionHeap *heap);

// Where the copies of one age go. Setting `region` to NULL closes it.
typedef struct {
    Region *region;
    unsigned age;
} CopyTarget;

// Any thread may call these. The first returns NULL if the heap is full.
char *region_heap_allocate_copy(RegionHeap *heap, CopyTarget *target, size_t size);
void region_heap_set_age(RegionHeap *heap, Region *region, unsigned age);
void region_heap_set_reserve(RegionHeap *heap, size_t count);
// For a region that stays though it is sparse, and still has its marks: lets the program fill its larger gaps.
void region_heap_recycle(RegionHeap *heap, const Region *region);

void region_heap_free(RegionHeap *heap, Region *region);
