// CMS, concurrent mark-sweep (Printezis and Detlefs, 2000): Parallel's young generation, here called ParNew, and an old
// one that is collected while the program runs.
//
// The idea. Young pauses are short, and it is the full one that users notice. So a thread of the collector's marks and
// sweeps the old generation in the background, and needs only two pauses for that. gc/trace/mostly_concurrent.h
// explains how it can mark a graph that is changing.
//
// The price. Objects cannot move under a running program without a read barrier, so the old generation is not
// compacted. Its dead memory goes onto free lists, and it fragments. If it fills before a cycle has made room, that is
// a *concurrent mode failure*, and Serial's full collection takes over. Nothing else ever defragments it.
//
// Serial's invariants hold, and while a cycle is marking:
//   - Every young object counts as a root, since young objects move and so cannot keep a mark.
//   - A black old object that refers to a white one has that slot on a dirty or a saved card.
//   - What is promoted is marked at once, and its slots are read concurrently.
#include "gc/report/event_log.h"
#include "gc/report/generations_log.h"
#include "gc/schedule/slow_path.h"
#include "gc/schedule/workers.h"
#include "gc/serial/serial.h"
#include "gc/trace/mostly_concurrent.h"

// The young generation is kept small, so that its pauses are short and a cycle has time between them.
#define YOUNG_PER_WORKER (32 * MB)

static GenerationalHeap heap;
static Generations *const generations = &heap.generations;
static FreeLists free_lists = {.space = &heap.generations.old, .live = &heap.bitmap};
static MostlyConcurrent old;
static HeapSnapshot before_cycle;
static size_t live_after_cycle;

static HeapSnapshot snapshot(void) { return generations_snapshot(generations); }

// ---- The pauses outside a cycle ----

static bool cycle_is_due(void) {
    size_t used = space_used(&generations->old), free = space_reserved(&generations->old) - used;
    free -= MIN(free, 2 * generations->expected_promotion);
    return !gc_cycle_is_running() && pacer_is_due(&old.pacer, used, space_capacity(&generations->old),
                                                  gc_options.cms_initiating_occupancy_fraction, free);
}

// A cycle starts right after a young collection, when eden is empty and the initial mark has least to read.
static bool collect_young(Request request) {
    if (!generations_can_collect_young(generations, request.size)) return false;
    Pause pause = pause_begin(WORK_MINOR, "Pause Young", request.cause);
    if (gc_options.use_par_new_gc) pause_workers(&pause, heap.evacuator.worker_count, "evacuation");
    mostly_concurrent_save_cards(&old);
    serial_scavenge(&heap, &pause);
    pause_end(&pause);
    if (pause.has_failed) return false;

    generations_grow(generations, live_after_cycle);
    if (request.scope == COLLECT_CONCURRENT ? gc_cycle_is_running() : !cycle_is_due()) return true;
    before_cycle = snapshot();
    mostly_concurrent_initial_mark(&old);
    return true;
}

static void collect_full(Request request) {
    Pause pause = pause_begin(WORK_FULL, "Pause Full", request.cause);
    bool is_failure = request.cause == GC_CAUSE_ALLOCATION_FAILURE || request.cause == GC_CAUSE_FINAL_REMARK;
    if (is_failure && gc_cycle_is_running()) pacer_cycle_ended(&old.pacer);
    mostly_concurrent_abort(&old, is_failure);
    serial_mark_compact(&heap, &pause, request_clears_all_soft(request));
    live_after_cycle = MIN(live_after_cycle, space_used(&generations->old));
    pause_end(&pause);
}

// ---- The cycle ----

static void mark_promoted(Range objects) {
    pacer_consume(&old.pacer, range_size(objects));
    if (old.is_marking) marker_add_root_range(&heap.marker, objects);
}

static void add_young_roots(void) {
    for (size_t i = GENERATIONS_EDEN; i < COUNT_OF(heap.spaces); i++)
        marker_add_root_range(&heap.marker, space_objects(heap.spaces[i]));
}

// Emptying eden first leaves the remark only the survivors to read.
static void collect_young_and_remark(Cycle *cycle) {
    Request request = {GC_CAUSE_FINAL_REMARK, .scope = COLLECT_YOUNG};
    if (generations_can_collect_young(generations, 0) && !collect_young(request)) return collect_full(request);
    mostly_concurrent_remark(cycle);
}

// The initial mark has just greyed the roots.
static void run_cycle(Cycle *cycle) {
    cycle_phase(cycle, "Concurrent Mark", mostly_concurrent_mark);
    cycle_stop_world(cycle, CYCLE_OPERATION, collect_young_and_remark);
    cycle_phase(cycle, "Concurrent Sweep", mostly_concurrent_sweep);
    if (!cycle_is_aborted(cycle)) {
        live_after_cycle = space_used(&generations->old);
        free_lists_report(&free_lists, cycle->id, space_capacity(&generations->old));
    }
    cycle_phase(cycle, "Concurrent Reset", mostly_concurrent_reset);
    HeapSnapshot after = snapshot();
    events_emit(&(Event){.kind = EVENT_CYCLE_OUTCOME, .id = cycle->id, .heap = &after, .before = &before_cycle});
}

// ---- The plan ----

// Objects that start old fill that generation without any young collection, so they may have to ask for a cycle.
static Object *allocate(Mutator *mutator, size_t size, Attempt attempt) {
    if (attempt == ATTEMPT_UNLOCKED && !generations_start_young(generations, size)) {
        pacer_consume(&old.pacer, size);
        if (cycle_is_due()) slow_path_collect(mutator, GC_CAUSE_ALLOCATION_FAILURE, COLLECT_CONCURRENT);
    }
    return generations_allocate(generations, mutator, size, attempt);
}

static BarrierSet initialize(GcOptions *options) {
    if (!options->use_par_new_gc) options->parallel_gc_threads = 0;
    if (!options->use_par_new_gc && gc_flag_was_given(options, "ParallelGCThreads"))
        log_print(LOG_WARNING, LOG_GC, "Option ParallelGCThreads has no effect with -XX:-UseParNewGC");
    unsigned workers = options->use_par_new_gc ? workers_choose_count(options) : 1;
    if (!options->max_new_size && !gc_flag_was_given(options, "NewRatio")) {
        size_t preferred = MAX(MIN(workers * YOUNG_PER_WORKER, options->max_heap_size / 3), options->new_size);
        if (preferred < options->max_heap_size) options->max_new_size = preferred;
    }
    generations->free_lists = &free_lists;
    heap.promoted = mark_promoted;
    BarrierSet barriers = generational_initialize(&heap, options, workers, 1);
    mostly_concurrent_initialize(&old, &free_lists, &heap.marker, run_cycle);
    old.add_young_roots = add_young_roots;
    return barriers;
}

static void verify(void) { generational_verify(&heap); }

// JDK 11 has no line for the fragmentation, so that is left to a tag of its own.
static void log_event(const Event *event) {
    bool is_parallel = gc_options.use_par_new_gc;
    generations_log((GenerationNames){is_parallel ? "ParNew" : "DefNew", "CMS",
                                      is_parallel ? "par new generation" : "def new generation",
                                      "concurrent mark-sweep generation", LOG_AS_CMS},
                    event);
    event_log_concurrent(LOG_GC, event);
    event_log_fragmentation(LOG_GC | LOG_FREELIST, event);
}

const Collector cms_collector = {
    .name = "ConcMarkSweep",
    .title = "Concurrent Mark Sweep",
    .respects_pins = true,
    .scans_recent_roots = true,
    .tuning_flags = TUNING_FLAGS(GENERATIONS_FLAGS, "ParallelGCThreads", "UseParNewGC",
                                 "CMSInitiatingOccupancyFraction", "GCStressConcurrent", "ExplicitGCInvokesConcurrent"),
    .description =
        GENERATIONS_DESCRIPTION("Par Eden Space", "Par Survivor Space", "CMS Old Gen", "ParNew", "ConcurrentMarkSweep"),
    .log = log_event,
    .driver = &old.driver,
    .initialize = initialize,
    STOPS_THE_WORLD(allocate, collect_young, collect_full, heap.marker.references),
    .snapshot = snapshot,
    .verify = verify,
};
