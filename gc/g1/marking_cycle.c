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
#include "gc/schedule/concurrent.h"
#include "gc/schedule/pause.h"
#include "gc/trace/satb.h"
#include "support/clock.h"

#define REBUILD_STEP (32 * KB)

Marker g1_marker;

static bool has_candidates;
static Region *cursor;    // The region that a concurrent phase has come to.
static char *rebuilt_to;  // The place in it.
static Region *last_seen; // One past the last region that existed at the remark.

void marking_cycle_start(void) {
    FOR_EACH_REGION(region) {
        bool covered = region->kind == REGION_OLD || region->kind == REGION_HUMONGOUS;
        *region_mark_top(region) = covered ? region->space.top : NULL;
    }
    marker_begin(&g1_marker);
    FOR_EACH_REGION(region) {
        if (region->kind == REGION_SURVIVOR) marker_add_root_range(&g1_marker, region_objects(region));
    }
    satb_start(&g1_marker);
    concurrent_start(pause_next_id());
}

static bool scan_root_regions(void) { return marker_scan_root_range(&g1_marker); }

void marking_cycle_finish_root_regions(void) {
    while (scan_root_regions()) {
    }
}

static bool mark_from_roots(void) { return marker_step(&g1_marker) || satb_drain_some(); }

// ---- Remark ----

static void count_live_or_free(Region *region) {
    Range objects = region_objects(region);
    char *mark_top = *region_mark_top(region) ? *region_mark_top(region) : objects.start;
    region->live = bitmap_count(&regions.bitmap, objects.start, mark_top) + (size_t)(objects.end - mark_top);
    if (region->live == 0)
        g1_heap_free(region);
    else if (region->kind == REGION_OLD)
        g1_region(region)->unscrubbed = (Range){objects.start, mark_top};
}

static void remark(unsigned id) {
    Pause pause = pause_begin_in_cycle(id, "Pause Remark");
    while (satb_drain_some()) {
    }
    satb_stop(&g1_marker);
    marker_finish(&g1_marker);

    young_pause_retire_old_region();
    FOR_EACH_REGION(region) {
        if (region->kind == REGION_OLD || region->kind == REGION_HUMONGOUS) count_live_or_free(region);
    }
    has_candidates = policy_choose_candidates();
    FOR_EACH_REGION(region) {
        if (has_candidates && region->kind >= REGION_OLD) g1_region(region)->rebuild_end = region->space.top;
    }
    cursor = regions.all;
    last_seen = regions.all + regions.touched;
    rebuilt_to = NULL;
    references_advance_clock();
    pause_end(&pause, true);
}

// ---- Scrubbing and rebuilding ----

// A dead object may refer to a region that has been freed. It must be gone before the marks that say so are.
static void scrub_some(Range *unscrubbed) {
    char *stop = MIN(unscrubbed->start + REBUILD_STEP, unscrubbed->end);
    while (unscrubbed->start < stop) {
        Range dead = {.start = bitmap_find(&regions.bitmap, false, unscrubbed->start, unscrubbed->end)};
        dead.end = unscrubbed->start = bitmap_find(&regions.bitmap, true, dead.start, unscrubbed->end);
        space_poison(dead);
        space_fill(dead);
    }
}

ALWAYS_INLINE void remember_slot(bool narrow, HeapSlot *slot, UNUSED void *context) {
    Object *target = slot_read(narrow, slot);
    if (target && areas_get(&g1_heap.areas, target) & AREA_REMEMBERED &&
        g1_region(region_of(target))->group != NO_GROUP)
        remembered_sets_add(slot, target);
}

// What the program stores meanwhile dirties a card, and what a pause promotes is entered by that pause.
static void rebuild_some(Region *region) {
    Range cards = {rebuilt_to ? rebuilt_to : region->space.start, NULL};
    rebuilt_to = cards.end = MIN(cards.start + REBUILD_STEP, g1_region(region)->rebuild_end);
    walk_prefetch(card_table_first_object(cards.start), cards.end);
    if (slots_are_narrow())
        walk_card_slots(true, (Unswept){0}, cards, remember_slot, NULL);
    else
        walk_card_slots(false, (Unswept){0}, cards, remember_slot, NULL);
    if (rebuilt_to == g1_region(region)->rebuild_end) g1_region(region)->rebuild_end = NULL;
}

static bool scrub_and_rebuild(void) {
    if (g1_region(cursor)->unscrubbed.start < g1_region(cursor)->unscrubbed.end) {
        scrub_some(&g1_region(cursor)->unscrubbed);
    } else if (g1_region(cursor)->rebuild_end) {
        rebuild_some(cursor);
    } else {
        cursor++;
        rebuilt_to = NULL;
    }
    return cursor < last_seen;
}

// ---- Cleanup ----

static void cleanup(unsigned id) {
    Pause pause = pause_begin_in_cycle(id, "Pause Cleanup");
    policy_record_cleanup();
    cursor = regions.all;
    pause_end(&pause, true);
}

static bool clear_marks(void) {
    bitmap_clear(&regions.bitmap, cursor->space.start, cursor->space.end);
    return ++cursor < last_seen;
}

// ---- The cycle ----

static bool mark(unsigned id) {
    int64_t start = clock_monotonic();
    Event event = {.kind = EVENT_MARKING_START, .id = id, .name = "Concurrent Mark"};
    events_emit(&event);
    events_emit(&(Event){.kind = EVENT_WORKERS, .id = id, .name = "marking", .count = 1});
    if (!concurrent_phase(EVENT_MARKING_START, "Concurrent Mark From Roots", mark_from_roots)) return false;
    if (!concurrent_pause(policy_next_pause_time(), remark)) return false;
    event.kind = EVENT_MARKING_END;
    event.duration = clock_monotonic() - start;
    events_emit(&event);
    return true;
}

static void run_cycle(unsigned id) {
    int64_t start = clock_monotonic();
    Event event = {.kind = EVENT_CYCLE_START, .id = id, .name = "Concurrent Mark Cycle"};
    events_emit(&event);
    bool completed = concurrent_phase(EVENT_MARKING_START, "Concurrent Scan Root Regions", scan_root_regions) &&
                     mark(id) &&
                     concurrent_phase(EVENT_MARKING_START, "Concurrent Rebuild Remembered Sets and Scrub Regions",
                                      scrub_and_rebuild) &&
                     concurrent_pause(policy_next_pause_time(), cleanup) &&
                     concurrent_phase(EVENT_MARKING_START, "Concurrent Cleanup for Next Mark", clear_marks);
    if (!completed) events_emit(&(Event){.kind = EVENT_MARKING_START, .id = id, .name = "Concurrent Mark Abort"});
    event.kind = EVENT_CYCLE_END;
    event.duration = clock_monotonic() - start;
    events_emit(&event);
}

void marking_cycle_abort(void) {
    if (!concurrent_abort()) return;
    satb_stop(&g1_marker);
    bitmap_clear(&regions.bitmap, regions.base, regions.base + (regions.touched << regions.shift));
}

void marking_cycle_initialize(const GcOptions *options) {
    g1_marker =
        (Marker){&regions.bitmap, (unsigned)options->parallel_gc_threads, .limits = {g1_heap.mark_tops, regions.shift}};
    gc_barriers.snapshot.log = satb_log;
    concurrent_initialize(run_cycle);
}
