#include "gc/shenandoah/evacuation.h"

#include "gc/heap/forwarding_header.h"
#include "gc/heap/memory.h"
#include "gc/schedule/workers.h"

enum {
    SPARSE_PERCENT = 75, // A region is worth emptying if at most this much of it is live.
    RESERVE_PERCENT = 5, // Of the heap is always kept from the program, for copies.
};

static RegionHeap *const heap = &shenandoah_heap;
static Regions *const regions = &shenandoah_heap.regions;
static const Marker *const marker = &shenandoah_marker;

static RegionList collection_set;
static bool *is_collected, *has_failures; // By region.
static CopyTarget target;
static bool failed;
static uint64_t update_epoch; // Regions of earlier epochs may refer to old copies.

static size_t least_reserve(void) { return (regions->max_count * RESERVE_PERCENT + 99) / 100; }

// ---- Choosing ----

// The copies may take the reserve and half of the other free regions. An eighth is allowed for what is wasted.
void evacuation_choose(void) {
    snapshot_marking_find_sparse(marker, regions, SPARSE_PERCENT, &collection_set);
    size_t free_count = regions->max_count - regions_in_use(regions);
    FOR_EACH_REGION(region, regions) free_count += region_is_covered(region, marker) && region->live == 0;
    size_t room = MIN(free_count, (free_count + least_reserve()) / 2) << regions->shift, needed = 0, count = 0;
    for (; count < collection_set.count; count++) {
        size_t live = collection_set.items[count]->live;
        if (needed + live + live / 8 > room) break;
        needed += live + live / 8;
        is_collected[collection_set.items[count]->index] = true;
    }
    collection_set.count = count;
    region_heap_set_reserve(heap, MAX(regions_needed(regions, needed), least_reserve()));
}

// The marking may have gone on since the regions were measured.
void evacuation_free_empty(void) {
    FOR_EACH_REGION(region, regions) {
        if (!region_is_covered(region, marker) || region->live > 0) continue;
        if (bitmap_count(&regions->bitmap, region->space.start, region->space.top) == 0) region_heap_free(heap, region);
    }
}

// ---- Copying ----

static Object *fail_evacuation(Object *object, uint64_t header) {
    if (!COMPARE_AND_SWAP(&object->header, &header, header | HEADER_FAILED) && header & HEADER_FORWARDED)
        return header_forwardee(header, regions->base);
    STORE_RELAXED(&has_failures[region_index_of(regions, object)], true);
    STORE_RELAXED(&failed, true);
    return object;
}

// Until an object is forwarded or has failed evacuation, no thread may use it, and so nothing else changes its header.
static Object *evacuate(Object *object) {
    assert(is_collected[region_index_of(regions, object)]);
    uint64_t header = LOAD_ACQUIRE(&object->header);
    if (header & HEADER_FORWARDED) return header_forwardee(header, regions->base);
    if (header & HEADER_FAILED) return object;
    size_t size = object_size_as(object, header_shape(header));
    char *copy = region_heap_allocate_copy(heap, &target, size);
    if (!copy) return fail_evacuation(object, header);
    ((Object *)copy)->header = header;
    memcpy(copy + OBJECT_HEADER_SIZE, (char *)object + OBJECT_HEADER_SIZE, size - OBJECT_HEADER_SIZE);
    if (COMPARE_AND_SWAP(&object->header, &header, header_forwarded_to(header, regions->base, copy)))
        return (Object *)copy;
    space_fill((Range){copy, copy + size});
    return header & HEADER_FORWARDED ? header_forwardee(header, regions->base) : object;
}

// The load-reference barrier. Only a weak slot can hold an object that is not marked, and a copy would count as live.
static Object *forwarding_heal(bool narrow, HeapSlot *slot) {
    Object *object = slot_read(narrow, slot);
    if (!forwarding_is_needed(object) || !bitmap_test(&regions->bitmap, object)) return object;
    Object *copy = evacuate(object);
    slot_compare_and_exchange(narrow, slot, object, copy);
    return copy;
}

static void evacuate_root(Object **root, UNUSED RootKind kind, UNUSED void *context) {
    forwarding_heal(false, (HeapSlot *)root);
}

// An array that is pinned from here on is a new copy, which no longer moves in this cycle.
static void spare_pinned_regions(void) {
    Pins pins = pins_gather();
    if (pins.count == 0) return;
    for (size_t i = 0; i < pins.count; i++) is_collected[region_index_of(regions, pins.arrays[i])] = false;
    size_t kept = 0;
    for (size_t i = 0; i < collection_set.count; i++)
        if (is_collected[collection_set.items[i]->index]) collection_set.items[kept++] = collection_set.items[i];
    collection_set.count = kept;
}

void evacuation_start(void) {
    assert(gc_is_paused() && !gc_barriers.snapshot.active);
    spare_pinned_regions();
    failed = false;
    gc_barriers.forwarding.active = collection_set.count > 0;
    if (gc_barriers.forwarding.active) host_defer_thread_roots(evacuate_root);
}

static void evacuate_region(size_t index, void *persists) {
    if (evacuation_has_failed() && !*(bool *)persists) return;
    WALK_MARKED(object, &regions->bitmap, region_objects(collection_set.items[index])) evacuate((Object *)object);
}

void evacuation_run(unsigned worker_count, bool persists) {
    workers_for_each(worker_count, collection_set.count, regions->region_size / MOVED_BYTES_PER_UNIT, evacuate_region,
                     &persists);
}

bool evacuation_has_failed(void) { return LOAD_RELAXED(&failed); }

// ---- Updating references ----

ALWAYS_INLINE void update_slot(bool narrow, HeapSlot *slot, UNUSED void *context) {
    if (forwarding_is_needed(slot_read(narrow, slot))) forwarding_heal(narrow, slot);
}

// A region that the marking did not cover has no marks, and all its objects count as live.
ALWAYS_INLINE void update_region(bool narrow, const Region *region) {
    Range contents = region_contents(region);
    Unswept marked = {&regions->bitmap, contents.start, region_is_covered(region, marker) ? contents.end : NULL};
    char *fetched = contents.start;
    WALK_OBJECTS(object, marked, contents.start, contents.end) {
        walk_prefetch_ahead(object, &fetched);
        uint64_t header = object_header(object);
        if (!(header & HEADER_FORWARDED)) slots_visit(narrow, object, header_shape(header), update_slot, NULL);
    }
}

static bool needs_updating(const Region *region) {
    size_t index = region->index;
    uint64_t stamp = LOAD_RELAXED(&heap->stamps[index]);
    return stamp != STAMP_NONE && stamp < update_epoch && region->kind != REGION_CONTINUED &&
           (!is_collected[index] || has_failures[index]);
}

static void update_region_if_needed(size_t index, UNUSED void *context) {
    const Region *region = &regions->all[index];
    if (needs_updating(region)) slots_are_narrow() ? update_region(true, region) : update_region(false, region);
}

void evacuation_start_updating(void) {
    assert(gc_is_paused() && gc_barriers.forwarding.active);
    update_epoch = region_heap_next_epoch(heap);
    target.region = NULL;
}

// The threads' own roots were done when the barrier was turned on.
void evacuation_update(unsigned worker_count) {
    region_heap_set_reserve(heap, least_reserve());
    host_visit_global_roots(evacuate_root, NULL);
    host_visit_unloadable_roots(evacuate_root, NULL);
    host_visit_weak_roots(evacuate_root, NULL);
    workers_for_each(worker_count, LOAD_ACQUIRE(&regions->touched), regions->region_size / TRACED_BYTES_PER_UNIT,
                     update_region_if_needed, NULL);
}

// ---- Ending ----

void evacuation_stop(void) { gc_barriers.forwarding.active = false; }

// Objects fail evacuation only in a cycle that ends in a pause, so no thread is changing their headers.
static void clear_failures(const Region *region) {
    assert(gc_is_paused());
    WALK_MARKED(object, &regions->bitmap, region_objects(region)) {
        if (!(((Object *)object)->header & HEADER_FORWARDED)) ((Object *)object)->header &= ~HEADER_FAILED;
    }
}

void evacuation_clean_up(void) {
    assert(!gc_barriers.forwarding.active);
    region_heap_set_reserve(heap, least_reserve());
    for (size_t i = 0; i < collection_set.count; i++) {
        Region *region = collection_set.items[i];
        size_t index = region->index;
        if (has_failures[index]) clear_failures(region);
        region_clear_marks(region);
        is_collected[index] = false;
        if (!has_failures[index]) region_heap_free(heap, region);
        has_failures[index] = false;
    }
    FOR_EACH_REGION(region, regions) {
        if (region_is_covered(region, marker)) region_clear_marks(region);
    }
}

Object *evacuation_resolve(bool narrow, const HeapSlot *slot) {
    Object *object = slot_read(narrow, slot);
    bool is_forwarded = forwarding_is_needed(object) && object->header & HEADER_FORWARDED;
    return is_forwarded ? header_forwardee(object->header, regions->base) : object;
}

void evacuation_initialize(void) {
    is_collected = memory_reserve_table(regions->reserved_count);
    has_failures = memory_reserve_table(regions->reserved_count);
    gc_barriers.forwarding.shift = regions->shift;
    gc_barriers.forwarding.bias = (uintptr_t)is_collected - ((uintptr_t)regions->base >> regions->shift);
    gc_barriers.heal = forwarding_heal;
    region_heap_set_reserve(heap, least_reserve());
}
