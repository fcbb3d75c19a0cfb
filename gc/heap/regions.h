// A heap of regions of one size, each of which is free or has one role at a time.
//
//     | old | eden | free | humongous | continued | survivor | old | eden | ...
//
// A collector of contiguous spaces must collect a space as a whole. With regions it can pick just those that are worth
// the work, and a generation need be no more than a set of regions.
//
// Nothing here takes a lock. That is the plan's business.
#pragma once

#include "gc/heap/bitmap.h"
#include "gc/heap/sizing.h"
#include "gc/heap/space.h"

typedef enum {
    REGION_FREE,
    REGION_REGULAR, // Small objects, for a plan that has no use for the next three.
    REGION_EDEN,
    REGION_SURVIVOR,
    REGION_OLD,
    REGION_HUMONGOUS, // One object of over half a region starts here.
    REGION_CONTINUED, // It goes on here.
    REGION_KIND_COUNT,
} RegionKind;

typedef struct {
    Space space;
    RegionKind kind;
    size_t live; // In bytes, from a marking.
    size_t index;
    struct Regions *table;
} Region;

typedef struct Regions {
    char *base;
    size_t region_size;
    unsigned shift;
    Region *all;
    size_t max_count;      // How many may be in use at once.
    size_t reserved_count; // How many there are. With some to spare, a long run of free ones is easier to find.
    size_t touched;        // Only the regions below this have ever been used.
    size_t lowest_free;    // No region below it is free.
    size_t capacity;       // How many the heap has grown to.
    size_t counts[REGION_KIND_COUNT];
    Bitmap bitmap;
    Bitmap taken; // A bit for each region that is not free.
    Frontier frontier;
    void (*kind_changed)(Region *region); // Lets the plan reset what it keeps about a region.
} Regions;

#define FOR_EACH_REGION(region, regions) \
    for (Region *region = (regions)->all; region < (regions)->all + LOAD_ACQUIRE(&(regions)->touched); region++)

// The heap may use more addresses than -Xmx. Its sizes are multiples of `region_size`, a power of two.
void regions_initialize(Regions *regions, const GcOptions *options, size_t region_size, void (*kind_changed)(Region *));

static inline size_t region_index_of(const Regions *regions, const void *address) {
    return (size_t)((const char *)address - regions->base) >> regions->shift;
}

static inline Region *region_of(const Regions *regions, const void *address) {
    assert(range_contains(gc_heap, address));
    return &regions->all[region_index_of(regions, address)];
}

static inline Range region_objects(const Region *region) { return space_objects(&region->space); }

static inline Range regions_touched(const Regions *regions) {
    return (Range){regions->base, regions->base + (regions->touched << regions->shift)};
}

static inline bool regions_is_humongous(const Regions *regions, size_t size) { return size > regions->region_size / 2; }
static inline size_t regions_needed(const Regions *regions, size_t size) {
    return align_up(size, regions->region_size) >> regions->shift;
}
static inline size_t regions_count(const Regions *regions, RegionKind kind) {
    return LOAD_RELAXED(&regions->counts[kind]);
}
static inline size_t regions_in_use(const Regions *regions) {
    return regions->max_count - regions_count(regions, REGION_FREE);
}

void region_set_kind(Region *region, RegionKind kind);

// The objects of a region; for the first region of a humongous object, the whole object.
Range region_contents(const Region *region);

// Both take the lowest free regions, and return NULL if there are none. The second returns the first of a humongous
// object's, whose memory has yet to be zeroed.
Region *regions_take(Regions *regions, RegionKind kind);
Region *regions_take_humongous(Regions *regions, size_t size);

// The part of such an object, from its start, that has been used before.
Range regions_to_zero(const Region *first);

// Gets the pages for this many regions more than are in use, which the next pause will probably take.
void regions_prepare(Regions *regions, size_t count);

// Gives these regions to a humongous object.
void regions_assign_humongous(Region *first, size_t size);

// Frees a region, with those that continue it.
void region_free(Region *region);

void region_clear_marks(const Region *region);

// Raises the capacity to at least this many regions, or as far as -Xmx allows.
void regions_grow(Regions *regions, size_t count);

static inline Shrinkage regions_shrinkage(const Regions *regions) {
    return sizing_shrink(regions_in_use(regions) << regions->shift);
}

// Lowers the capacity, and gives the pages of free ones back. `lock`, if not NULL, is the one that guards the taking
// of regions. It is held for a few regions at a time.
void regions_shrink(Regions *regions, Shrinkage shrinkage, pthread_mutex_t *lock);

typedef VECTOR(Region *) RegionList;

// Garbage first: the less of a region is live, the more memory its evacuation frees, and the less that costs.
void regions_sort_by_live(RegionList *list);
