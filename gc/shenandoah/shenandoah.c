// Shenandoah (Flood, Kennke, Dinn, Haley and Westrelin, 2016): one generation, compacted while the program runs.
//
// A cycle marks the heap, copies the live objects out of the regions with the most garbage, updates every reference to
// them, and only then frees those regions. References are plain addresses, and an old copy's header leads to the new.
//
//     pause | mark | pause | evacuate | pause | update references | pause | clean up
//
//   - While marking, all that was reachable at its start is marked, reachable from a grey object, or in the SATB log.
//   - From then on the program only holds new copies, and so only stores those. The load-reference barrier sees to it.
//   - Between cycles there are no old copies.
//
// If the program outruns a cycle, it stalls. If evacuation runs out of memory, the rest of the cycle is done in one
// pause: it degenerates. If a cycle does not end a stall, the next is degenerated from its start, and the last resort
// is a full collection that compacts in place.
#include "gc/schedule/cycle.h"
#include "gc/schedule/director.h"
#include "gc/schedule/workers.h"
#include "gc/shenandoah/evacuation.h"
#include "gc/shenandoah/shenandoah_log.h"
#include "gc/trace/region_compaction.h"
#include "gc/trace/satb.h"
#include "gc/trace/snapshot_marking.h"
#include "gc/trace/trace_verifier.h"

static Marker marker;
static Compactor compactor;
static const Marker *ended_marker;
static bool clears_all_soft;

static unsigned worker_count(const Cycle *cycle) {
    return (unsigned)(cycle->pause ? gc_options.parallel_gc_threads : gc_options.conc_gc_threads);
}

// A degenerated pause verifies the heap at its own start and end.
static bool is_brief(const Cycle *cycle) { return cycle->pause->is_brief; }

// ---- Marking ----

static void log_root(Object **root, UNUSED RootKind kind, UNUSED void *context) { satb_keep_alive(LOAD_RELAXED(root)); }

static bool init_mark(Cycle *cycle) {
    if (is_brief(cycle)) pause_verify_before(cycle->pause);
    pause_announce_roots(cycle->pause);
    snapshot_marking_begin(&marker, FIRST_EPOCH, region_heap_next_epoch(), clears_all_soft);
    host_defer_thread_roots(log_root);
    return true;
}

static void mark_roots(UNUSED Cycle *cycle) {
    host_finish_thread_roots();
    host_visit_global_roots(log_root, NULL);
}

static void mark(UNUSED Cycle *cycle) { snapshot_marking_run(&marker, NULL, INT64_MAX); }

static void mark_and_choose(Cycle *cycle) {
    mark(cycle);
    evacuation_choose();
    mark(cycle);
}

static bool final_mark(Cycle *cycle) {
    if (!snapshot_marking_try_end(&marker)) return false;
    ended_marker = &marker;
    if (is_brief(cycle)) pause_verify_after(cycle->pause);
    ended_marker = NULL;
    evacuation_start();
    return true;
}

// ---- The other steps ----

static void do_thread_roots(UNUSED Cycle *cycle) { host_finish_thread_roots(); }
static void settle_references(UNUSED Cycle *cycle) { snapshot_marking_settle_references(&marker); }
static void unload_classes(UNUSED Cycle *cycle) { snapshot_marking_unload_classes(&marker); }
static void free_empty_regions(UNUSED Cycle *cycle) { evacuation_free_empty(); }
static void evacuate(Cycle *cycle) { evacuation_run(worker_count(cycle), cycle->pause != NULL); }
static void update_references(Cycle *cycle) { evacuation_update(worker_count(cycle)); }
static void clean_up(UNUSED Cycle *cycle) { evacuation_clean_up(); }

// A thread may have been in the middle of a failing copy until this pause.
static bool init_update_refs(Cycle *cycle) {
    if (is_brief(cycle) && evacuation_has_failed()) return false;
    evacuation_start_updating();
    return true;
}

static bool final_update_refs(Cycle *cycle) {
    evacuation_stop();
    if (is_brief(cycle)) pause_verify_after(cycle->pause);
    return true;
}

// ---- The cycle ----

static void run_degenerated(Cycle *cycle, const char *name, void (*rest)(Cycle *cycle)) {
    pause_stop_world(NULL, "DegeneratedGC");
    Pause pause = pause_begin_in_cycle(cycle->id, name);
    cycle->pause = &pause;
    rest(cycle);
    cycle->pause = NULL;
    pause_end(&pause, true);
    pause_resume_world();
}

static void run_from_evacuation(Cycle *cycle) {
    cycle_phase(cycle, "Concurrent evacuation", evacuate);
    if ((!cycle->pause && evacuation_has_failed()) ||
        !cycle_pause(cycle, "Pause Init Update Refs", "InitUpdateRefs", init_update_refs))
        return run_degenerated(cycle, "Pause Degenerated GC (Evacuation)", run_from_evacuation);
    cycle_phase(cycle, "Concurrent update references", update_references);
    cycle_pause(cycle, "Pause Final Update Refs", "FinalUpdateRefs", final_update_refs);
    cycle_phase(cycle, "Concurrent cleanup", clean_up);
}

static void run_cycle(Cycle *cycle) {
    cycle_pause(cycle, "Pause Init Mark", "InitMark", init_mark);
    cycle_phase(cycle, "Concurrent marking roots", mark_roots);
    cycle_phase(cycle, "Concurrent marking", mark_and_choose);
    while (!cycle_pause(cycle, "Pause Final Mark", "FinalMarkStartEvac", final_mark))
        cycle_phase(cycle, "Concurrent marking", mark);
    cycle_phase(cycle, "Concurrent thread roots", do_thread_roots);
    cycle_phase(cycle, "Concurrent weak references", settle_references);
    cycle_phase(cycle, "Concurrent class unloading", unload_classes);
    cycle_phase(cycle, "Concurrent cleanup", free_empty_regions);
    if (gc_barriers.forwarding.active)
        run_from_evacuation(cycle);
    else
        cycle_phase(cycle, "Concurrent reset", clean_up);
}

static void run_full(unsigned id) {
    region_heap_await_humongous();
    pause_stop_world(NULL, "FullGC");
    Pause pause = pause_begin_in_cycle(id, "Pause Full");
    pause_announce_roots(&pause);
    region_heap_next_epoch();
    pause_phase(&pause, "Phase 1: Mark live objects");
    marker_mark_live(&marker, true);
    region_compaction_run(&compactor, &pause, REGION_REGULAR);
    pause_end(&pause, true);
    pause_resume_world();
}

static void collect(Request request) {
    Cycle cycle = {pause_next_id(), "", NULL};
    Stretch whole = cycle_begin_stretch(EVENT_COLLECTION_START, cycle.id, "Cycle", request.cause);
    clears_all_soft = request_clears_all_soft(request);
    director_cycle_begins();
    switch (request.effort) {
    case EFFORT_USUAL: run_cycle(&cycle); break;
    case EFFORT_THOROUGH: run_degenerated(&cycle, "Pause Degenerated GC (Outside of Cycle)", run_cycle); break;
    case EFFORT_LAST_RESORT: run_full(cycle.id); break;
    }
    references_advance_clock();
    director_cycle_ends();
    cycle_end_stretch(&whole);
}

// ---- The plan ----

static void verify(void) { trace_verifier_check(&(TracedHeap){evacuation_resolve, NULL, ended_marker}); }

static BarrierSet initialize(GcOptions *options, char *base) {
    unsigned workers = workers_choose_count(options);
    director_initialize(options, collect);
    region_heap_initialize(options, (Range){base, base + options->max_heap_size});
    card_table_initialize(base, options->max_heap_size); // For its object starts, which the compactor needs.
    snapshot_marking_initialize(&marker, MAX(workers, (unsigned)options->conc_gc_threads));
    compactor_initialize(&compactor, &regions.bitmap, options->max_heap_size, workers);
    // Up to a chunk is lost at the end of each compacted region, and garbage within that margin is never freed.
    compactor.chunk_size = MIN(compactor.chunk_size, regions.region_size / 64);
    evacuation_initialize(&marker);
    events_listen(shenandoah_log);
    return BARRIER_LOAD_FORWARDING | BARRIER_STORE_SNAPSHOT | SNAPSHOT_MARKING_BARRIERS;
}

const Collector shenandoah_collector = {
    .name = "Shenandoah",
    .title = "Shenandoah",
    .respects_pins = true,
    .tuning_flags = " ConcGCThreads ParallelGCThreads GCStressConcurrent ",
    .description = &shenandoah_description,
    .initialize = initialize,
    .allocate = director_allocate,
    .collect = director_collect,
    .snapshot = region_heap_snapshot,
    .verify = verify,
};
