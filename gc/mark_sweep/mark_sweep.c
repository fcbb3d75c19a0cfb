// Mark-sweep, the first collector (McCarthy, 1960): one generation, and nothing ever moves.
//
//   1. Mark every object that the roots reach.
//   2. Sweep: put each run of unmarked memory on a free list.
//
// Allocation reuses those holes: see gc/heap/free_list_heap.h. Between collections the bitmap is clear.
//
// With -Xgc:singlecon the two phases run beside the program, by the cycle of gc/trace/mostly_concurrent.h, which needs
// the card barrier. If the heap fills first, the world is stopped after all.
#include "gc/collector.h"
#include "gc/heap/free_list_heap.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/slow_path.h"
#include "gc/trace/mostly_concurrent.h"
#include "support/log.h"

// How full the heap may get before a concurrent cycle starts.
enum { INITIATING_PERCENT = 60 };

static Space *const space = &free_list_heap.space;
static Marker marker = {.bitmap = &free_list_heap.live, .worker_count = 1};
static Pacer pacer;

// ---- Collecting ----

static void mark_and_sweep(GcCause cause, bool clear_all_soft) {
    Pause pause = pause_begin("Pause Full", cause);
    if (gc_options.single_generation_concurrent)
        mostly_concurrent_abort(cause == GC_CAUSE_ALLOCATION_FAILURE ? "Concurrent mode failure"
                                                                     : "Concurrent mode interrupted");
    pause_phase(&pause, "Phase 1: Mark live objects");
    marker_mark_live(&marker, clear_all_soft);

    pause_phase(&pause, "Phase 2: Sweep dead objects");
    char *top = space->top;
    free_list_heap_sweep();
    bitmap_clear(&free_list_heap.live, space->start, top);
    free_list_heap_end_sweep(pause.id);
    references_advance_clock();
    pause_end(&pause, true);
}

static void start_cycle(void) {
    if (concurrent_is_running()) return;
    card_table_set(space->start, space->top, CARD_CLEAN);
    pacer_cycle_started(&pacer);
    mostly_concurrent_start();
}

static void end_cycle(unsigned id) {
    pacer_cycle_ended(&pacer);
    free_list_heap_end_sweep(id);
}

static void collect_on_request(GcCause cause, CollectionScope scope) {
    if (scope == COLLECT_CONCURRENT)
        start_cycle();
    else
        mark_and_sweep(cause, cause == GC_CAUSE_METADATA_CLEAR_SOFT);
}

static void collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    slow_path_collect(collect_on_request, mutator, cause, scope);
}

// ---- Allocating ----

static void count_consumed(Range memory) { pacer_consume(&pacer, range_size(memory)); }

// While a cycle is making room, it is better to grow than to stop the world.
static Object *allocate_without_collecting(Mutator *mutator, size_t size) {
    size_t budget = LOAD_RELAXED(&free_list_heap.lists.budget);
    if (concurrent_is_running()) free_list_heap_grow_to(budget + budget / 4 + size);
    return free_list_heap_allocate(mutator, size);
}

static Object *allocate_after_full(Mutator *mutator, size_t size, bool clear_all_soft) {
    mark_and_sweep(GC_CAUSE_ALLOCATION_FAILURE, clear_all_soft);
    return free_list_heap_allocate_growing(mutator, size);
}

static const SlowPath slow_path = {allocate_without_collecting, NULL, allocate_after_full, &marker.references};

static bool cycle_is_due(void) {
    HeapUsage heap = gc_usage();
    return gc_options.single_generation_concurrent && !concurrent_is_running() &&
           pacer_is_due(&pacer, heap.used, heap.committed, INITIATING_PERCENT, heap.committed - heap.used);
}

static Object *allocate(Mutator *mutator, size_t size) {
    if (cycle_is_due()) collect(mutator, GC_CAUSE_NONE, COLLECT_CONCURRENT);
    Object *object = free_list_heap_allocate(mutator, size);
    return LIKELY(object) ? object : slow_path_allocate(&slow_path, mutator, size);
}

// ---- The plan ----

static BarrierSet initialize(GcOptions *options, char *base) {
    free_list_heap_initialize(options, base, count_consumed);
    if (options->stress_concurrent && !options->single_generation_concurrent)
        log_print(LOG_WARNING, LOG_GC, "Option GCStressConcurrent has no effect without -Xgc:singlecon");
    if (!options->single_generation_concurrent) return BARRIER_NONE;
    mostly_concurrent_initialize((MostlyConcurrentPlan){&free_list_heap.lists, &marker, .after_sweep = end_cycle});
    return BARRIER_STORE_CARD;
}

const Collector mark_sweep_collector = {
    .name = "MarkSweep",
    .title = "Mark Sweep",
    .never_moves = true,
    .tuning_flags = " GCStressConcurrent ",
    .description =
        &(const HeapDescription){
            .pools = {{"Mark Sweep Heap", 0, .has_usage_threshold = true}},
            .managers = {{"MarkSweep", 0x1, {"Pause Full", "Pause Remark"}, "end of major GC"}},
        },
    .reservation = free_list_heap_reservation,
    .initialize = initialize,
    .allocate = allocate,
    .collect = collect,
    .snapshot = free_list_heap_snapshot,
    .verify = free_list_heap_verify,
};
