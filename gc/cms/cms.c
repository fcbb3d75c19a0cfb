// CMS, concurrent mark-sweep: Parallel's young generation ("ParNew"), and an old one that is collected while the
// program runs, by the cycle of gc/trace/mostly_concurrent.h.
//
// Objects cannot move under a running program without a read barrier, so the old generation is swept onto free lists.
// If it fills before a cycle has made room, that is a concurrent mode failure, and Serial's full collection takes over.
// That is also the only thing that ever defragments it.
//
// Serial's invariants hold, and while a cycle is marking:
//   - Every young object counts as a root.
//   - A black old object that refers to a white one has that slot on a dirty or a saved card.
//   - What is promoted is marked at once, and its slots are read concurrently.
#include "gc/report/event_log.h"
#include "gc/report/generations_log.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/workers.h"
#include "gc/trace/generational.h"
#include "gc/trace/mostly_concurrent.h"
#include "support/log.h"

// The young generation is kept small, so that its pauses are short and a cycle has time between them.
#define YOUNG_PER_WORKER (32 * MB)

static Generations *const heap = &generational_heap;
static FreeLists free_lists;
static Pacer pacer;
static size_t live_after_cycle;

// ---- Young collections during a cycle ----

static void mark_promoted(Range objects) {
    pacer_consume(&pacer, range_size(objects));
    if (mostly_concurrent_is_marking()) marker_add_root_range(&generational_marker, objects);
}

static void add_young_roots(Marker *marker) {
    marker_add_root_range(marker, (Range){heap->eden.start, heap->eden.top});
    for (size_t i = 0; i < COUNT_OF(heap->survivors); i++)
        marker_add_root_range(marker, (Range){heap->survivors[i].start, heap->survivors[i].top});
}

// ---- The cycle ----

static bool cycle_is_due(void) {
    size_t used = space_used(&heap->old), free = space_reserved(&heap->old) - used;
    free -= MIN(free, 2 * heap->expected_promotion);
    return !concurrent_is_running() &&
           pacer_is_due(&pacer, used, space_capacity(&heap->old), gc_options.cms_initiating_occupancy_fraction, free);
}

// Objects that start old fill the generation without any young collection.
static bool count_old_allocation(size_t size) {
    pacer_consume(&pacer, size);
    return cycle_is_due();
}

// Asked after each young collection, when eden is empty and the initial mark has least to read.
static void start_cycle_if_due(bool requested) {
    generations_grow(heap, live_after_cycle);
    if (requested ? concurrent_is_running() : !cycle_is_due()) return;
    pacer_cycle_started(&pacer);
    mostly_concurrent_start();
}

// Emptying eden first leaves the remark only the survivors to read.
static void collect_young_before_remark(void) {
    if (generations_can_collect_young(heap)) generational_collect_young(GC_CAUSE_CMS_FINAL_REMARK);
}

static void end_cycle(unsigned id) {
    pacer_cycle_ended(&pacer);
    live_after_cycle = space_used(&heap->old);
    free_lists_report(&free_lists, id, space_capacity(&heap->old));
}

static void abort_cycle(GcCause cause) {
    bool failure = cause == GC_CAUSE_ALLOCATION_FAILURE || cause == GC_CAUSE_CMS_FINAL_REMARK;
    if (failure && concurrent_is_running()) pacer_cycle_ended(&pacer);
    mostly_concurrent_abort(failure ? "Concurrent mode failure" : "Concurrent mode interrupted");
}

// ---- The plan ----

// JDK 11 has no line for the fragmentation, so that is left to a tag of its own.
static void log_sweep(const Event *event) {
    if (event->kind == EVENT_FRAGMENTATION) event_log_fragmentation(LOG_GC | LOG_FREELIST, event);
}

static BarrierSet initialize(GcOptions *options, char *base) {
    if (!options->use_par_new_gc) options->parallel_gc_threads = 0;
    unsigned workers = options->use_par_new_gc ? workers_choose_count(options) : 1;
    if (!options->max_new_size && !gc_flag_was_given(options, "NewRatio")) {
        size_t preferred = MAX(MIN(workers * YOUNG_PER_WORKER, options->max_heap_size / 3), options->new_size);
        if (preferred < options->max_heap_size) options->max_new_size = preferred;
    }
    generations_log_start((GenerationNames){options->use_par_new_gc ? "ParNew" : "DefNew", "CMS",
                                            options->use_par_new_gc ? "par new generation" : "def new generation",
                                            "concurrent mark-sweep generation", LOG_AS_CMS});
    events_listen(log_sweep);
    if (!options->use_par_new_gc && gc_flag_was_given(options, "ParallelGCThreads"))
        log_print(LOG_WARNING, LOG_GC, "Option ParallelGCThreads has no effect with -XX:-UseParNewGC");
    GenerationalPlan plan = {
        .young_workers = workers,
        .full_workers = 1,
        .phase_names = &numbered_phase_names,
        .reports_workers = options->use_par_new_gc,
        .free_lists = &free_lists,
        .before_young = mostly_concurrent_save_cards,
        .promoted = mark_promoted,
        .before_full = abort_cycle,
        .cycle_is_due = count_old_allocation,
        .after_young = start_cycle_if_due,
    };
    BarrierSet barrier = generational_initialize(plan, options, base);
    mostly_concurrent_initialize((MostlyConcurrentPlan){&free_lists, &generational_marker, add_young_roots,
                                                        collect_young_before_remark, end_cycle});
    return barrier;
}

const Collector cms_collector = {
    .name = "ConcMarkSweep",
    .title = "Concurrent Mark Sweep",
    .respects_pins = true,
    .tuning_flags =
        GENERATIONAL_FLAGS "ParallelGCThreads UseParNewGC CMSInitiatingOccupancyFraction GCStressConcurrent ",
    .description = GENERATIONAL_DESCRIPTION("Par Eden Space", "Par Survivor Space", "CMS Old Gen", "ParNew",
                                            "ConcurrentMarkSweep", "Pause Full", "Pause Remark"),
    .initialize = initialize,
    .collect = generational_collect,
    GENERATIONAL_FUNCTIONS,
};
