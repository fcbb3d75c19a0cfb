#include "gc/g1/regions.h"

#include "gc/parts/memory.h"
#include "gc/parts/sizing.h"

#define SMALLEST_REGION MB
#define LARGEST_REGION (32 * MB)

enum { PREFERRED_REGION_COUNT = 2048 };

Regions regions;

static size_t lowest_free; // No region below it is free.

static size_t next_power_of_two(size_t size) { return (size_t)1 << (64 - __builtin_clzl(size - 1)); }

// NOLINTBEGIN(misc-redundant-expression): SMALLEST_REGION / MB happens to be 1.
size_t regions_choose_size(GcOptions *options) {
    size_t size = options->g1_heap_region_size;
    if (size && (size < SMALLEST_REGION || size > LARGEST_REGION))
        fail("-XX:G1HeapRegionSize is %zu bytes, and must be from %zum to %zum", size, SMALLEST_REGION / MB,
             LARGEST_REGION / MB);
    if (!size) size = MIN(MAX(options->max_heap_size / PREFERRED_REGION_COUNT, SMALLEST_REGION), LARGEST_REGION);
    size = options->g1_heap_region_size = next_power_of_two(size);
    if (options->max_heap_size < 2 * size)
        fail("-XX:G1HeapRegionSize is %zum, and must be from %zum to half of -Xmx, which is %zum", size / MB,
             SMALLEST_REGION / MB, options->max_heap_size / MB);
    options->initial_heap_size = align_up(options->initial_heap_size, size);
    return options->max_heap_size = align_up(options->max_heap_size, size);
}
// NOLINTEND(misc-redundant-expression)

void regions_initialize(const GcOptions *options, char *base) {
    size_t size = options->max_heap_size, region_size = options->g1_heap_region_size, count = size / region_size;
    regions = (Regions){
        .base = base,
        .region_size = region_size,
        .shift = (unsigned)__builtin_ctzl(region_size),
        .all = memory_reserve_table(count * sizeof(Region)),
        .max_count = count,
        .capacity = options->initial_heap_size / region_size,
        .counts = {[REGION_FREE] = count},
        .mark_tops = allocate_zeroed(count, sizeof(char *)),
    };
    memory_prefer_huge_pages(base, size);
    areas_initialize(&regions.areas, base, size, regions.shift);
    bitmap_initialize(&regions.bitmap, base, size);
    card_table_initialize(base, size);
}

// ---- Roles ----

void region_set_flags(const Region *region, uint8_t flags) { regions.areas.flags[region - regions.all] = flags; }

void region_set_kind(Region *region, RegionKind kind) {
    static const char *const names[] = {"a free region", "an eden region",     "a survivor region",
                                        "an old region", "a humongous region", "a humongous region"};
    regions.counts[region->kind]--;
    regions.counts[kind]++;
    region->kind = kind;
    region->space.name = names[kind];
    region->group = NO_GROUP;
    region->card_count = 0;
    region->unscrubbed = (Range){0};
    region->rebuild_end = *region_mark_top(region) = NULL;
    region_set_flags(region, region_is_young(region) ? AREA_YOUNG : kind == REGION_HUMONGOUS ? AREA_REMEMBERED : 0);
    if (kind == REGION_FREE) lowest_free = MIN(lowest_free, (size_t)(region - regions.all));
    regions_grow(regions_in_use());
}

Range region_contents(const Region *region) {
    const Region *last = region;
    while (region->kind == REGION_HUMONGOUS && last + 1 < regions.all + regions.touched &&
           last[1].kind == REGION_CONTINUED)
        last++;
    return (Range){region->space.start, last->space.top};
}

void regions_grow(size_t count) {
    STORE_RELAXED(&regions.capacity, MIN(MAX(regions.capacity, count), regions.max_count));
}

// ---- Taking and freeing ----

// The lowest run of free regions, or NULL. Records are set up when they are first used, so a small program pays little.
static Region *find_free(size_t count) {
    while (lowest_free < regions.touched && regions.all[lowest_free].kind != REGION_FREE) lowest_free++;
    size_t first = lowest_free;
    for (size_t i = first; i < MIN(first + count, regions.touched); i++)
        if (regions.all[i].kind != REGION_FREE) first = i + 1;
    if (first + count > regions.max_count) return NULL;
    while (regions.touched < first + count) {
        char *start = regions.base + (regions.touched << regions.shift), *end = start + regions.region_size;
        regions.all[regions.touched].space =
            (Space){.start = start, .top = start, .end = end, .limit = end, .fresh = start};
        STORE_RELEASE(&regions.touched, regions.touched + 1);
    }
    return &regions.all[first];
}

Region *regions_take(RegionKind kind) {
    Region *region = find_free(1);
    if (region) region_set_kind(region, kind);
    return region;
}

static size_t part_in(const Region *first, const Region *region, size_t size) {
    return MIN(size - (size_t)(region->space.start - first->space.start), regions.region_size);
}

void regions_assign_humongous(Region *first, size_t size) {
    for (Region *region = first; region < first + regions_needed(size); region++) {
        region_set_kind(region, region == first ? REGION_HUMONGOUS : REGION_CONTINUED);
        space_set_top(&region->space, region->space.start + part_in(first, region, size));
    }
}

Object *regions_take_humongous(size_t size) {
    Region *first = find_free(regions_needed(size));
    if (!first) return NULL;
    for (Region *region = first; region < first + regions_needed(size); region++)
        space_allocate(&region->space, part_in(first, region, size));
    regions_assign_humongous(first, size);
    card_table_record_object(first->space.start, size);
    return (Object *)first->space.start;
}

void region_free(Region *first) {
    Range contents = region_contents(first);
    card_table_set(contents.start, contents.end, CARD_CLEAN);
    Region *region = first;
    do {
        space_set_top(&region->space, region->space.start);
        region_set_kind(region, REGION_FREE);
    } while (region++->space.limit < contents.end);
}

// ---- Figures ----

// A humongous object is charged for the whole of its regions, since nothing else can use the rest.
HeapSnapshot regions_snapshot(void) {
    static const int space_of[] = {[REGION_EDEN] = G1_EDEN,
                                   [REGION_SURVIVOR] = G1_SURVIVOR,
                                   [REGION_OLD] = G1_OLD,
                                   [REGION_HUMONGOUS] = G1_HUMONGOUS,
                                   [REGION_CONTINUED] = G1_HUMONGOUS};
    HeapSnapshot heap = {.space_count = G1_HUMONGOUS + 1, .total.max = regions.max_count << regions.shift};
    size_t in_use = 0;
    FOR_EACH_REGION(region) {
        RegionKind kind = LOAD_RELAXED(&region->kind);
        if (kind == REGION_FREE) continue;
        struct SpaceSnapshot *space = &heap.spaces[space_of[kind]];
        size_t used = kind >= REGION_HUMONGOUS ? regions.region_size : space_used(&region->space);
        space->regions++;
        space->usage.used += used;
        space->usage.committed += regions.region_size;
        heap.total.used += used;
        in_use++;
    }
    heap.total.committed = MAX(LOAD_RELAXED(&regions.capacity), in_use) << regions.shift;
    for (size_t i = 0; i < heap.space_count; i++) {
        heap.spaces[i].start = (uintptr_t)regions.base;
        heap.spaces[i].usage.max = heap.total.max;
    }
    HeapUsage *old = &heap.spaces[G1_OLD].usage;
    old->used += heap.spaces[G1_HUMONGOUS].usage.used;
    old->committed =
        heap.total.committed - heap.spaces[G1_EDEN].usage.committed - heap.spaces[G1_SURVIVOR].usage.committed;
    return heap;
}
