// Mark-sweep, the first collector there was (McCarthy, 1960): one generation, and nothing ever moves.
//
// The idea. An object that no chain of references from the roots leads to can never be used again. So *mark* every
// object that the roots do reach, and then *sweep* over the heap and put each run of unmarked memory on a free list.
// Allocation reuses those holes: see gc/heap/free_list_heap.h.
//
// Since nothing moves, no reference ever has to be corrected, and the program needs no barrier. The price is that each
// collection traces all live data, and that the free memory ends up in scattered pieces.
//
// The invariant: between collections the mark bitmap is clear.
//
// With -Xgc:singlecon the two phases run beside the program, by the steps of gc/trace/mostly_concurrent.h, which need
// the card barrier. If the heap fills before such a cycle has ended, the world is stopped after all.
#include "gc/heap/free_list_heap.h"
#include "gc/report/event_log.h"
#include "gc/schedule/slow_path.h"
#include "gc/trace/mostly_concurrent.h"
#include "gc/trace/verifier.h"

// How full the heap may get before a concurrent cycle starts.
enum { INITIATING_PERCENT = 60 };

static FreeListHeap heap;
static Marker marker = {.bitmap = &heap.live, .worker_count = 1};
static MostlyConcurrent concurrent;

// ---- With the world stopped ----

static void mark_and_sweep(Request request) {
    Pause pause = pause_begin(WORK_FULL, "Pause Full", request.cause);
    mostly_concurrent_abort(&concurrent, request.cause == GC_CAUSE_ALLOCATION_FAILURE);

    pause_phase(&pause, "Phase 1: Mark live objects");
    marker_mark_live(&marker, request_clears_all_soft(request));

    pause_phase(&pause, "Phase 2: Sweep dead objects");
    free_list_heap_sweep(&heap, pause.id, request.cause);
    bitmap_clear(&heap.live, heap.space.start, heap.space.top); // Nothing above the last live object is marked.
    references_advance_clock();
    pause_end(&pause);
}

// ---- Beside the program ----

// There is no young generation, so the only thing short of a full collection is to start a cycle.
static bool start_cycle(Request request) {
    if (request.scope != COLLECT_CONCURRENT) return false;
    if (gc_cycle_is_running()) return true;
    card_table_set(heap.space.start, heap.space.top, CARD_CLEAN);
    mostly_concurrent_initial_mark(&concurrent);
    return true;
}

static void run_cycle(Cycle *cycle) {
    cycle_phase(cycle, "Concurrent Mark", mostly_concurrent_mark);
    cycle_stop_world(cycle, CYCLE_OPERATION, mostly_concurrent_remark);
    cycle_phase(cycle, "Concurrent Sweep", mostly_concurrent_sweep);
    if (!cycle_is_aborted(cycle)) free_list_heap_end_sweep(&heap, cycle->id);
    cycle_phase(cycle, "Concurrent Reset", mostly_concurrent_reset);
}

static void count_consumed(Range memory) { pacer_consume(&concurrent.pacer, range_size(memory)); }

static bool cycle_is_due(void) {
    if (!gc_options.single_generation_concurrent || gc_cycle_is_running()) return false;
    HeapUsage usage = gc_usage();
    return pacer_is_due(&concurrent.pacer, usage.used, usage.committed, INITIATING_PERCENT,
                        usage.committed - usage.used);
}

// ---- The plan ----

// While a cycle is making room, it is better to grow than to stop the world.
static Object *allocate(Mutator *mutator, size_t size, Attempt attempt) {
    if (attempt == ATTEMPT_UNLOCKED && cycle_is_due()) slow_path_collect(mutator, GC_CAUSE_NONE, COLLECT_CONCURRENT);
    if (attempt == ATTEMPT_LOCKED && gc_cycle_is_running()) free_list_heap_make_room(&heap, GROWTH_CONCURRENT, size);
    return free_list_heap_allocate(&heap, mutator, size, attempt);
}

static BarrierSet initialize(GcOptions *options) {
    free_list_heap_initialize(&heap, options, count_consumed);
    if (options->stress_concurrent && !options->single_generation_concurrent)
        log_print(LOG_WARNING, LOG_GC, "Option GCStressConcurrent has no effect without -Xgc:singlecon");
    options->stress_concurrent &= options->single_generation_concurrent;
    if (!options->single_generation_concurrent) return BARRIER_NONE;
    mostly_concurrent_initialize(&concurrent, &heap.lists, &marker, run_cycle);
    return BARRIER_STORE_CARD;
}

static HeapSnapshot snapshot(void) { return free_list_heap_snapshot(&heap); }
static void verify(void) { verifier_check_free_lists(&heap.lists); }

const Collector mark_sweep_collector = {
    .name = "MarkSweep",
    .title = "Mark Sweep",
    .never_moves = true,
    .tuning_flags = TUNING_FLAGS(SIZING_FLAGS, "GCStressConcurrent"),
    .description =
        &(const HeapDescription){
            .pools = {{"Mark Sweep Heap", 0, .has_usage_threshold = true}},
            .managers = {{"MarkSweep", 0x1, "end of major GC", .pauses = WORK_FULL | WORK_MARK_END}},
        },
    .log = event_log_free_list_heap,
    .driver = &concurrent.driver,
    .reservation = free_list_heap_reservation,
    .initialize = initialize,
    STOPS_THE_WORLD(allocate, start_cycle, mark_and_sweep, marker.references),
    .snapshot = snapshot,
    .verify = verify,
};
