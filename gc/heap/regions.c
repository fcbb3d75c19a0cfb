#include "gc/heap/regions.h"

#include "gc/heap/memory.h"

Regions regions;

static size_t lowest_free; // No region below it is free.

void regions_initialize(Range reserved, size_t region_size, size_t initial_size, size_t max_size,
                        void (*kind_changed)(Region *region)) {
    size_t reserved_count = range_size(reserved) / region_size;
    regions = (Regions){
        .base = reserved.start,
        .region_size = region_size,
        .shift = (unsigned)__builtin_ctzl(region_size),
        .all = memory_reserve_table(reserved_count * sizeof(Region)),
        .max_count = max_size / region_size,
        .reserved_count = reserved_count,
        .capacity = initial_size / region_size,
        .counts = {[REGION_FREE] = max_size / region_size},
        .frontier = frontier_at(reserved.start),
        .kind_changed = kind_changed,
    };
    memory_prefer_huge_pages(reserved.start, range_size(reserved));
    bitmap_initialize(&regions.bitmap, reserved.start, range_size(reserved));
}

// ---- Roles ----

void region_set_kind(Region *region, RegionKind kind) {
    static const char *const names[] = {"a free region", "a region",           "an eden region",    "a survivor region",
                                        "an old region", "a humongous region", "a humongous region"};
    STORE_RELAXED(&regions.counts[region->kind], regions.counts[region->kind] - 1);
    STORE_RELAXED(&regions.counts[kind], regions.counts[kind] + 1);
    STORE_RELAXED(&region->kind, kind);
    region->space.name = names[kind];
    if (kind == REGION_FREE) lowest_free = MIN(lowest_free, region_index(region));
    regions_grow(regions_in_use());
    regions.kind_changed(region);
}

Range region_contents(const Region *region) {
    const Region *last = region, *end = regions.all + LOAD_ACQUIRE(&regions.touched);
    while (region->kind == REGION_HUMONGOUS && last + 1 < end && LOAD_RELAXED(&last[1].kind) == REGION_CONTINUED)
        last++;
    return (Range){region->space.start, last->space.top};
}

void regions_grow(size_t count) {
    size_t capacity = LOAD_RELAXED(&regions.capacity), wanted = MIN(count, regions.max_count);
    while (capacity < wanted && !COMPARE_AND_SWAP(&regions.capacity, &capacity, wanted)) {
    }
}

// ---- Taking and freeing ----

static char *address_of(size_t index) { return regions.base + (index << regions.shift); }

// The lowest run of free regions, or NULL. Records are set up when they are first used, so a small program pays little.
static Region *find_free(size_t count) {
    while (lowest_free < regions.touched && regions.all[lowest_free].kind != REGION_FREE) lowest_free++;
    size_t first = lowest_free;
    for (size_t i = first; i < MIN(first + count, regions.touched); i++)
        if (regions.all[i].kind != REGION_FREE) first = i + 1;
    if (first + count > regions.reserved_count || count > regions.counts[REGION_FREE]) return NULL;
    while (regions.touched < first + count) {
        char *start = address_of(regions.touched), *end = start + regions.region_size;
        memory_commit_heap(start, end);
        regions.all[regions.touched].space =
            (Space){.start = start, .top = start, .end = end, .limit = end, .fresh = start};
        STORE_RELEASE(&regions.touched, regions.touched + 1);
    }
    return &regions.all[first];
}

// The lowest regions are taken first, so those in use tell how high the copies will go. A program that is still in its
// first region may use little of it.
void regions_prepare(size_t count) {
    char *used = address_of(LOAD_RELAXED(&regions.touched));
    if (used <= address_of(1)) return;
    frontier_prepare(&regions.frontier, used, MAX(used, address_of(regions_in_use() + count)),
                     address_of(regions.max_count));
}

Region *regions_take(RegionKind kind) {
    Region *region = find_free(1);
    if (region) region_set_kind(region, kind);
    regions_prepare(0);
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

Region *regions_take_humongous(size_t size) {
    Region *first = find_free(regions_needed(size));
    if (first) regions_assign_humongous(first, size);
    return first;
}

Range regions_to_zero(const Region *first) {
    Range contents = region_contents(first), used = {contents.start, contents.start};
    for (const Region *region = first; region <= region_of(contents.end - 1); region++) {
        Range part = space_used_before(&region->space, region_objects(region));
        if (range_size(part) > 0) used.end = part.end;
    }
    return used;
}

// The spare regions give their memory back, or the process could come to hold all that is reserved.
void region_free(Region *first) {
    const char *end = region_contents(first).end;
    Region *region = first;
    do {
        space_set_top(&region->space, region->space.start);
        if (region_index(region) >= regions.max_count) {
            memory_release(region->space.start, region->space.end);
            region->space.fresh = region->space.start;
        }
        region_set_kind(region, REGION_FREE);
    } while (region++->space.limit < end);
}
