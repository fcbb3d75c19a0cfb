// The concurrent marking cycle. It finds out how much of each old region is live, so that mixed pauses can take those
// with the most garbage first.
//
//   1. At the end of a young pause: note each old region's top, grey the roots, and turn the SATB barrier on.
//   2. Scan the root regions, the survivors of that pause, and mark from the roots.
//   3. Remark, a pause: finish marking, free the regions with nothing live, and choose the candidates.
//   4. Scrub the dead objects into fillers, and rebuild the candidates' remembered sets.
//   5. Cleanup, a pause: let mixed pauses begin.
//   6. Clear the bitmap.
#include "gc/g1/pauses.h"
#include "gc/g1/policy.h"
#include "gc/schedule/cycle.h"
#include "gc/trace/satb.h"

#define REBUILD_STEP (32 * KB)

Driver g1_driver;
Marker g1_marker;

static SatbLog satb;
static Region *last_seen; // One past the last region that existed at the remark.

// ---- Marking ----

static void log_object(Object *object) { satb_log(&satb, object); }

void marking_cycle_start(GcCause cause) {
    assert(gc_is_paused() && regions->counts[REGION_EDEN] == 0);
    FOR_EACH_REGION(region, regions) {
        bool covered = region->kind == REGION_OLD || region->kind == REGION_HUMONGOUS;
        *region_mark_top(region) = covered ? region->space.top : NULL;
    }
    marker_begin(&g1_marker);
    FOR_EACH_REGION(region, regions) {
        if (region->kind == REGION_SURVIVOR) marker_add_root_range(&g1_marker, region_objects(region));
    }
    satb_start(&g1_marker);
    driver_start(&g1_driver, pause_next_id(), cause);
}

static unsigned concurrent_workers(void) { return (unsigned)gc_options.conc_gc_threads; }

static void scan_root_regions(Cycle *cycle) {
    while (cycle_yield(cycle) && !marker_scan_root_ranges(&g1_marker, concurrent_workers(), cycle_yield_flag(cycle))) {
    }
}

void marking_cycle_finish_root_regions(void) { marker_scan_root_ranges(&g1_marker, g1_marker.worker_count, NULL); }

static void mark_from_roots(Cycle *cycle) {
    while (cycle_yield(cycle) &&
           (!marker_run_until(&g1_marker, concurrent_workers(), cycle_yield_flag(cycle)) || satb_drain_some(&satb))) {
    }
}

// ---- Remark ----

static bool was_marked(const Region *region) { return region->kind == REGION_OLD || region->kind == REGION_HUMONGOUS; }

static void count_live(size_t index, UNUSED void *context) {
    Region *region = &regions->all[index];
    if (!was_marked(region)) return;
    Range objects = region_objects(region);
    char *mark_top = *region_mark_top(region) ? *region_mark_top(region) : objects.start;
    region->live = bitmap_count(&regions->bitmap, objects.start, mark_top) + (size_t)(objects.end - mark_top);
    if (region->kind == REGION_OLD) g1_region(region)->unscrubbed = (Range){objects.start, mark_top};
}

static void remark(UNUSED Cycle *cycle) {
    while (satb_drain_some(&satb)) {
    }
    satb_stop(&g1_marker);
    marker_finish(&g1_marker);

    young_pause_retire_old_region();
    g1_for_each_region(count_live, NULL);
    workers_count(regions->touched);
    FOR_EACH_REGION(region, regions) {
        if (was_marked(region) && region->live == 0) g1_heap_free(region);
    }
    bool has_candidates = policy_choose_candidates();
    FOR_EACH_REGION(region, regions) {
        if (has_candidates && region->kind >= REGION_OLD) g1_region(region)->rebuild_end = region->space.top;
    }
    last_seen = regions->all + regions->touched;
    references_advance_clock();
}

// ---- Scrubbing and rebuilding ----

// A dead object may refer to a region that has been freed. It must be gone before the marks that say so are.
static void scrub_some(Range *unscrubbed) {
    char *stop = MIN(unscrubbed->start + REBUILD_STEP, unscrubbed->end);
    while (unscrubbed->start < stop) {
        Range dead = {.start = bitmap_find(&regions->bitmap, false, unscrubbed->start, unscrubbed->end)};
        dead.end = unscrubbed->start = bitmap_find(&regions->bitmap, true, dead.start, unscrubbed->end);
        space_poison(dead);
        space_fill(dead);
    }
}

ALWAYS_INLINE void remember_slot(bool narrow, HeapSlot *slot, UNUSED void *context) {
    Object *target = slot_read(narrow, slot);
    if (target && areas_get(&g1_heap.areas, target) & AREA_REMEMBERED &&
        g1_region(region_of(regions, target))->group != NO_GROUP)
        remembered_sets_add(slot, target);
}

// What the program stores meanwhile dirties a card, and what a pause promotes is entered by that pause.
static char *rebuild_some(G1Region *state, char *start) {
    Range cards = {start, MIN(start + REBUILD_STEP, state->rebuild_end)};
    walk_prefetch(card_table_first_object(cards.start), cards.end);
    slots_are_narrow() ? walk_card_slots(true, (Unswept){0}, cards, remember_slot, NULL)
                       : walk_card_slots(false, (Unswept){0}, cards, remember_slot, NULL);
    if (cards.end == state->rebuild_end) state->rebuild_end = NULL;
    return cards.end;
}

// A pause may free the region during any yield. That resets its state, and so ends both loops.
static void scrub_and_rebuild(Cycle *cycle) {
    for (const Region *region = regions->all; region < last_seen; region++) {
        G1Region *state = g1_region(region);
        while (cycle_yield(cycle) && state->unscrubbed.start < state->unscrubbed.end) scrub_some(&state->unscrubbed);
        for (char *at = region->space.start; cycle_yield(cycle) && state->rebuild_end;) at = rebuild_some(state, at);
    }
}

// ---- Cleanup ----

static void cleanup(Cycle *cycle) { policy_record_cleanup(cycle->request.cause); }

static void clear_marks(Cycle *cycle) {
    for (const Region *region = regions->all; cycle_yield(cycle) && region < last_seen; region++)
        bitmap_clear(&regions->bitmap, region->space.start, region->space.end);
}

// ---- The cycle ----

// It keeps its distance from the pause before, as -XX:GCPauseIntervalMillis asks.
static void run_pause(Cycle *cycle, Work work, const char *name, CycleStep *step) {
    if (!gc_options.is_repeatable) cycle_sleep_until(cycle, policy_next_pause_time());
    cycle_pause(cycle, work, name, CYCLE_OPERATION, step);
}

static void mark(Cycle *cycle) {
    if (cycle_is_aborted(cycle)) return;
    Interval marking = interval_begin(EVENT_CONCURRENT_START, cycle->id, cycle->work, "Concurrent Mark", GC_CAUSE_NONE);
    events_emit(&(Event){.kind = EVENT_WORKERS, .id = cycle->id, .name = "marking", .count = concurrent_workers()});
    cycle_phase(cycle, "Concurrent Mark From Roots", mark_from_roots);
    run_pause(cycle, WORK_MARK_END, "Pause Remark", remark);
    if (!cycle_is_aborted(cycle)) interval_end(&marking);
}

static void run_cycle(Cycle *cycle) {
    Interval whole =
        interval_begin(EVENT_CONCURRENT_START, cycle->id, WORK_CYCLE, "Concurrent Mark Cycle", GC_CAUSE_NONE);
    cycle_phase(cycle, "Concurrent Scan Root Regions", scan_root_regions);
    mark(cycle);
    cycle_phase(cycle, "Concurrent Rebuild Remembered Sets and Scrub Regions", scrub_and_rebuild);
    run_pause(cycle, 0, "Pause Cleanup", cleanup);
    cycle_phase(cycle, "Concurrent Cleanup for Next Mark", clear_marks);
    if (cycle_is_aborted(cycle))
        interval_begin(EVENT_CONCURRENT_START, cycle->id, cycle->work, "Concurrent Mark Abort", GC_CAUSE_NONE);
    interval_end(&whole);
}

void marking_cycle_abort(void) {
    if (!driver_abort(&g1_driver)) return;
    satb_stop(&g1_marker);
    bitmap_clear(&regions->bitmap, regions->base, regions_touched(regions).end);
}

void marking_cycle_initialize(const GcOptions *options) {
    g1_driver.run = run_cycle;
    g1_marker = (Marker){&regions->bitmap,
                         (unsigned)MAX(options->parallel_gc_threads, options->conc_gc_threads),
                         {g1_heap.mark_tops, regions->shift},
                         .log = &satb};
    gc_barriers.snapshot.log = log_object;
}
