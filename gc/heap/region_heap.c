#include "gc/heap/region_heap.h"

#include <sched.h>

#include "gc/heap/memory.h"
#include "gc/heap/tlab.h"

// Each region that is partly filled wastes memory, so a small heap needs small ones.
#define SMALLEST_REGION (128 * KB)
#define LARGEST_REGION (2 * MB)

enum { PREFERRED_REGION_COUNT = 1024 };

RegionHeap region_heap;

// Guards the taking and freeing of regions, and is never held across a safepoint.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Region *filling; // The region that TLABs come from, or NULL.
static size_t tlab_size, old_count, unfinished_count, taken_count;

static void stamp(const Region *region, uint64_t value, unsigned age) {
    size_t index = region_index(region);
    size_t change = (age == AGE_OLD) - (size_t)(region_heap.ages[index] == AGE_OLD);
    __atomic_add_fetch(&old_count, change, __ATOMIC_RELAXED);
    region_heap.ages[index] = (uint8_t)age;
    STORE_RELEASE(&region_heap.stamps[index], value);
}

static void stamp_changed_region(Region *region) {
    stamp(region, region->kind == REGION_FREE ? STAMP_NONE : region_heap.epoch, 0);
}

static void stamp_whole(const Region *first, uint64_t value, unsigned age) {
    const Region *last = region_of(MAX(region_contents(first).end - 1, first->space.start));
    for (const Region *region = first; region <= last; region++) stamp(region, value, age);
}

void region_heap_set_age(Region *region, unsigned age) {
    stamp_whole(region, region_heap.epoch | (age == AGE_OLD ? STAMP_OLD : 0), age);
}

void region_heap_initialize(const GcOptions *options, Range reserved) {
    size_t size = options->max_heap_size / PREFERRED_REGION_COUNT;
    size = next_power_of_two(MIN(MAX(size, SMALLEST_REGION), LARGEST_REGION));
    regions_initialize(reserved, size, options->initial_heap_size, options->max_heap_size, stamp_changed_region);
    region_heap = (RegionHeap){
        .stamps = memory_reserve_table(regions.reserved_count * sizeof(uint64_t)),
        .ages = memory_reserve_table(regions.reserved_count),
        .epoch = FIRST_EPOCH,
        .spare = SPARE_REGIONS,
    };
    tlab_size = tlab_choose_size(options, options->initial_heap_size);
}

size_t region_heap_taken(void) { return LOAD_RELAXED(&taken_count); }

// Memory is counted by the region, so that a pause need not visit any.
HeapSnapshot region_heap_snapshot(void) {
    size_t in_use = regions_in_use(), old = MIN(LOAD_RELAXED(&old_count), in_use),
           max = regions.max_count << regions.shift;
    const Region *region = LOAD_ACQUIRE(&filling);
    size_t young_bytes = (in_use - old) << regions.shift, old_bytes = old << regions.shift;
    young_bytes -= MIN(region ? space_free(&region->space) : 0, young_bytes);
    size_t committed = MAX(LOAD_RELAXED(&regions.capacity), in_use) << regions.shift;
    return (HeapSnapshot){
        .total = {young_bytes + old_bytes, committed, max},
        .allocated = region_heap_taken() << regions.shift,
        .space_count = SPACE_OLD + 1,
        .spaces = {{(uintptr_t)regions.base, {young_bytes, committed - old_bytes, max}, in_use - old, NULL},
                   {(uintptr_t)regions.base, {old_bytes, old_bytes, max}, old, NULL}},
    };
}

// ---- For the program ----

Object *region_heap_bump(Mutator *mutator, size_t size) {
    Region *region = LOAD_ACQUIRE(&filling);
    return region && !regions_is_humongous(size) ? tlab_allocate(mutator, &region->space, tlab_size, size) : NULL;
}

static Object *take_humongous(size_t size) {
    Region *first = regions_take_humongous(size);
    if (!first) return NULL;
    stamp_whole(first, STAMP_NONE, 0);
    __atomic_add_fetch(&unfinished_count, 1, __ATOMIC_RELAXED);
    return (Object *)first->space.start;
}

static Object *take_small(Mutator *mutator, size_t size) {
    Region *region = regions_take(REGION_REGULAR);
    if (!region) return NULL;
    Object *object = tlab_allocate(mutator, &region->space, tlab_size, size);
    STORE_RELEASE(&filling, region);
    return object;
}

Object *region_heap_take(Mutator *mutator, size_t size) {
    pthread_mutex_lock(&lock);
    Object *object = region_heap_bump(mutator, size); // Another thread may have added a region.
    if (!object && regions_needed(size) + region_heap.reserve + region_heap.spare <= regions.counts[REGION_FREE]) {
        object = regions_is_humongous(size) ? take_humongous(size) : take_small(mutator, size);
        if (object) STORE_RELAXED(&taken_count, taken_count + regions_needed(size));
    }
    pthread_mutex_unlock(&lock);
    return object;
}

void region_heap_finish_humongous(Mutator *mutator, Object *object) {
    Range used = regions_to_zero(region_of(object));
    host_enter_safe(mutator);
    memset(used.start, 0, range_size(used));
    host_leave_safe(mutator);
    region_heap_set_age(region_of(object), 0);
    __atomic_sub_fetch(&unfinished_count, 1, __ATOMIC_RELEASE);
}

// ---- For the collector ----

uint64_t region_heap_next_epoch(void) {
    STORE_RELAXED(&filling, NULL);
    return ++region_heap.epoch;
}

void region_heap_await_humongous(void) {
    while (LOAD_ACQUIRE(&unfinished_count) > 0) sched_yield();
}

static char *bump_copy(const CopyTarget *target, size_t size) {
    Region *region = LOAD_ACQUIRE(&target->region);
    return region ? space_take(&region->space, size, size, region->space.end).start : NULL;
}

char *region_heap_allocate_copy(CopyTarget *target, size_t size) {
    char *copy = bump_copy(target, size);
    if (LIKELY(copy)) return copy;
    pthread_mutex_lock(&lock);
    Region *region = (copy = bump_copy(target, size)) ? NULL : regions_take(REGION_REGULAR);
    if (region) {
        STORE_RELAXED(&region_heap.reserve, region_heap.reserve - (region_heap.reserve > 0));
        region_heap_set_age(region, target->age);
        copy = space_take(&region->space, size, size, region->space.end).start;
        STORE_RELEASE(&target->region, region);
    }
    pthread_mutex_unlock(&lock);
    return copy;
}

void region_heap_set_reserve(size_t count) {
    pthread_mutex_lock(&lock);
    STORE_RELAXED(&region_heap.reserve, count);
    pthread_mutex_unlock(&lock);
}

void region_heap_free(Region *region) {
    pthread_mutex_lock(&lock);
    region_free(region);
    pthread_mutex_unlock(&lock);
}

static int by_live(const void *a, const void *b) {
    size_t first = (*(Region *const *)a)->live, second = (*(Region *const *)b)->live;
    return (first > second) - (first < second);
}

void region_heap_find_sparse(const Marker *marker, unsigned percent, RegionList *sparse) {
    sparse->count = 0;
    FOR_EACH_REGION(region) {
        if (!region_is_covered(region, marker)) continue;
        Range contents = region_contents(region);
        if (region->kind == REGION_HUMONGOUS) {
            region->live = bitmap_test(&regions.bitmap, contents.start) ? range_size(contents) : 0;
            continue;
        }
        region->live = bitmap_count(&regions.bitmap, contents.start, contents.end);
        if (region->live > 0 && region->live * 100 <= regions.region_size * percent) VECTOR_PUSH(sparse, region);
    }
    if (sparse->count > 0) qsort(sparse->items, sparse->count, sizeof(Region *), by_live);
}
