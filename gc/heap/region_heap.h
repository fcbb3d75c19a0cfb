// A heap of regions that the program and the collector use at the same time.
//
// A pause must not grow with the heap, so it cannot visit the regions to note what a marking covers. Instead time is
// counted in epochs, and each region is stamped with the epoch in which it was taken. A pause starts a new epoch and
// closes the regions that are being filled. So a marking covers just the regions of earlier epochs, and what is
// allocated meanwhile is live without a mark.
#pragma once

#include "gc/events.h"
#include "gc/heap/regions.h"
#include "gc/trace/marker.h"

#define STAMP_OLD ((uint64_t)1 << 63) // Is added to the stamps of the old generation.
#define STAMP_NONE 0                  // For a region that no marking covers.
#define FIRST_EPOCH 1

// An age for regions, past those that objects can have.
enum { AGE_OLD = AGE_COUNT };

enum { SPARE_REGIONS = 1 };

// The order of the spaces in a snapshot.
enum { SPACE_YOUNG, SPACE_OLD };

typedef struct {
    uint64_t *stamps;
    uint8_t *ages;
    uint64_t epoch;
    size_t reserve; // How many free regions the program must leave for the collector's copies.
    size_t spare;   // And how many more, for handling an OutOfMemoryError. The director's lock guards it.
} RegionHeap;

extern RegionHeap region_heap;

// `reserved` may be larger than -Xmx.
void region_heap_initialize(const GcOptions *options, Range reserved);

static inline bool region_heap_is_old(const void *address) {
    return LOAD_RELAXED(&region_heap.stamps[region_index_of(address)]) & STAMP_OLD;
}

HeapSnapshot region_heap_snapshot(void);

// How many regions the program has taken so far.
size_t region_heap_taken(void);

// ---- For the program ----

// Allocates from the region that is being filled, without a lock. Returns NULL if that is not enough.
Object *region_heap_bump(Mutator *mutator, size_t size);

// Allocates from new regions, and returns NULL if there are none. A humongous object then needs the next function.
Object *region_heap_take(Mutator *mutator, size_t size);

// Zeroes it, which may take long and so is a safepoint. Until then its regions belong to no epoch.
void region_heap_finish_humongous(Mutator *mutator, Object *object);

// ---- For the collector ----

// In a pause. Returns the new epoch. The plan closes its own copy targets.
uint64_t region_heap_next_epoch(void);

// Waits until no humongous object is unfinished. A full compaction could not tell what to do with one.
void region_heap_await_humongous(void);

// Where the copies of one age go. Setting `region` to NULL closes it.
typedef struct {
    Region *region;
    unsigned age;
} CopyTarget;

// Any thread may call these. The first returns NULL if the heap is full.
char *region_heap_allocate_copy(CopyTarget *target, size_t size);
void region_heap_set_age(Region *region, unsigned age);
void region_heap_set_reserve(size_t count);
void region_heap_free(Region *region);

// A region at which objects start, and which the marker covers.
static inline bool region_is_covered(const Region *region, const Marker *marker) {
    return marker_stamps_cover(&marker->dates, region_index(region) << regions.shift) &&
           region->kind != REGION_CONTINUED;
}

#define FOR_EACH_MARKED(object, range)                                                                 \
    for (char *object = bitmap_find(&regions.bitmap, true, (range).start, (range).end), *object##_end; \
         object < (range).end && (object##_end = object + object_size((Object *)object));              \
         object = bitmap_find(&regions.bitmap, true, object##_end, (range).end))

static inline void region_clear_marks(const Region *region) {
    Range contents = region_contents(region);
    bitmap_clear(&regions.bitmap, contents.start, contents.end);
}

typedef VECTOR(Region *) RegionList;

// Sets `live` in each region that the marker covers. Lists those that hold some small objects, which fill at most
// `percent` of the region, the emptiest first.
void region_heap_find_sparse(const Marker *marker, unsigned percent, RegionList *sparse);
