#include "gc/trace/generational.h"

#include "gc/heap/tlab.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/slow_path.h"
#include "gc/trace/compactor.h"
#include "gc/trace/evacuator.h"
#include "gc/trace/verifier.h"

const FullPhaseNames numbered_phase_names = {
    .mark = "Phase 1: Mark live objects",
    .place = "Phase 2: Compute new object addresses",
    .adjust = "Phase 3: Adjust pointers",
    .move = "Phase 4: Move objects",
};

Generations generational_heap;
Marker generational_marker;

static Generations *const heap = &generational_heap;
static Space *const spaces[] = {&generational_heap.old, &generational_heap.eden, &generational_heap.survivors[0],
                                &generational_heap.survivors[1]}; // In address order.
static GenerationalPlan plan;
static Bitmap bitmap;
static Evacuator evacuator;
static Compactor compactor;

static size_t tlab_size;
static size_t pretenure_size; // An object of this size or more starts in the old generation.
static bool overflowed;       // Whether live data did not fit the old generation at the last collection.

HeapSnapshot generational_snapshot(void) { return generations_snapshot(heap); }

void generational_label_part(HeapPart *part) {
    part->is_young = part->start != heap->old.start;
    part->name = !part->is_young ? "old" : part->start == heap->eden.start ? "eden" : "survivor";
}

static Unswept unswept_old(void) { return plan.free_lists ? free_lists_unswept(plan.free_lists) : (Unswept){0}; }

// ---- The young collection ----

static Range take_buffer(Destination destination, size_t least, size_t most) {
    if (destination == TO_OLD) return generations_take_old(heap, least, most);
    return space_take(heap->to, least, most, heap->to->end);
}

static void return_buffer(Destination destination, Range buffer, char *used_end) {
    Range unused = {used_end, buffer.end};
    if (destination == TO_SURVIVOR) return space_give_back(heap->to, unused);
    generations_give_back_old(heap, unused);
    if (plan.promoted) plan.promoted((Range){buffer.start, used_end});
}

static void set_flags(const Space *space, uint8_t flags) {
    areas_set(&evacuator.areas, (Range){space->start, space->end}, flags);
}

static void prepare_full_if_near(void) {
    if (space_free(&heap->old) >= 2 * heap->expected_promotion) return;
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        compactor_prepare(&compactor, (Range){spaces[i]->start, spaces[i]->end});
}

// Returns false if a full collection must follow.
static bool collect_young(GcCause cause, bool cycle_requested) {
    if (!generations_can_collect_young(heap)) return false;
    Pause pause = pause_begin("Pause Young", cause);
    if (plan.reports_workers) pause_workers(&pause, plan.young_workers, "evacuation");
    if (plan.before_young) plan.before_young();
    set_flags(&heap->eden, AREA_YOUNG | AREA_COLLECTED);
    set_flags(heap->from, AREA_YOUNG | AREA_COLLECTED);
    set_flags(heap->to, AREA_YOUNG);

    evacuator_add_old(&evacuator, (Range){heap->old.start, heap->old.top}, unswept_old());
    evacuator_scan_cards(&evacuator);
    evacuator_copy(&evacuator);
    bool succeeded = evacuator_finish(&evacuator);

    space_grow(&heap->old, space_extent(&heap->old));
    if (succeeded) {
        generations_finish_young(heap, evacuator.copied_young, evacuator.promoted, evacuator.pins);
        references_advance_clock();
        overflowed = false;
    }
    events_emit(&(Event){.kind = succeeded ? EVENT_AGES : EVENT_PROMOTION_FAILED, .id = pause.id, .ages = &heap->ages});
    pause_end(&pause, succeeded);
    prepare_full_if_near();
    if (succeeded && plan.after_young) plan.after_young(cycle_requested);
    return succeeded;
}

// ---- The full collection ----

// Live objects fill the spaces in address order, each up to its limit. They step over what is pinned.
typedef struct {
    Range range;
    char *gap_start; // The memory from here up to the range has stayed free.
} Obstacle;

typedef struct {
    size_t space;
    char *tops[COUNT_OF(spaces)];
    VECTOR(Obstacle) obstacles;
    size_t passed; // Obstacles.
    size_t young_live;
} Filling;

// Returns NULL if the space that is being filled has no more.
static Obstacle *next_obstacle(const Filling *filling) {
    Obstacle *next = filling->passed < filling->obstacles.count ? &filling->obstacles.items[filling->passed] : NULL;
    return next && next->range.start < spaces[filling->space]->limit ? next : NULL;
}

static size_t room_ahead(const Filling *filling) {
    const Obstacle *next = next_obstacle(filling);
    return (size_t)((next ? next->range.start : spaces[filling->space]->limit) - filling->tops[filling->space]);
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
    if (source >= heap->eden.start) filling->young_live += live;
    while (live > room_ahead(filling)) step_ahead(filling);
    filling->tops[filling->space] += live;
    return filling->tops[filling->space] - live;
}

static void finish_filling(Filling *filling) {
    while (filling->space < COUNT_OF(spaces)) step_ahead(filling);
    if (plan.free_lists) free_lists_reset(plan.free_lists);
    const Obstacle *obstacle = filling->obstacles.items, *end = obstacle + filling->obstacles.count;
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        space_forget_gaps(spaces[i]);
        space_set_top(spaces[i], filling->tops[i]);
        for (; obstacle < end && obstacle->range.start < spaces[i]->limit; obstacle++) {
            Range gap = {obstacle->gap_start, obstacle->range.start};
            spaces[i]->pinned += range_size(obstacle->range);
            if (spaces[i] == &heap->old && plan.free_lists) {
                space_poison(gap);
                free_lists_give_back(plan.free_lists, gap);
            } else {
                space_add_gap(spaces[i], gap);
            }
        }
    }
    free(filling->obstacles.items);
}

static void start_phase(Pause *pause, const char *name) {
    if (name) pause_phase(pause, name);
}

static void collect_full(GcCause cause, bool clear_all_soft) {
    Pause pause = pause_begin("Pause Full", cause);
    if (plan.before_full) plan.before_full(cause);
    start_phase(&pause, plan.phase_names->mark);
    marker_mark_live(&generational_marker, clear_all_soft);

    start_phase(&pause, plan.phase_names->place);
    Filling filling = {0};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        compactor_add(&compactor, (Range){spaces[i]->start, spaces[i]->top});
        filling.tops[i] = spaces[i]->start;
    }
    compactor_place(&compactor, place, &filling);
    start_phase(&pause, plan.phase_names->compute_addresses);
    compactor_compute_addresses(&compactor);
    start_phase(&pause, plan.phase_names->adjust);
    plan.compacts_in_one_pass ? compactor_adjust_roots(&compactor) : compactor_adjust_pointers(&compactor);
    start_phase(&pause, plan.phase_names->move);
    plan.compacts_in_one_pass ? compactor_adjust_and_move_objects(&compactor) : compactor_move_objects(&compactor);

    start_phase(&pause, plan.phase_names->finish);
    finish_filling(&filling);
    generations_finish_full(heap, filling.young_live);
    references_advance_clock();
    overflowed = !space_is_empty(&heap->eden) || heap->eden.pinned > space_capacity(&heap->eden) / 2;
    pause_end(&pause, true);
}

void generational_collect_young(GcCause cause) {
    if (!collect_young(cause, false)) collect_full(cause, false);
}

static void collect_on_request(GcCause cause, CollectionScope scope) {
    if (scope == COLLECT_FULL || !collect_young(cause, scope == COLLECT_CONCURRENT))
        collect_full(cause, cause == GC_CAUSE_METADATA_CLEAR_SOFT);
}

void generational_collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    slow_path_collect(collect_on_request, mutator, cause, scope);
}

// ---- Allocating ----

static bool belongs_in_eden(size_t size) { return size < pretenure_size && size <= space_capacity(&heap->eden); }

// Allocates where the object belongs. In a heap that has overflowed, any room will do, since collecting is costly.
static Object *allocate_in_place(Mutator *mutator, size_t size) {
    if (!belongs_in_eden(size)) return generations_allocate_old(heap, mutator, size);
    Object *object = tlab_allocate(mutator, &heap->eden, tlab_size, size);
    if (!object && overflowed) object = generations_allocate_old(heap, mutator, size);
    if (!object && overflowed) object = (Object *)space_allocate(mutator, heap->from, size);
    return object;
}

static Object *allocate_after_young(Mutator *mutator, size_t size) {
    bool collected = belongs_in_eden(size) && collect_young(GC_CAUSE_ALLOCATION_FAILURE, false);
    return collected ? allocate_in_place(mutator, size) : NULL;
}

// The object goes to any space that can grow to hold it.
static Object *allocate_after_full(Mutator *mutator, size_t size, bool clear_all_soft) {
    collect_full(GC_CAUSE_ALLOCATION_FAILURE, clear_all_soft);
    Object *object = allocate_in_place(mutator, size);
    if (object) return object;
    if (size <= (size_t)(heap->old.limit - heap->old.top)) {
        // The slack spares the next large object a full collection of its own.
        space_grow(&heap->old, 2 * (space_used(&heap->old) + size));
        return generations_allocate_old(heap, mutator, size);
    }
    if (size > (size_t)(heap->eden.limit - heap->eden.top)) return NULL;
    space_grow(&heap->eden, space_used(&heap->eden) + size);
    return (Object *)space_allocate(mutator, &heap->eden, size);
}

static const SlowPath slow_path = {allocate_in_place, allocate_after_young, allocate_after_full,
                                   &generational_marker.references};

Object *generational_allocate(Mutator *mutator, size_t size) {
    generations_prepare_young(heap);
    Object *object = belongs_in_eden(size) ? tlab_allocate(mutator, &heap->eden, tlab_size, size) : NULL;
    if (LIKELY(object)) return object;

    if (!belongs_in_eden(size) && plan.cycle_is_due && plan.cycle_is_due(size))
        generational_collect(mutator, GC_CAUSE_ALLOCATION_FAILURE, COLLECT_CONCURRENT);
    return slow_path_allocate(&slow_path, mutator, size);
}

// ---- Setting up ----

void generational_verify(void) {
    VerifiedHeap verified = {.reserved = {heap->old.start, heap->survivors[1].limit}, .areas = &evacuator.areas};
    verifier_add(&verified, &heap->old, true, unswept_old());
    for (size_t i = 1; i < COUNT_OF(spaces); i++) {
        set_flags(spaces[i], AREA_YOUNG);
        verifier_add(&verified, spaces[i], false, (Unswept){0});
    }
    verifier_check(&verified);
}

BarrierSet generational_initialize(GenerationalPlan chosen, GcOptions *options, char *base) {
    plan = chosen;
    generations_initialize(heap, options, base);
    bitmap_initialize(&bitmap, base, options->max_heap_size);
    heap->free_lists = plan.free_lists;
    if (plan.free_lists) *plan.free_lists = (FreeLists){.space = &heap->old, .live = &bitmap};

    generational_marker = (Marker){.bitmap = &bitmap, .worker_count = plan.full_workers};
    compactor_initialize(&compactor, &bitmap, options->max_heap_size, plan.full_workers);
    evacuator = (Evacuator){.worker_count = plan.young_workers, .ages = &heap->ages, take_buffer, return_buffer};
    areas_initialize(&evacuator.areas, base, options->max_heap_size, (unsigned)__builtin_ctzl(SPACE_GRANULE));

    pretenure_size = options->pretenure_size_threshold ? options->pretenure_size_threshold : SIZE_MAX;
    // No object that should be pretenured may fit in a TLAB, where the collector would not see it.
    tlab_size =
        MIN(tlab_choose_size(options, space_capacity(&heap->eden)), align_down(pretenure_size, OBJECT_ALIGNMENT));
    return BARRIER_STORE_CARD;
}
