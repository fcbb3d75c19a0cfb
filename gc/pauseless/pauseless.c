// The pauseless collector (Click, Tene and Wolf, "The Pauseless GC Algorithm", 2005): it marks and compacts one
// generation, and never stops the world.
//
// The idea. ZGC's pauses do no work. They exist so that all threads change phase at the same moment. Here each thread
// changes phase by itself, when it answers a *round* of handshakes (gc/host.h). One that is slow to answer delays the
// collector, and no other thread.
//
// The catch. During a round some threads are in the new phase and some in the old, and they share objects.
//
//   - Marking. A thread whose roots have not been read may store a white object anywhere, and then drop it. A thread
//     whose roots have been read may pick it up. So while a marking starts, loads are logged as well as stores, and
//     what is allocated is grey and not black.
//   - Relocating. A thread that has not answered may hold any address, and write through it. So until all have
//     arrived, an object that is needed stays where it is, and so does its page. The program may fill its gaps, and a
//     later cycle empties it.
//
// Invariants:
//   - All threads that hold an object hold the same address. A slot may hold a former one, and then has a bad colour.
//   - From the end of a marking's second round, all that was reachable then is marked, reachable from a grey object, or
//     in the SATB log.
//
// The phases are listed in `collect`. tests/models checks the order of their steps, over all interleavings.
#include "gc/heap/memory.h"
#include "gc/heap/tlab.h"
#include "gc/heap/watch.h"
#include "gc/pauseless/barriers.h"
#include "gc/pauseless/pauseless_log.h"
#include "gc/schedule/cycle.h"
#include "gc/trace/snapshot_marking.h"
#include "gc/trace/trace_verifier.h"
#include "support/log.h"

// Large pages never move, so they need more addresses than memory to be sure of a long enough gap.
enum { RESERVATION_FACTOR = 4 };

// A page is relocated if at most this percentage of it is live.
enum { SPARSE_PERCENT = 75, LAST_RESORT_PERCENT = 97 };

// Threads that have processors arrive within microseconds of each other. Whoever is first waits at most this long, in
// nanoseconds, since every page that it uses before the last has arrived must be kept.
enum { LONGEST_LINGER = 50 * 1000 };

static RegionHeap heap;
static Regions *const regions = &heap.regions;
static ConcurrentAllocator allocator;
static Marker marker;
static SatbLog satb;
static CopyTarget target;
static RelocationSet relocation = {&allocator, .targets = &target};
static uint64_t grey_epoch;
static HandshakeCost cost;

// `when_all_have_arrived` may be NULL.
static void run_round(const Round *round, void (*when_all_have_arrived)(void)) {
    int64_t start = clock_monotonic();
    host_post_round(round);
    host_await_arrivals();
    if (when_all_have_arrived) when_all_have_arrived();
    host_finish_thread_roots();
    int64_t time = clock_monotonic() - start;
    cost.longest_round = MAX(cost.longest_round, time);
    cost.rounds++;
}

// After it, every thread has seen what the collector wrote before it, and has ended any barrier that it was in.
static void run_empty_round(void) { run_round(&(Round){0}, NULL); }

// ---- Starting to mark ----

static void log_root(Object **root, RootKind kind, UNUSED void *context) {
    snapshot_keep_alive(root_kind_is_encoded(kind) ? colours_refresh((HeapSlot *)root) : *root);
}

static void give_up_tlab(Mutator *mutator, UNUSED bool is_own) { tlab_retire(mutator); }

static void log_own_roots(Mutator *mutator, UNUSED bool is_own) {
    tlab_retire(mutator);
    host_visit_thread_roots(mutator, log_root);
}

// After the first round no thread can come by a white object unseen. The second closes the regions that were filled
// meanwhile, and waits for any store that had read its old value before the first had ended. Such a store
// overwrites unlogged, so the third waits for any load that had read the slot before it.
static void start_marking(Cycle *cycle) {
    target.region = NULL;
    grey_epoch = region_heap_next_epoch(&heap);
    STORE_RELEASE(&gc_barriers.weak.unsettled, true);
    snapshot_marking_begin(&marker, FIRST_EPOCH, grey_epoch, request_clears_all_soft(cycle->request));
    colours_start_logging_loads();
    run_round(&(Round){.answer = log_own_roots}, NULL);
    region_heap_next_epoch(&heap);
    run_round(&(Round){.answer = give_up_tlab}, NULL);
    run_empty_round();
    colours_stop_logging_loads();
}

// ---- Marking ----

ALWAYS_INLINE void shade_slot(UNUSED bool narrow, HeapSlot *slot, UNUSED void *context) {
    marker_shade(&marker, colours_refresh(slot));
}

static void scan_grey_region(const Region *region) {
    Range contents = region_contents(region);
    WALK_OBJECTS(object, (Unswept){0}, contents.start, contents.end) {
        const Shape *shape = object_shape(object);
        if (shape->keeper) shade_slot(false, root_slot((Root *)shape->keeper), NULL);
        slots_visit(false, object, shape, shade_slot, NULL);
    }
}

static void mark(UNUSED Cycle *cycle) {
    FOR_EACH_REGION(region, regions) {
        if (LOAD_ACQUIRE(&heap.stamps[region->index]) == grey_epoch && region->kind != REGION_CONTINUED)
            scan_grey_region(region);
    }
    host_visit_global_roots(log_root, NULL);
    do {
        snapshot_marking_run(&marker, NULL, INT64_MAX);
    } while (!snapshot_marking_try_end_unpaused(&marker, run_empty_round));
}

static void refresh_root(Object **root, UNUSED RootKind kind, UNUSED void *context) {
    colours_refresh((HeapSlot *)root);
}

// Every live slot is healed after this. Once the round has ended, no thread reads the marks or the forwarding tables.
static void process_non_strong(UNUSED Cycle *cycle) {
    snapshot_marking_process_references(&marker);
    snapshot_marking_unload_classes(&marker);
    host_visit_unloadable_roots(refresh_root, NULL);
    run_empty_round();
    satb_stop(&marker);
    relocation_drop_tables(&relocation);
}

// ---- Relocating ----

// A page that has gone into the relocation set is left with no count.
static void select_pages(Cycle *cycle) {
    static RegionList sparse;
    uint32_t *counts = marker.stamps.object_counts;
    bool is_last_resort = cycle->request.effort == EFFORT_LAST_RESORT;
    snapshot_marking_find_sparse(&marker, regions, is_last_resort ? LAST_RESORT_PERCENT : SPARSE_PERCENT, &sparse);
    for (size_t i = 0; i < sparse.count; i++) {
        relocation_add_page(&relocation, sparse.items[i], counts[sparse.items[i]->index], 0);
        counts[sparse.items[i]->index] = 0;
    }
    FOR_EACH_REGION(page, regions) {
        if (!region_is_covered(page, &marker)) continue;
        if (counts[page->index] > 0) region_clear_marks(page);
        counts[page->index] = 0;
        if (page->live == 0) region_heap_free(&heap, page);
    }
    cost.pages_chosen = sparse.count;
    allocator_wake_stalled(&allocator);
}

static void spare_pinned(Mutator *mutator) {
    for (size_t i = 0; i < mutator->pins.count; i++) relocation_spare(&relocation, mutator->pins.items[i]);
}

// A Root has a colour, and is healed when it is next read.
static void forward_root(Object **root, RootKind kind, UNUSED void *context) {
    if (!root_kind_is_encoded(kind)) *root = relocation_forward(&relocation, *root);
}

static void forward_own_roots(Mutator *mutator, bool is_own) {
    int64_t deadline = is_own ? clock_monotonic() + LONGEST_LINGER : 0;
    while (LOAD_ACQUIRE(&relocation.is_too_early) && clock_monotonic() < deadline) cpu_relax();
    host_visit_thread_roots(mutator, forward_root);
}

static void allow_moving(void) {
    colours_swap_for_stores();
    STORE_RELEASE(&relocation.is_too_early, false);
}

// A thread that stays safe through the round keeps no page: its roots are forwarded once objects may move.
static void start_relocating(UNUSED Cycle *cycle) {
    STORE_RELEASE(&relocation.is_too_early, true);
    colours_swap_for_loads();
    run_round(&(Round){spare_pinned, forward_own_roots}, allow_moving);
}

static void recycle(Region *page, UNUSED unsigned age) { region_heap_recycle(&heap, page); }
static void relocate(UNUSED Cycle *cycle) { cost.pages_kept = relocation_run(&relocation); }

// ---- The cycle ----

static void do_nothing(UNUSED Cycle *cycle) {}
static void verify_marks(Cycle *cycle) { snapshot_marking_verify(&marker, cycle->pause); }

// The verifier, the recorder and the log of roots need a heap that stands still. Only they ever stop the world.
static void pause_for_inspection(Cycle *cycle, bool is_wanted, Work work, CycleStep *step) {
    if (is_wanted) cycle_pause(cycle, WORK_BRIEF | work, "Pause Inspect", "Inspect", step);
}

static void collect(Cycle *cycle) {
    Interval whole =
        interval_begin(EVENT_COLLECTION_START, cycle->id, cycle->work, "Garbage Collection", cycle->request.cause);
    bool is_watched = gc_options.verify_before_gc || watch_is_on || log_enabled(LOG_DEBUG, LOG_GC | LOG_ROOTS);
    cost = (HandshakeCost){0};
    allocator_cycle_begins(&allocator);

    pause_for_inspection(cycle, is_watched, WORK_MARK_START, do_nothing);
    cycle_phase(cycle, "Concurrent Mark Start", start_marking);
    cycle_phase(cycle, "Concurrent Mark", mark);
    pause_for_inspection(cycle, gc_options.verify_after_gc, WORK_MARK_END, verify_marks);
    cycle_phase(cycle, "Concurrent Process Non-Strong", process_non_strong);
    cycle_phase(cycle, "Concurrent Select Relocation Set", select_pages);
    cycle_phase(cycle, "Concurrent Relocate Start", start_relocating);
    cycle_phase(cycle, "Concurrent Relocate", relocate);

    references_advance_clock();
    allocator_cycle_ends(&allocator);
    cost.longest_answer = host_take_longest_answer();
    events_emit(&(Event){.kind = EVENT_HANDSHAKES, .id = cycle->id, .handshakes = &cost});
    interval_end(&whole);
}

// ---- The plan ----

static size_t reservation(GcOptions *options) {
    options->use_compressed_oops = false;
    return RESERVATION_FACTOR * options->max_heap_size;
}

static Object *allocate(Mutator *mutator, size_t size) { return allocator_allocate(&allocator, mutator, size); }
static HeapSnapshot snapshot(void) { return region_heap_snapshot(&heap); }
static void verify(void) { trace_verifier_check(&(TracedHeap){colours_resolve, NULL, &marker}); }
static void log_object(Object *object) { satb_log(&satb, object); }
static Object *load_weak(BarrierSet set, HeapSlot *slot) { return snapshot_marking_load_weak(&marker, set, slot); }

static BarrierSet initialize(GcOptions *options) {
    region_heap_initialize(&heap, options);
    allocator_initialize(&allocator, &heap, options, collect);
    snapshot_marking_initialize(&marker, &heap, &satb, (unsigned)options->conc_gc_threads);
    marker.stamps.object_counts = memory_reserve_table(regions->reserved_count * sizeof(uint32_t));
    relocation.kept = recycle;
    relocation_initialize(&relocation);
    colours_initialize(&relocation);
    gc_barriers.snapshot.log = log_object;
    gc_barriers.weak.load = load_weak;
    return BARRIER_COLOURED | BARRIER_LOAD_COLOUR | BARRIER_STORE_SNAPSHOT | SNAPSHOT_MARKING_BARRIERS;
}

const Collector pauseless_collector = {
    .name = "Pauseless",
    .races_with_program = true,
    .respects_pins = true,
    .tuning_flags = TUNING_FLAGS(CONCURRENT_ALLOCATOR_FLAGS),
    .description = &pauseless_description,
    .log = pauseless_log,
    .driver = &allocator.driver,
    .regions = &heap.regions,
    .reservation = reservation,
    .initialize = initialize,
    .allocate = allocate,
    .collect = driver_collect,
    .snapshot = snapshot,
    .verify = verify,
};
