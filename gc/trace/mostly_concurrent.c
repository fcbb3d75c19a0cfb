#include "gc/trace/mostly_concurrent.h"

#include "gc/heap/memory.h"

#define RESET_STEP (4 * MB)

void mostly_concurrent_initialize(MostlyConcurrent *state, FreeLists *lists, Marker *marker, CycleStep *run_cycle) {
    state->driver = (Driver){.run = run_cycle, .owner = state};
    state->lists = lists;
    state->marker = marker;
    state->saved_cards = memory_reserve_side_table(range_size(gc_heap) / CARD_SIZE);
    marker->limits = (MarkLimits){&lists->space->limit, .shift = 63}; // The whole heap is one area.
}

// ---- Marking ----

static size_t card_count(const Space *space) { return align_up(space_extent(space), CARD_SIZE) / CARD_SIZE; }

void mostly_concurrent_save_cards(MostlyConcurrent *state) {
    assert(gc_is_paused());
    const uint8_t *cards = card_of(state->lists->space->start);
    uint8_t *saved = state->saved_cards;
    for (size_t i = 0, count = state->is_marking ? card_count(state->lists->space) : 0; i < count; i++)
        saved[i] |= cards[i];
}

// Young objects move at the next young collection, so they are read at once.
static void mark_from_young(const MostlyConcurrent *state) {
    if (state->add_young_roots) state->add_young_roots();
    marker_scan_root_ranges(state->marker, state->marker->worker_count, NULL);
}

void mostly_concurrent_initial_mark(MostlyConcurrent *state) {
    assert(!state->is_marking && state->marked.start == state->marked.end);
    Pause pause = pause_begin(WORK_MAJOR | WORK_MARK_START, "Pause Initial Mark", GC_CAUSE_NONE);
    pacer_cycle_started(&state->pacer);
    memset(state->saved_cards, CARD_CLEAN, card_count(state->lists->space));
    marker_begin(state->marker);
    mark_from_young(state);
    state->is_marking = true;
    driver_start(&state->driver, pause.id, GC_CAUSE_NONE);
    pause_end(&pause);
}

void mostly_concurrent_mark(Cycle *cycle) {
    const MostlyConcurrent *state = cycle->driver->owner;
    while (cycle_yield(cycle) && !marker_run_until(state->marker, 1, cycle_yield_flag(cycle))) {
    }
}

static void rescan_dirty_cards(MostlyConcurrent *state) {
    mostly_concurrent_save_cards(state);
    const Space *space = state->lists->space;
    uint8_t *saved = state->saved_cards, *end = saved + card_count(space);
    for (uint8_t *card = saved; (card = memchr(card, CARD_DIRTY, (size_t)(end - card)));) {
        char *start = space->start + (size_t)(card - saved) * CARD_SIZE;
        while (card < end && *card == CARD_DIRTY) *card++ = CARD_CLEAN;
        marker_rescan(state->marker,
                      (Range){start, MIN(space->start + (size_t)(card - saved) * CARD_SIZE, space->top)});
    }
}

static void end_marking(MostlyConcurrent *state) {
    if (state->is_marking) state->marked = space_objects(state->lists->space);
    state->is_marking = false;
}

void mostly_concurrent_remark(Cycle *cycle) {
    MostlyConcurrent *state = cycle->driver->owner;
    assert(state->is_marking);
    Pause pause = pause_begin_in_cycle(cycle->id, WORK_MAJOR | WORK_MARK_END, "Pause Remark");
    rescan_dirty_cards(state);
    mark_from_young(state);
    marker_finish(state->marker);
    end_marking(state);
    free_lists_begin_sweep(state->lists);
    references_advance_clock();
    pause_end(&pause);
}

// ---- Sweeping and resetting ----

void mostly_concurrent_sweep(Cycle *cycle) {
    MostlyConcurrent *state = cycle->driver->owner;
    while (cycle_yield(cycle) && free_lists_sweep(state->lists)) {
    }
    if (!cycle_is_aborted(cycle)) pacer_cycle_ended(&state->pacer);
}

static void clear_marks(MostlyConcurrent *state, char *end) {
    if (state->marked.start < end) bitmap_clear(state->marker->bitmap, state->marked.start, end);
    state->marked.start = end;
}

void mostly_concurrent_reset(Cycle *cycle) {
    MostlyConcurrent *state = cycle->driver->owner;
    while (cycle_yield(cycle) && state->marked.start < state->marked.end)
        clear_marks(state, MIN(state->marked.start + RESET_STEP, state->marked.end));
}

void mostly_concurrent_abort(MostlyConcurrent *state, bool was_too_slow) {
    if (!driver_abort(&state->driver)) return;
    const char *reason = was_too_slow ? "Concurrent mode failure" : "Concurrent mode interrupted";
    events_emit(&(Event){.kind = EVENT_CYCLE_ABORTED, .id = state->driver.id, .name = reason});
    end_marking(state);
    clear_marks(state, state->marked.end);
}
