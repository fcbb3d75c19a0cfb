// Shenandoah (Flood, Kennke, Dinn, Haley and Westrelin, 2016): one generation, compacted while the program runs.
//
// The problem. While an object is being moved there are two copies of it, and a write to the old one would be lost.
//
// The idea. References stay plain addresses, and an old copy's header holds the address of the new one. While objects
// are moving, a *load-reference barrier* checks each reference that the program reads. If it leads into a region that
// is being emptied, the barrier follows it to the new copy, which it first makes if need be. So the program only ever
// sees new copies. Since the old headers are needed until every reference has been updated, the regions are freed only
// then. (ZGC keeps the new addresses in tables of their own, and can free a region at once.)
//
//     pause | mark | pause | evacuate | pause | update references | pause | clean up
//
// Invariants:
//   - While marking, all that was reachable at its start is marked, reachable from a grey object, or in the SATB log.
//   - From then on the program only holds new copies, and so only stores those. This is the *to-space invariant*.
//   - Between cycles there are no old copies.
//
// If the program outruns a cycle, it stalls. If evacuation runs out of memory, the rest of the cycle is done in one
// pause: it *degenerates*. If a cycle does not end a stall, the next is degenerated from its start, and the last resort
// is a full collection that compacts in place. The phases are listed in run_cycle.
#include "gc/schedule/concurrent_allocator.h"
#include "gc/schedule/cycle.h"
#include "gc/schedule/workers.h"
#include "gc/shenandoah/evacuation.h"
#include "gc/shenandoah/shenandoah_log.h"
#include "gc/trace/region_compaction.h"
#include "gc/trace/trace_verifier.h"

RegionHeap shenandoah_heap;
Marker shenandoah_marker;

static RegionHeap *const heap = &shenandoah_heap;
static Marker *const marker = &shenandoah_marker;
static ConcurrentAllocator allocator;
static SatbLog satb;
static Compactor compactor;

static unsigned worker_count(const Cycle *cycle) {
    return (unsigned)(cycle->pause ? gc_options.parallel_gc_threads : gc_options.conc_gc_threads);
}

// ---- Marking ----

static void log_root(Object **root, UNUSED RootKind kind, UNUSED void *context) {
    snapshot_keep_alive(LOAD_RELAXED(root));
}

static void init_mark(Cycle *cycle) {
    snapshot_marking_begin(marker, FIRST_EPOCH, region_heap_next_epoch(heap), request_clears_all_soft(cycle->request));
    host_defer_thread_roots(log_root);
}

static void mark_roots(UNUSED Cycle *cycle) {
    host_finish_thread_roots();
    host_visit_global_roots(log_root, NULL);
}

static void mark(UNUSED Cycle *cycle) { snapshot_marking_run(marker, NULL, INT64_MAX); }

static void mark_and_choose(Cycle *cycle) {
    mark(cycle);
    evacuation_choose();
    mark(cycle);
}

static void try_final_mark(Cycle *cycle) {
    snapshot_marking_try_end(marker, cycle->pause);
    if (!marker->is_logged) evacuation_start();
}

// If the pause finds more than a moment's work left, the marking goes on beside the program and tries again.
static void final_mark(Cycle *cycle) {
    for (;;) {
        cycle_pause(cycle, WORK_BRIEF | WORK_MARK_END, "Pause Final Mark", "FinalMarkStartEvac", try_final_mark);
        if (!marker->is_logged) return;
        cycle_phase(cycle, "Concurrent marking", mark);
    }
}

// ---- The other steps ----

static void do_thread_roots(UNUSED Cycle *cycle) { host_finish_thread_roots(); }
static void process_references(UNUSED Cycle *cycle) { snapshot_marking_process_references(marker); }
static void unload_classes(UNUSED Cycle *cycle) { snapshot_marking_unload_classes(marker); }
static void free_empty_regions(UNUSED Cycle *cycle) { evacuation_free_empty(); }
static void evacuate(Cycle *cycle) { evacuation_run(worker_count(cycle), cycle->pause != NULL); }
static void update_references(Cycle *cycle) { evacuation_update(worker_count(cycle)); }
static void clean_up(UNUSED Cycle *cycle) { evacuation_clean_up(); }

// A thread may have been in the middle of a failing copy until this pause. A degenerated one has copied all that it
// can.
static void init_update_refs(Cycle *cycle) {
    if (!(cycle->pause->whole.event.work & WORK_BRIEF && evacuation_has_failed())) evacuation_start_updating();
}

static void final_update_refs(Cycle *cycle) {
    evacuation_stop();
    pause_verify_after(cycle->pause);
}

static void reclaim(Cycle cycle, CycleStep *step) {
    cycle.work |= WORK_RECLAIM;
    cycle_phase(&cycle, "Concurrent cleanup", step);
    allocator_wake_stalled(&allocator);
}

// ---- The cycle ----

// Returns whether the rest of the cycle has to be done in one pause.
static bool degenerates(const Cycle *cycle) { return !cycle->pause && evacuation_has_failed(); }

static void run_from_evacuation(Cycle *cycle) {
    cycle_phase(cycle, "Concurrent evacuation", evacuate);
    if (!degenerates(cycle))
        cycle_pause(cycle, WORK_BRIEF, "Pause Init Update Refs", "InitUpdateRefs", init_update_refs);
    if (degenerates(cycle))
        return cycle_pause(cycle, 0, "Pause Degenerated GC (Evacuation)", "DegeneratedGC", run_from_evacuation);
    cycle_phase(cycle, "Concurrent update references", update_references);
    cycle_pause(cycle, WORK_BRIEF, "Pause Final Update Refs", "FinalUpdateRefs", final_update_refs);
    reclaim(*cycle, clean_up);
}

static void run_cycle(Cycle *cycle) {
    cycle_pause(cycle, WORK_BRIEF | WORK_MARK_START, "Pause Init Mark", "InitMark", init_mark);
    cycle_phase(cycle, "Concurrent marking roots", mark_roots);
    cycle_phase(cycle, "Concurrent marking", mark_and_choose);
    final_mark(cycle);
    cycle_phase(cycle, "Concurrent thread roots", do_thread_roots);
    cycle_phase(cycle, "Concurrent weak references", process_references);
    cycle_phase(cycle, "Concurrent class unloading", unload_classes);
    reclaim(*cycle, free_empty_regions);
    if (gc_barriers.forwarding.active)
        run_from_evacuation(cycle);
    else
        cycle_phase(cycle, "Concurrent reset", clean_up);
}

static void mark_compact(Cycle *cycle) {
    region_heap_next_epoch(heap);
    pause_phase(cycle->pause, "Phase 1: Mark live objects");
    marker_mark_live(marker, true);
    region_compaction_run(&heap->regions, &compactor, cycle->pause, REGION_REGULAR);
}

static void collect(Cycle *cycle) {
    Interval whole = interval_begin(EVENT_COLLECTION_START, cycle->id, cycle->work, "Cycle", cycle->request.cause);
    allocator_cycle_begins(&allocator);
    switch (cycle->request.effort) {
    case EFFORT_USUAL: run_cycle(cycle); break;
    case EFFORT_THOROUGH:
        cycle_pause(cycle, WORK_MARK_START, "Pause Degenerated GC (Outside of Cycle)", "DegeneratedGC", run_cycle);
        break;
    case EFFORT_LAST_RESORT:
        region_heap_await_humongous(heap);
        cycle_pause(cycle, WORK_FULL, "Pause Full", "FullGC", mark_compact);
    }
    references_advance_clock();
    allocator_cycle_ends(&allocator);
    interval_end(&whole);
}

// ---- The plan ----

static Object *allocate(Mutator *mutator, size_t size) { return allocator_allocate(&allocator, mutator, size); }
static HeapSnapshot snapshot(void) { return region_heap_snapshot(heap); }
static void verify(void) { trace_verifier_check(&(TracedHeap){evacuation_resolve, NULL, marker}); }
static void log_object(Object *object) { satb_log(&satb, object); }
static Object *load_weak(BarrierSet set, HeapSlot *slot) { return snapshot_marking_load_weak(marker, set, slot); }

static BarrierSet initialize(GcOptions *options) {
    unsigned workers = workers_choose_count(options);
    region_heap_initialize(heap, options);
    allocator_initialize(&allocator, heap, options, collect);
    card_table_initialize(); // For its object starts, which the compactor needs.
    snapshot_marking_initialize(marker, heap, &satb, MAX(workers, (unsigned)options->conc_gc_threads));
    compactor_initialize(&compactor, &heap->regions.bitmap, workers);
    // Up to a chunk is lost at the end of each compacted region, and garbage within that margin is never freed.
    compactor.chunk_size = MIN(compactor.chunk_size, heap->regions.region_size / 64);
    evacuation_initialize();
    gc_barriers.snapshot.log = log_object;
    gc_barriers.weak.load = load_weak;
    return BARRIER_LOAD_FORWARDING | BARRIER_STORE_SNAPSHOT | SNAPSHOT_MARKING_BARRIERS;
}

const Collector shenandoah_collector = {
    .name = "Shenandoah",
    .races_with_program = true,
    .respects_pins = true,
    .tuning_flags = TUNING_FLAGS(CONCURRENT_ALLOCATOR_FLAGS, "ParallelGCThreads", "ExplicitGCInvokesConcurrent"),
    .description = &shenandoah_description,
    .log = shenandoah_log,
    .driver = &allocator.driver,
    .regions = &shenandoah_heap.regions,
    .initialize = initialize,
    .allocate = allocate,
    .collect = driver_collect,
    .snapshot = snapshot,
    .verify = verify,
};
