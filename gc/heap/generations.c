// The layout of the generations, and what happens to them between collections.
#include "gc/heap/generations.h"

#include "gc/collector.h"
#include "gc/heap/card_table.h"
#include "gc/heap/memory.h"
#include "gc/heap/sizing.h"

// After a full collection the old generation grows to this many times its live data. Full collections then come at
// geometric intervals while a program builds up its data.
enum { OLD_GROWTH_FACTOR = 3 };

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

void generations_initialize(Generations *heap, GcOptions *options, char *base) {
    heap->old_size_on_demand = sizing_choose_generations(options);
    size_t survivor = survivor_size(options, options->max_new_size);
    space_initialize(&heap->old, "the old generation", base, options->max_heap_size - options->max_new_size);
    space_initialize(&heap->eden, "eden", heap->old.limit, options->max_new_size - 2 * survivor);
    space_initialize(&heap->survivors[0], "survivor space 0", heap->eden.limit, survivor);
    space_initialize(&heap->survivors[1], "survivor space 1", heap->survivors[0].limit, survivor);
    heap->from = &heap->survivors[0];
    heap->to = &heap->survivors[1];
    space_grow(&heap->old, options->initial_heap_size - options->new_size);
    grow_young(heap, options, options->new_size);
    heap->ages.threshold = heap->ages.max_threshold = (unsigned)options->max_tenuring_threshold;
    heap->survival = MIN((double)LARGEST_FIRST_GUESS / (double)options->new_size, 1);
    card_table_initialize(base, options->max_heap_size);
}

Object *generations_allocate_old(Generations *heap, Mutator *mutator, size_t size) {
    char *memory = heap->free_lists ? free_lists_take(heap->free_lists, size, size).start
                                    : space_allocate(mutator, &heap->old, size);
    if (memory && heap->free_lists) space_zero(mutator, (Range){memory, memory + size});
    if (memory) card_table_record_object(memory, size);
    return (Object *)memory;
}

// Growing the old generation is much cheaper than a failure, so promotion may go up to its limit.
Range generations_take_old(Generations *heap, size_t least, size_t most) {
    if (heap->free_lists) return free_lists_take(heap->free_lists, least, most);
    return space_take(&heap->old, least, most, heap->old.limit);
}

void generations_give_back_old(Generations *heap, Range unused) {
    if (heap->free_lists)
        free_lists_give_back(heap->free_lists, unused);
    else
        space_give_back(&heap->old, unused);
}

// A failed promotion costs a young collection and a full one, so the estimate rises at once and falls slowly.
static void expect_promotion(Generations *heap, size_t sample) {
    heap->expected_promotion = MAX(sample + sample / 32, (heap->expected_promotion + sample) / 2);
}

static size_t young_used(const Generations *heap) { return space_used(&heap->eden) + space_used(heap->from); }

void generations_prepare_young(Generations *heap) {
    size_t expected = (size_t)((double)young_used(heap) * heap->survival);
    space_prepare(heap->to, expected, LOAD_RELAXED(&heap->to->end));
    space_prepare(&heap->old, expected, heap->old.limit);
}

bool generations_can_collect_young(const Generations *heap) {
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

void generations_grow(Generations *heap, size_t live) { grow_both(heap, live * OLD_GROWTH_FACTOR); }

void generations_finish_young(Generations *heap, size_t copied, size_t promoted, Pins pins) {
    heap->survival = (double)copied / (double)MAX(young_used(heap), 1);
    if ((double)copied > SURVIVAL_TO_GROW * (double)space_capacity(&heap->eden))
        grow_both(heap, MIN(2 * space_capacity(&heap->old), heap->old_size_on_demand));
    space_empty_around(&heap->eden, pins);
    space_empty_around(heap->from, pins);
    swap_survivors(heap);
    ages_choose_threshold(&heap->ages, space_capacity(heap->to));
    expect_promotion(heap, promoted);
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
