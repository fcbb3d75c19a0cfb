#include "gc/heap/region_heap.h"

#include <sched.h>

#include "gc/heap/memory.h"
#include "gc/heap/tlab.h"
#include "gc/host.h"

// Each region that is partly filled wastes memory, so a small heap needs small ones.
#define SMALLEST_REGION (128 * KB)
#define LARGEST_REGION (2 * MB)

enum { PREFERRED_REGION_COUNT = 1024 };

// A smaller gap is not worth a trip to the slow path. One that is too small for a small object is given up.
enum { SMALLEST_GAP = 256, SMALL_OBJECT = 2 * KB };

static void stamp(RegionHeap *heap, const Region *region, uint64_t value, unsigned age) {
    size_t change = (age == AGE_OLD) - (size_t)(heap->ages[region->index] == AGE_OLD);
    __atomic_add_fetch(&heap->old_count, change, __ATOMIC_RELAXED);
    heap->ages[region->index] = (uint8_t)age;
    STORE_RELEASE(&heap->stamps[region->index], value);
}

static void stamp_changed_region(Region *region) {
    RegionHeap *heap = (RegionHeap *)region->table; // That is its first member.
    stamp(heap, region, region->kind == REGION_FREE ? STAMP_NONE : heap->epoch, 0);
}

static void stamp_whole(RegionHeap *heap, const Region *first, uint64_t value, unsigned age) {
    const Region *last = region_of(&heap->regions, MAX(region_contents(first).end - 1, first->space.start));
    for (const Region *region = first; region <= last; region++) stamp(heap, region, value, age);
}

void region_heap_set_age(RegionHeap *heap, Region *region, unsigned age) {
    assert(age <= AGE_OLD && region->kind != REGION_FREE);
    stamp_whole(heap, region, LOAD_RELAXED(&heap->epoch) | (age == AGE_OLD ? STAMP_OLD : 0), age);
}

void region_heap_initialize(RegionHeap *heap, const GcOptions *options) {
    size_t size = options->max_heap_size / PREFERRED_REGION_COUNT;
    size = next_power_of_two(MIN(MAX(size, SMALLEST_REGION), LARGEST_REGION));
    regions_initialize(&heap->regions, options, size, stamp_changed_region);
    heap->stamps = memory_reserve_table(heap->regions.reserved_count * sizeof(uint64_t));
    heap->ages = memory_reserve_table(heap->regions.reserved_count);
    heap->epoch = FIRST_EPOCH;
    heap->spare = SPARE_REGIONS;
    heap->tlab_size = tlab_choose_size(options, options->initial_heap_size);
}

// Memory is counted by the region, so that a pause need not visit any.
HeapSnapshot region_heap_snapshot(const RegionHeap *heap) {
    const Regions *regions = &heap->regions;
    size_t in_use = regions_in_use(regions), old = MIN(LOAD_RELAXED(&heap->old_count), in_use);
    const Region *region = LOAD_ACQUIRE(&heap->filling);
    size_t young_bytes = (in_use - old) << regions->shift, old_bytes = old << regions->shift;
    young_bytes -= MIN((region ? space_free(&region->space) : 0) + LOAD_RELAXED(&heap->in_gaps), young_bytes);
    size_t committed = MAX(LOAD_RELAXED(&regions->capacity), in_use) << regions->shift;
    size_t max = regions->max_count << regions->shift;
    return (HeapSnapshot){
        .total = {young_bytes + old_bytes, committed, max},
        .allocated = LOAD_RELAXED(&heap->taken_count) << regions->shift,
        .space_count = SPACE_OLD + 1,
        .spaces = {{(uintptr_t)regions->base, {young_bytes, committed - old_bytes, max}, in_use - old, NULL},
                   {(uintptr_t)regions->base, {old_bytes, old_bytes, max}, old, NULL}},
    };
}

// ---- For the program ----

Object *region_heap_bump(RegionHeap *heap, Mutator *mutator, size_t size) {
    Region *region = regions_is_humongous(&heap->regions, size) ? NULL : LOAD_ACQUIRE(&heap->filling);
    return region ? tlab_allocate(mutator, &region->space, heap->tlab_size, size) : NULL;
}

static Object *take_humongous(RegionHeap *heap, size_t size) {
    Region *first = regions_take_humongous(&heap->regions, size);
    if (!first) return NULL;
    stamp_whole(heap, first, STAMP_NONE, 0);
    __atomic_add_fetch(&heap->unfinished_count, 1, __ATOMIC_RELAXED);
    return (Object *)first->space.start;
}

static Object *take_small(RegionHeap *heap, Mutator *mutator, size_t size) {
    Region *region = regions_take(&heap->regions, REGION_REGULAR);
    if (!region) return NULL;
    Object *object = tlab_allocate(mutator, &region->space, heap->tlab_size, size);
    STORE_RELEASE(&heap->filling, region);
    return object;
}

static void drop_last_gap(RegionHeap *heap) {
    STORE_RELAXED(&heap->in_gaps, heap->in_gaps - range_size(heap->gaps.items[--heap->gaps.count]));
}

static Object *take_from_gap(RegionHeap *heap, Mutator *mutator, size_t size) {
    while (heap->gaps.count > 0 && size <= SMALL_OBJECT && range_size(heap->gaps.items[heap->gaps.count - 1]) < size)
        drop_last_gap(heap);
    Range *gap = heap->gaps.count > 0 ? &heap->gaps.items[heap->gaps.count - 1] : NULL;
    if (!gap || range_size(*gap) < size || size > TLAB_LARGEST) return NULL;
    size_t refill = tlab_choose_refill(mutator, heap->tlab_size, size);
    Range taken = {gap->start, MIN(gap->start + MAX(refill, size), gap->end)};
    gap->start = taken.end;
    STORE_RELAXED(&heap->in_gaps, heap->in_gaps - range_size(taken));
    heap->taken_from_gaps += range_size(taken);
    memset(taken.start, 0, range_size(taken));
    return refill ? tlab_refill(mutator, taken, size) : (Object *)taken.start;
}

Object *region_heap_take(RegionHeap *heap, Mutator *mutator, size_t size) {
    size_t count = regions_needed(&heap->regions, size);
    pthread_mutex_lock(&heap->lock);
    Object *object = take_from_gap(heap, mutator, size);
    if (object) {
        count = heap->taken_from_gaps >> heap->regions.shift;
        heap->taken_from_gaps -= count << heap->regions.shift;
    } else if (count + heap->reserve + heap->spare <= heap->regions.counts[REGION_FREE])
        object =
            regions_is_humongous(&heap->regions, size) ? take_humongous(heap, size) : take_small(heap, mutator, size);
    if (object) STORE_RELAXED(&heap->taken_count, heap->taken_count + count);
    pthread_mutex_unlock(&heap->lock);
    return object;
}

void region_heap_finish_humongous(RegionHeap *heap, Mutator *mutator, Object *object) {
    Range used = regions_to_zero(region_of(&heap->regions, object));
    host_enter_safe(mutator);
    memset(used.start, 0, range_size(used));
    host_leave_safe(mutator);
    region_heap_set_age(heap, region_of(&heap->regions, object), 0);
    __atomic_sub_fetch(&heap->unfinished_count, 1, __ATOMIC_RELEASE);
}

// ---- For the collector ----

uint64_t region_heap_next_epoch(RegionHeap *heap) {
    pthread_mutex_lock(&heap->lock);
    STORE_RELAXED(&heap->filling, NULL);
    heap->gaps.count = 0;
    STORE_RELAXED(&heap->in_gaps, 0);
    STORE_RELAXED(&heap->epoch, heap->epoch + 1);
    pthread_mutex_unlock(&heap->lock);
    return heap->epoch;
}

void region_heap_await_humongous(const RegionHeap *heap) {
    while (LOAD_ACQUIRE(&heap->unfinished_count) > 0) sched_yield();
}

static char *bump_copy(const CopyTarget *target, size_t size) {
    Region *region = LOAD_ACQUIRE(&target->region);
    return region ? space_take(&region->space, size, size, region->space.end).start : NULL;
}

char *region_heap_allocate_copy(RegionHeap *heap, CopyTarget *target, size_t size) {
    assert(!regions_is_humongous(&heap->regions, size));
    char *copy = bump_copy(target, size);
    if (LIKELY(copy)) return copy;
    pthread_mutex_lock(&heap->lock);
    Region *region = (copy = bump_copy(target, size)) ? NULL : regions_take(&heap->regions, REGION_REGULAR);
    if (region) {
        STORE_RELAXED(&heap->reserve, heap->reserve - (heap->reserve > 0));
        region_heap_set_age(heap, region, target->age);
        copy = space_take(&region->space, size, size, region->space.end).start;
        STORE_RELEASE(&target->region, region);
    }
    pthread_mutex_unlock(&heap->lock);
    return copy;
}

void region_heap_set_reserve(RegionHeap *heap, size_t count) {
    pthread_mutex_lock(&heap->lock);
    STORE_RELAXED(&heap->reserve, count);
    pthread_mutex_unlock(&heap->lock);
}

void region_heap_recycle(RegionHeap *heap, const Region *region) {
    const Bitmap *marks = &heap->regions.bitmap;
    char *top = region->space.top;
    for (Range gap = {.end = region->space.start}; (gap.start = bitmap_find(marks, false, gap.end, top)) < top;) {
        gap.end = bitmap_find(marks, true, gap.start, top);
        if (range_size(gap) < SMALLEST_GAP) continue;
        space_poison(gap);
        pthread_mutex_lock(&heap->lock);
        VECTOR_PUSH(&heap->gaps, gap);
        STORE_RELAXED(&heap->in_gaps, heap->in_gaps + range_size(gap));
        pthread_mutex_unlock(&heap->lock);
    }
}

void region_heap_free(RegionHeap *heap, Region *region) {
    pthread_mutex_lock(&heap->lock);
    region_free(region);
    pthread_mutex_unlock(&heap->lock);
}
