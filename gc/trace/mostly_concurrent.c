#include "gc/trace/mostly_concurrent.h"

#include "gc/collector.h"
#include "gc/heap/memory.h"
#include "gc/schedule/pause.h"

#define RESET_STEP (4 * MB)

static MostlyConcurrentPlan plan;
static unsigned cycle_id;
static HeapSnapshot before_cycle;
static bool marking;
static char *mark_limit;
static uint8_t *saved_cards; // The "mod-union table": each card of the space that was dirty since the initial mark.
static Range marked;         // Where the bitmap may have marks.

bool mostly_concurrent_is_marking(void) { return marking; }

static size_t card_count(void) { return align_up(space_extent(plan.lists->space), CARD_SIZE) / CARD_SIZE; }

void mostly_concurrent_save_cards(void) {
    const uint8_t *cards = card_of(plan.lists->space->start);
    for (size_t i = 0, count = marking ? card_count() : 0; i < count; i++) saved_cards[i] |= cards[i];
}

// Young objects move at the next young collection, so they are read at once.
static void mark_from_young(void) {
    if (plan.add_young_roots) plan.add_young_roots(plan.marker);
    while (marker_scan_root_range(plan.marker)) {
    }
}

void mostly_concurrent_start(void) {
    Pause pause = pause_begin_in_cycle(cycle_id = pause_next_id(), "Pause Initial Mark");
    pause_announce_roots(&pause);
    before_cycle = pause.before;
    memset(saved_cards, CARD_CLEAN, card_count());
    marker_begin(plan.marker);
    mark_from_young();
    marking = true;
    concurrent_start(cycle_id);
    pause_end(&pause, true);
}

static void rescan_dirty_cards(void) {
    mostly_concurrent_save_cards();
    const Space *space = plan.lists->space;
    uint8_t *end = saved_cards + card_count();
    for (uint8_t *card = saved_cards; (card = memchr(card, CARD_DIRTY, (size_t)(end - card)));) {
        char *start = space->start + (size_t)(card - saved_cards) * CARD_SIZE;
        while (card < end && *card == CARD_DIRTY) *card++ = CARD_CLEAN;
        marker_rescan(plan.marker,
                      (Range){start, MIN(space->start + (size_t)(card - saved_cards) * CARD_SIZE, space->top)});
    }
}

static void remark(unsigned id) {
    if (plan.before_remark) plan.before_remark();
    if (!marking) return;
    Pause pause = pause_begin_in_cycle(id, "Pause Remark");
    rescan_dirty_cards();
    mark_from_young();
    marker_finish(plan.marker);
    marking = false;
    marked = (Range){plan.lists->space->start, plan.lists->space->top};
    free_lists_begin_sweep(plan.lists);
    references_advance_clock();
    pause_end(&pause, true);
}

static bool mark_step(void) { return marker_step(plan.marker); }
static bool sweep_step(void) { return free_lists_sweep(plan.lists); }

static bool reset_step(void) {
    char *end = MIN(marked.start + RESET_STEP, marked.end);
    bitmap_clear(plan.marker->bitmap, marked.start, end);
    marked.start = end;
    return marked.start < marked.end;
}

static void run_phases(unsigned id) {
    if (!concurrent_phase(EVENT_CYCLE_START, "Concurrent Mark", mark_step)) return;
    if (!concurrent_pause(0, remark)) return;
    if (!concurrent_phase(EVENT_CYCLE_START, "Concurrent Sweep", sweep_step)) return;
    plan.after_sweep(id);
    concurrent_phase(EVENT_CYCLE_START, "Concurrent Reset", reset_step);
}

static void run_cycle(unsigned id) {
    run_phases(id);
    HeapSnapshot after = gc_collector->snapshot();
    events_emit(&(Event){.kind = EVENT_CYCLE_OUTCOME, .id = id, .heap = &after, .before = &before_cycle});
}

void mostly_concurrent_abort(const char *reason) {
    if (!concurrent_abort()) return;
    events_emit(&(Event){.kind = EVENT_CYCLE_ABORTED, .id = cycle_id, .name = reason});
    if (marking) marked = (Range){plan.lists->space->start, plan.lists->space->top};
    marking = false;

    while (reset_step()) {
    }
}

void mostly_concurrent_initialize(MostlyConcurrentPlan chosen) {
    plan = chosen;
    mark_limit = plan.lists->space->limit;
    plan.marker->limits = (MarkLimits){&mark_limit, .shift = 63};
    saved_cards = memory_reserve_side_table(range_size(gc_heap) / CARD_SIZE);
    concurrent_initialize(run_cycle);
}
