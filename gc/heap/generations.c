// The layout of the generations, and what happens to them between collections.
#include "gc/heap/generations.h"

#include "gc/heap/memory.h"
#include "gc/heap/sizing.h"
#include "gc/heap/tlab.h"

// If more of the young generation survives than this, it is too small for its objects to die in.
#define SURVIVAL_TO_GROW 0.1

// Until a collection has shown otherwise, everything is taken to survive; but no more than this. A wrong guess
// takes memory that the program never needs, which a container may not have.
#define LARGEST_FIRST_GUESS MIN(256 * MB, memory_physical() / 16)

static size_t survivor_size(const GcOptions *options, size_t young) {
    return MAX(align_down(young / (options->survivor_ratio + 2), SPACE_GRANULE), SPACE_GRANULE);
}

static void grow_young(Generations *heap, const GcOptions *options, size_t young) {
    young = MIN(MAX(young, options->new_size), options->max_new_size);
    size_t survivor = survivor_size(options, young);
    space_grow(&heap->eden, young - 2 * survivor);
    space_grow(heap->from, survivor);
    space_grow(heap->to, survivor);
}

void generations_initialize(Generations *heap, GcOptions *options) {
    heap->old_size_on_demand = sizing_choose_generations(options);
    size_t survivor = survivor_size(options, options->max_new_size);
    space_initialize(&heap->old, "the old generation", gc_heap.start, options->max_heap_size - options->max_new_size);
    space_initialize(&heap->eden, "eden", heap->old.limit, options->max_new_size - 2 * survivor);
    space_initialize(&heap->survivors[0], "survivor space 0", heap->eden.limit, survivor);
    space_initialize(&heap->survivors[1], "survivor space 1", heap->survivors[0].limit, survivor);
    heap->old.role = "old";
    heap->survivors[0].role = heap->survivors[1].role = "survivor";
    heap->eden.role = "eden";
    heap->eden.is_young = heap->survivors[0].is_young = heap->survivors[1].is_young = true;
    heap->from = &heap->survivors[0];
    heap->to = &heap->survivors[1];
    space_grow(&heap->old, options->initial_heap_size - options->new_size);
    grow_young(heap, options, options->new_size);
    heap->ages.threshold = heap->ages.max_threshold = (unsigned)options->max_tenuring_threshold;
    heap->survival = MIN((double)LARGEST_FIRST_GUESS / (double)options->new_size, 1);
    card_table_initialize();

    // No object that should be pretenured may fit in a TLAB, where the collector would not see it.
    heap->pretenure_size = options->pretenure_size_threshold ? options->pretenure_size_threshold : SIZE_MAX;
    size_t tlab_size = tlab_choose_size(options, space_capacity(&heap->eden));
    heap->tlab_size = MIN(tlab_size, align_down(heap->pretenure_size, OBJECT_ALIGNMENT));
}

// ---- Allocating ----

static size_t young_used(const Generations *heap) { return space_used(&heap->eden) + space_used(heap->from); }

// As eden fills, this gets the pages for the copies of what is in it, so that the pause need not.
static void prepare_copies(Generations *heap) {
    size_t expected = (size_t)((double)young_used(heap) * heap->survival);
    space_prepare(heap->to, expected, LOAD_RELAXED(&heap->to->end));
    space_prepare(&heap->old, expected, heap->old.limit);
}

static Object *allocate_old(Generations *heap, Mutator *mutator, size_t size) {
    char *memory = heap->free_lists ? free_lists_take(heap->free_lists, size, size).start
                                    : space_allocate(mutator, &heap->old, size);
    if (memory && heap->free_lists) space_zero(mutator, (Range){memory, memory + size});
    if (memory) card_table_record_object(memory, size);
    return (Object *)memory;
}

// The object goes to any space that can grow to hold it. The slack spares the next large one a collection of its own.
static Object *allocate_growing(Generations *heap, Mutator *mutator, size_t size) {
    if (size <= (size_t)(heap->old.limit - heap->old.top)) {
        space_grow(&heap->old, sizing_under_pressure(GROWTH_STOP_THE_WORLD, space_used(&heap->old), size));
        return allocate_old(heap, mutator, size);
    }
    if (size > (size_t)(heap->eden.limit - heap->eden.top)) return NULL;
    space_grow(&heap->eden, space_used(&heap->eden) + size);
    return (Object *)space_allocate(mutator, &heap->eden, size);
}

// In a heap that has overflowed, any room will do, since only full collections are left.
Object *generations_allocate(Generations *heap, Mutator *mutator, size_t size, Attempt attempt) {
    if (attempt == ATTEMPT_UNLOCKED) prepare_copies(heap);
    bool is_young = generations_start_young(heap, size);
    Object *object = is_young ? tlab_allocate(mutator, &heap->eden, heap->tlab_size, size) : NULL;
    if (LIKELY(object) || attempt == ATTEMPT_UNLOCKED) return object;
    if (!is_young || heap->has_overflowed) object = allocate_old(heap, mutator, size);
    if (!object && is_young && heap->has_overflowed) object = (Object *)space_allocate(mutator, heap->from, size);
    return !object && attempt == ATTEMPT_AFTER_FULL ? allocate_growing(heap, mutator, size) : object;
}

// ---- Around collections ----

// A failed promotion costs a young collection and a full one, so the estimate rises at once and falls slowly.
static void expect_promotion(Generations *heap, size_t sample) {
    heap->expected_promotion = MAX(sample + sample / 32, (heap->expected_promotion + sample) / 2);
}

bool generations_can_collect_young(const Generations *heap, size_t size) {
    if (!generations_start_young(heap, size)) return false;
    size_t worst_case = young_used(heap);
    // With free lists there is a concurrent cycle to make room, so a full collection is no way to grow the heap.
    size_t room = heap->free_lists ? space_reserved(&heap->old) - space_used(&heap->old) : space_free(&heap->old);
    size_t needed = MIN(worst_case, heap->expected_promotion);
    if (heap->free_lists && room < needed) room += free_lists_unswept_garbage(heap->free_lists);
    return space_is_empty(heap->to) && room >= needed;
}

static void swap_survivors(Generations *heap) {
    Space *emptied = heap->from;
    heap->from = heap->to;
    heap->to = emptied;
}

static void grow_both(Generations *heap, size_t old_size) {
    space_grow(&heap->old, old_size);
    bool at_limit = heap->old.end == heap->old.limit;
    grow_young(heap, &gc_options, at_limit ? SIZE_MAX : space_capacity(&heap->old) / gc_options.new_ratio);
}

void generations_grow(Generations *heap, size_t live) {
    grow_both(heap, sizing_after_collection(GROWTH_STOP_THE_WORLD, live));
}

void generations_enlarge_young(Generations *heap) {
    grow_young(heap, &gc_options, 2 * (space_capacity(&heap->eden) + 2 * space_capacity(heap->from)));
}

// The young generation is empty, so with no -Xms to keep it needs no pages at all.
void generations_shrink(Generations *heap) {
    if (heap->has_overflowed) return;
    size_t initial_old = gc_options.initial_heap_size - gc_options.new_size;
    bool keeps_initial = gc_options.min_heap_size == gc_options.initial_heap_size;
    size_t old = MAX(sizing_largest_for(space_used(&heap->old)), initial_old);
    space_shrink(&heap->old, old, keeps_initial ? initial_old : 0);
    size_t young = old > initial_old ? space_capacity(&heap->old) / gc_options.new_ratio : 0;
    young = MIN(MAX(young, gc_options.new_size), gc_options.max_new_size);
    size_t survivor = survivor_size(&gc_options, young), eden = young - 2 * survivor;
    space_shrink(&heap->eden, eden, keeps_initial ? eden : 0);
    space_shrink(heap->from, survivor, keeps_initial ? survivor : 0);
    space_shrink(heap->to, survivor, keeps_initial ? survivor : 0);
}

void generations_finish_young(Generations *heap, size_t copied, size_t promoted, Pins pins) {
    assert(gc_is_paused());
    heap->survival = (double)copied / (double)MAX(young_used(heap), 1);
    size_t larger = sizing_under_pressure(GROWTH_STOP_THE_WORLD, space_capacity(&heap->old), 0);
    if (gc_options.use_adaptive_size_policy && (double)copied > SURVIVAL_TO_GROW * (double)space_capacity(&heap->eden))
        grow_both(heap, MIN(larger, heap->old_size_on_demand));
    space_empty_around(&heap->eden, pins);
    space_empty_around(heap->from, pins);
    swap_survivors(heap);
    ages_choose_threshold(&heap->ages, space_capacity(heap->to));
    expect_promotion(heap, promoted);
    heap->has_overflowed = false;
}

// A compaction leaves a pinned array's neighbours in place too. No young collection reads the objects in `to`, so a
// survivor space in which one of them may hold references does not count as empty.
static void check_for_references(Space *survivor) {
    if (!space_is_empty(survivor)) return;
    WALK_OBJECTS(object, (Unswept){0}, survivor->start, survivor->top) {
        if (object_shape(object)->kind != SHAPE_PRIMITIVE_ARRAY && !space_is_filler(object)) survivor->pinned = 0;
    }
}

void generations_finish_full(Generations *heap, size_t young_live) {
    assert(gc_is_paused());
    bool young_is_empty = space_is_empty(&heap->eden) && space_is_empty(heap->from) && space_is_empty(heap->to);
    check_for_references(heap->from);
    check_for_references(heap->to);
    if (!space_is_empty(heap->to)) swap_survivors(heap);
    card_table_set(heap->old.start, heap->old.end, CARD_CLEAN);
    // If anything is left in the young generation, any old object may refer to it.
    if (young_used(heap) + space_used(heap->to) > 0) card_table_set(heap->old.start, heap->old.top, CARD_DIRTY);

    generations_grow(heap, young_is_empty ? space_used(&heap->old) : space_reserved(&heap->old));
    // Without this sample a high estimate would rule out young collections for good.
    expect_promotion(heap, young_live);
    heap->has_overflowed = !space_is_empty(&heap->eden) || heap->eden.pinned > space_capacity(&heap->eden) / 2;
}

HeapSnapshot generations_snapshot(const Generations *heap) {
    HeapSnapshot snapshot = {0};
    snapshot_add(&snapshot, &heap->old);
    snapshot_add(&snapshot, &heap->eden);
    snapshot_add(&snapshot, heap->from);
    // One survivor space is kept empty, so the totals leave it out, as HotSpot's do.
    HeapUsage total = snapshot.total;
    snapshot_add(&snapshot, heap->to);
    total.used = MIN(snapshot.total.used, total.committed);
    snapshot.total = total;
    return snapshot;
}
