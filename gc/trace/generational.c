#include "gc/trace/generational.h"

#include "gc/trace/verifier.h"

static Unswept unswept_old(const Generations *generations) {
    return generations->free_lists ? free_lists_unswept(generations->free_lists) : (Unswept){0};
}

// ---- The young collection ----

// Growing the old generation is much cheaper than a failure, so promotion may go up to its limit.
static Range take_buffer(void *context, Destination destination, size_t least, size_t most) {
    Generations *generations = &((GenerationalHeap *)context)->generations;
    if (destination == TO_SURVIVOR) return space_take(generations->to, least, most, generations->to->end);
    if (generations->free_lists) return free_lists_take(generations->free_lists, least, most);
    return space_take(&generations->old, least, most, generations->old.limit);
}

static void return_buffer(void *context, Destination destination, Range buffer, char *used_end) {
    GenerationalHeap *heap = context;
    Range unused = {used_end, buffer.end};
    if (destination == TO_SURVIVOR) return space_give_back(heap->generations.to, unused);
    FreeLists *lists = heap->generations.free_lists;
    lists ? free_lists_give_back(lists, unused) : space_give_back(&heap->generations.old, unused);
    if (heap->promoted) heap->promoted((Range){buffer.start, used_end});
}

static void set_flags(GenerationalHeap *heap, const Space *space, uint8_t flags) {
    areas_set(&heap->evacuator.areas, (Range){space->start, space->end}, flags);
}

void generational_begin_young(GenerationalHeap *heap) {
    Generations *generations = &heap->generations;
    assert(space_is_empty(generations->to));
    set_flags(heap, &generations->eden, AREA_YOUNG | AREA_COLLECTED);
    set_flags(heap, generations->from, AREA_YOUNG | AREA_COLLECTED);
    set_flags(heap, generations->to, AREA_YOUNG);
    evacuator_add_old(&heap->evacuator, space_objects(&generations->old), unswept_old(generations));
}

void generational_end_young(GenerationalHeap *heap, const Pause *pause) {
    Generations *generations = &heap->generations;
    const Evacuator *evacuator = &heap->evacuator;
    space_grow(&generations->old, space_extent(&generations->old));
    if (pause->has_failed) return events_emit(&(Event){.kind = EVENT_PROMOTION_FAILED, .id = pause->id});
    generations_finish_young(generations, evacuator->copied_young, evacuator->promoted, evacuator->pins);
    references_advance_clock();
    events_emit(&(Event){.kind = EVENT_AGES, .id = pause->id, .ages = &generations->ages});

    bool full_is_near = space_free(&generations->old) < 2 * generations->expected_promotion;
    for (size_t i = 0; full_is_near && i < COUNT_OF(heap->spaces); i++)
        compactor_prepare(&heap->compactor, (Range){heap->spaces[i]->start, heap->spaces[i]->end});
}

// ---- The full collection ----

// Live objects fill the spaces in address order, each up to its limit. They step over what is pinned.
typedef struct {
    Range range;
    char *gap_start; // The memory from here up to the range has stayed free.
} Obstacle;

typedef struct Filling {
    Space *const *spaces;
    size_t space; // The one that is being filled.
    char *tops[GENERATIONS_SPACE_COUNT];
    VECTOR(Obstacle) obstacles;
    size_t passed; // Obstacles.
    size_t young_live;
} Filling;

// Returns NULL if the space that is being filled has no more.
static Obstacle *next_obstacle(const Filling *filling) {
    Obstacle *next = filling->passed < filling->obstacles.count ? &filling->obstacles.items[filling->passed] : NULL;
    return next && next->range.start < filling->spaces[filling->space]->limit ? next : NULL;
}

static size_t room_ahead(const Filling *filling) {
    const Obstacle *next = next_obstacle(filling);
    return (size_t)((next ? next->range.start : filling->spaces[filling->space]->limit) -
                    filling->tops[filling->space]);
}

static void step_ahead(Filling *filling) {
    Obstacle *next = next_obstacle(filling);
    if (!next) return (void)filling->space++;
    next->gap_start = filling->tops[filling->space];
    filling->tops[filling->space] = next->range.end;
    filling->passed++;
}

static char *place(char *source, size_t live, bool is_pinned, void *context) {
    Filling *filling = context;
    if (is_pinned) {
        VECTOR_PUSH(&filling->obstacles, (Obstacle){.range = {source, source + live}});
        return source;
    }
    if (source >= filling->spaces[GENERATIONS_EDEN]->start) filling->young_live += live;
    while (live > room_ahead(filling)) step_ahead(filling);
    filling->tops[filling->space] += live;
    return filling->tops[filling->space] - live;
}

void generational_place(GenerationalHeap *heap) {
    heap->filling = allocate_zeroed(1, sizeof(Filling));
    heap->filling->spaces = heap->spaces;
    for (size_t i = 0; i < COUNT_OF(heap->spaces); i++) {
        compactor_add(&heap->compactor, space_objects(heap->spaces[i]));
        heap->filling->tops[i] = heap->spaces[i]->start;
    }
    compactor_place(&heap->compactor, place, heap->filling);
}

static void reuse_gap(Space *space, FreeLists *lists, Range gap) {
    if (!lists || lists->space != space) return space_add_gap(space, gap);
    space_poison(gap);
    free_lists_give_back(lists, gap);
}

void generational_end_full(GenerationalHeap *heap, const Pause *pause) {
    AUTO_FREE Filling *filling = heap->filling;
    while (filling->space < COUNT_OF(heap->spaces)) step_ahead(filling);
    if (heap->generations.free_lists) free_lists_reset(heap->generations.free_lists);
    const Obstacle *obstacle = filling->obstacles.items, *end = obstacle + filling->obstacles.count;
    for (size_t i = 0; i < COUNT_OF(heap->spaces); i++) {
        Space *space = heap->spaces[i];
        space_forget_gaps(space);
        space_set_top(space, filling->tops[i]);
        for (; obstacle < end && obstacle->range.start < space->limit; obstacle++) {
            space->pinned += range_size(obstacle->range);
            reuse_gap(space, heap->generations.free_lists, (Range){obstacle->gap_start, obstacle->range.start});
        }
    }
    free(filling->obstacles.items);
    generations_finish_full(&heap->generations, filling->young_live);
    if (sizing_may_shrink(pause_cause(pause))) generations_shrink(&heap->generations);
    references_advance_clock();
}

// ---- Setting up ----

void generational_verify(GenerationalHeap *heap) {
    VerifiedHeap verified = {.areas = &heap->evacuator.areas};
    verifier_add(&verified, &heap->generations.old, true, unswept_old(&heap->generations));
    for (size_t i = GENERATIONS_EDEN; i < COUNT_OF(heap->spaces); i++) {
        set_flags(heap, heap->spaces[i], AREA_YOUNG);
        verifier_add(&verified, heap->spaces[i], false, (Unswept){0});
    }
    verifier_check(&verified);
}

BarrierSet generational_initialize(GenerationalHeap *heap, GcOptions *options, unsigned young_workers,
                                   unsigned full_workers) {
    Generations *generations = &heap->generations;
    generations_initialize(generations, options);
    Space *spaces[] = {&generations->old, &generations->eden, generations->from, generations->to};
    memcpy(heap->spaces, spaces, sizeof spaces);

    heap->evacuator = (Evacuator){.worker_count = young_workers, &generations->ages, take_buffer, return_buffer, heap};
    areas_initialize(&heap->evacuator.areas, (unsigned)__builtin_ctzl(SPACE_GRANULE));
    bitmap_initialize(&heap->bitmap, gc_heap.start, range_size(gc_heap));
    heap->marker = (Marker){.bitmap = &heap->bitmap, .worker_count = full_workers};
    compactor_initialize(&heap->compactor, &heap->bitmap, full_workers);
    gc_barriers.cards.spare_new_objects = true;
    return BARRIER_STORE_CARD;
}
