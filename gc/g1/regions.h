// G1's heap: regions of one size, each of which is free or has one role at a time.
//
//     | old | eden | free | humongous | continued | survivor | old | eden | ...
#pragma once

#include "gc/parts/evacuator.h"
#include "gc/parts/events.h"
#include "gc/parts/marker.h"

typedef enum {
    REGION_FREE,
    REGION_EDEN,
    REGION_SURVIVOR,
    REGION_OLD,
    REGION_HUMONGOUS, // One object of over half a region starts here.
    REGION_CONTINUED, // It goes on here.
    REGION_KIND_COUNT,
} RegionKind;

// The order of the spaces in a snapshot. The old one includes the humongous one.
enum { G1_EDEN, G1_SURVIVOR, G1_OLD, G1_HUMONGOUS };

enum { NO_GROUP = -1, MOST_HUMONGOUS_CARDS = 16 };

typedef struct {
    Space space;
    RegionKind kind;

    // From a marking cycle.
    size_t live;
    Range unscrubbed; // Its dead objects are not yet fillers.
    char *rebuild_end;

    // See remembered_sets.h.
    int group;
    bool referenced;
    unsigned card_count;
    char *cards[MOST_HUMONGOUS_CARDS];
} Region;

typedef struct {
    char *base;
    size_t region_size;
    unsigned shift;
    Region *all;
    size_t max_count;
    size_t touched;  // Only the regions below this have ever been used.
    size_t capacity; // How many the heap has grown to.
    size_t counts[REGION_KIND_COUNT];

    Areas areas;
    Bitmap bitmap;
    char **mark_tops; // For each region, its top at the start of marking (TAMS). Objects above that count as live.
} Regions;

extern Regions regions;

#define FOR_EACH_REGION(region) for (Region *region = regions.all; region < regions.all + regions.touched; region++)

// Chooses the region size, rounds the heap's sizes to it, and returns the largest.
size_t regions_choose_size(GcOptions *options);
void regions_initialize(const GcOptions *options, char *base);

static inline Region *region_of(const void *address) {
    return &regions.all[(size_t)((const char *)address - regions.base) >> regions.shift];
}

static inline char **region_mark_top(const Region *region) { return &regions.mark_tops[region - regions.all]; }
static inline Range region_objects(const Region *region) { return (Range){region->space.start, region->space.top}; }
static inline bool region_is_young(const Region *region) {
    return region->kind == REGION_EDEN || region->kind == REGION_SURVIVOR;
}

static inline Unswept region_unswept(const Region *region) {
    return (Unswept){&regions.bitmap, region->unscrubbed.start, region->unscrubbed.end};
}

static inline size_t regions_needed(size_t size) { return align_up(size, regions.region_size) >> regions.shift; }
static inline size_t regions_in_use(void) { return regions.max_count - regions.counts[REGION_FREE]; }

// Old, humongous and continued.
static inline size_t regions_not_young(void) {
    return regions_in_use() - regions.counts[REGION_EDEN] - regions.counts[REGION_SURVIVOR];
}

void region_set_kind(Region *region, RegionKind kind);
void region_set_flags(const Region *region, uint8_t flags);

// The objects of a region; for the first region of a humongous object, the whole object.
Range region_contents(const Region *region);

// Both take the lowest free regions, and return NULL if there are none. The second returns zeroed memory.
Region *regions_take(RegionKind kind);
Object *regions_take_humongous(size_t size);

// Gives these regions to a humongous object.
void regions_assign_humongous(Region *first, size_t size);

// Frees a region, with those that continue it.
void region_free(Region *region);

// Raises the capacity to at least this many regions, or as far as -Xmx allows.
void regions_grow(size_t count);

HeapSnapshot regions_snapshot(void);
