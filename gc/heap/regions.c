#include "gc/heap/regions.h"

#include "gc/heap/memory.h"

#define RELEASE_STEP (8 * MB)

static char *address_of(const Regions *regions, size_t index) { return regions->base + (index << regions->shift); }

// A Bitmap is indexed by address, with a bit for each word. In `taken`, the n-th word from address 0 stands for region
// n.
static char *word_for(size_t index) { return (char *)(index * OBJECT_ALIGNMENT); }

static size_t find_region(const Regions *regions, bool is_taken, size_t first, size_t end) {
    return (uintptr_t)bitmap_find(&regions->taken, is_taken, word_for(first), word_for(end)) / OBJECT_ALIGNMENT;
}

void regions_initialize(Regions *regions, const GcOptions *options, size_t region_size,
                        void (*kind_changed)(Region *)) {
    assert(region_size == next_power_of_two(region_size) && options->max_heap_size % region_size == 0);
    *regions = (Regions){
        .base = gc_heap.start,
        .region_size = region_size,
        .shift = (unsigned)__builtin_ctzl(region_size),
        .all = memory_reserve_table(range_size(gc_heap) / region_size * sizeof(Region)),
        .max_count = options->max_heap_size / region_size,
        .reserved_count = range_size(gc_heap) / region_size,
        .capacity = options->initial_heap_size / region_size,
        .counts = {[REGION_FREE] = options->max_heap_size / region_size},
        .frontier = frontier_at(gc_heap.start),
        .kind_changed = kind_changed,
    };
    regions->taken.cells = memory_reserve_table(align_up(regions->reserved_count, BITMAP_CELL_BITS) / 8);
    memory_prefer_huge_pages(gc_heap.start, range_size(gc_heap));
    bitmap_initialize(&regions->bitmap, gc_heap.start, range_size(gc_heap));
    memory_pre_touch_heap(gc_heap.start, address_of(regions, regions->capacity));
}

// ---- Roles ----

void region_set_kind(Region *region, RegionKind kind) {
    static const char *const names[] = {"a free region", "a region",           "an eden region",    "a survivor region",
                                        "an old region", "a humongous region", "a humongous region"};
    Regions *regions = region->table;
    assert(regions->counts[region->kind] > 0 || gc_is_paused());
    STORE_RELAXED(&regions->counts[region->kind], regions->counts[region->kind] - 1);
    STORE_RELAXED(&regions->counts[kind], regions->counts[kind] + 1);
    STORE_RELAXED(&region->kind, kind);
    region->space.name = names[kind];
    bitmap_fill_shared(&regions->taken, kind != REGION_FREE, word_for(region->index), word_for(region->index + 1));
    if (kind == REGION_FREE) regions->lowest_free = MIN(regions->lowest_free, region->index);
    regions_grow(regions, regions_in_use(regions));
    regions->kind_changed(region);
}

Range region_contents(const Region *region) {
    const Region *last = region, *end = region->table->all + LOAD_ACQUIRE(&region->table->touched);
    while (region->kind == REGION_HUMONGOUS && last + 1 < end && LOAD_RELAXED(&last[1].kind) == REGION_CONTINUED)
        last++;
    return (Range){region->space.start, last->space.top};
}

void regions_grow(Regions *regions, size_t count) {
    size_t capacity = LOAD_RELAXED(&regions->capacity), wanted = MIN(count, regions->max_count);
    while (capacity < wanted && !COMPARE_AND_SWAP(&regions->capacity, &capacity, wanted)) {
    }
    memory_pre_touch_heap(address_of(regions, capacity), address_of(regions, wanted));
}

// ---- Taking and freeing ----

// The lowest run of free regions, or NULL. Records are set up when they are first used, so a small program pays little.
static Region *find_free(Regions *regions, size_t count) {
    if (count > regions->counts[REGION_FREE]) return NULL;
    size_t first = regions->lowest_free = find_region(regions, false, regions->lowest_free, regions->reserved_count);
    for (size_t end; first + count <= regions->reserved_count &&
                     (end = find_region(regions, true, first, first + count)) < first + count;)
        first = find_region(regions, false, end, regions->reserved_count);
    if (first + count > regions->reserved_count) return NULL;
    while (regions->touched < first + count) {
        char *start = address_of(regions, regions->touched), *end = start + regions->region_size;
        memory_commit_heap(start, end);
        Space space = {.start = start, .top = start, .end = end, .limit = end, .fresh = start};
        regions->all[regions->touched] = (Region){space, .index = regions->touched, .table = regions};
        STORE_RELEASE(&regions->touched, regions->touched + 1);
    }
    return &regions->all[first];
}

// The lowest regions are taken first, so those in use tell how high the copies will go. A program that is still in its
// first region may use little of it.
void regions_prepare(Regions *regions, size_t count) {
    char *used = address_of(regions, LOAD_RELAXED(&regions->touched));
    if (used <= address_of(regions, 1)) return;
    frontier_prepare(&regions->frontier, used, MAX(used, address_of(regions, regions_in_use(regions) + count)),
                     address_of(regions, regions->max_count));
}

Region *regions_take(Regions *regions, RegionKind kind) {
    Region *region = find_free(regions, 1);
    if (region) region_set_kind(region, kind);
    regions_prepare(regions, 0);
    return region;
}

static size_t part_in(const Region *first, const Region *region, size_t size) {
    return MIN(size - (size_t)(region->space.start - first->space.start), first->table->region_size);
}

void regions_assign_humongous(Region *first, size_t size) {
    for (Region *region = first; region < first + regions_needed(first->table, size); region++) {
        region_set_kind(region, region == first ? REGION_HUMONGOUS : REGION_CONTINUED);
        space_set_top(&region->space, region->space.start + part_in(first, region, size));
    }
}

Region *regions_take_humongous(Regions *regions, size_t size) {
    Region *first = find_free(regions, regions_needed(regions, size));
    if (first) regions_assign_humongous(first, size);
    return first;
}

Range regions_to_zero(const Region *first) {
    assert(first->kind == REGION_HUMONGOUS);
    Range contents = region_contents(first), used = {contents.start, contents.start};
    for (const Region *region = first; region <= region_of(first->table, contents.end - 1); region++) {
        Range part = space_used_before(&region->space, region_objects(region));
        if (range_size(part) > 0) used.end = part.end;
    }
    return used;
}

// The spare regions give their memory back, or the process could come to hold all that is reserved.
void region_free(Region *first) {
    assert(first->kind != REGION_FREE && first->kind != REGION_CONTINUED);
    const char *end = region_contents(first).end;
    Region *region = first;
    do {
        space_set_top(&region->space, region->space.start);
        if (region->index >= first->table->max_count) {
            memory_release(region->space.start, region->space.end);
            region->space.fresh = region->space.start;
        }
        region_set_kind(region, REGION_FREE);
    } while (region++->space.limit < end);
}

// ---- Shrinking ----

// Releases some of the run of free regions that may start here, and returns where to go on. Those that were never used
// may have got their pages ahead of time.
static size_t release_some(Regions *regions, size_t first) {
    size_t end = first, limit = MIN(first + regions_needed(regions, RELEASE_STEP), regions->reserved_count);
    for (; end < limit && (end >= regions->touched || regions->all[end].kind == REGION_FREE); end++)
        if (end < regions->touched) regions->all[end].space.fresh = address_of(regions, end);
    memory_release_heap(address_of(regions, first), address_of(regions, end));
    return MAX(end, first + 1);
}

// The lowest free regions are taken first, so those keep their pages. -XX:+AlwaysPreTouch has given pages to all of the
// former capacity.
void regions_shrink(Regions *regions, Shrinkage shrinkage, pthread_mutex_t *lock) {
    size_t former = LOAD_RELAXED(&regions->capacity);
    size_t capacity = MIN(former, regions_needed(regions, shrinkage.capacity));
    STORE_RELAXED(&regions->capacity, capacity);
    size_t end = MAX(LOAD_ACQUIRE(&regions->touched), gc_options.always_pre_touch ? former : 0);
    end = MAX(end, region_index_of(regions, LOAD_RELAXED(&regions->frontier.requested)));
    for (size_t index = MIN(regions_needed(regions, shrinkage.resident), capacity); index < end;) {
        if (lock) pthread_mutex_lock(lock);
        index = release_some(regions, index);
        if (lock) pthread_mutex_unlock(lock);
    }
}

// ---- Marks ----

void region_clear_marks(const Region *region) {
    bitmap_clear(&region->table->bitmap, region->space.start, region_contents(region).end);
}

static int by_live(const void *a, const void *b) {
    size_t first = (*(Region *const *)a)->live, second = (*(Region *const *)b)->live;
    return (first > second) - (first < second);
}

void regions_sort_by_live(RegionList *list) {
    if (list->count > 0) qsort(list->items, list->count, sizeof(Region *), by_live);
}
