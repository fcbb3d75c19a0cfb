// Reference counting (Collins, 1960). Each object knows how many references there are to it, and is freed when none is
// left. A tracing collector reads what is alive; this one reads what has changed and what has died.
//
// Counting each store at once would need two atomic operations, and most stores are to local variables. So the counts
// leave out the roots (Deutsch and Bobrow, 1976), the barrier only logs which slots change, and a pause does the rest:
//
//   1. Update the counts from that log, and from the new objects.
//   2. Release each object that has the count zero and is in no root, and then those that only it referred to.
//   3. Sweep: put their memory on the free lists.
//
// The objects of a cycle keep each other's counts above zero, so a dropped cycle leaks. A class and its loader are such
// a cycle. -XX:+CollectCycles adds a backup trace, which marks from the roots, sweeps, and counts the survivors anew.
//
// After a pause, the counts are exact and the heap's bitmap has every object.
#include "gc/collector.h"
#include "gc/heap/free_list_heap.h"
#include "gc/ref_count/changes.h"
#include "gc/ref_count/counts.h"
#include "gc/ref_count/release.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/slow_path.h"
#include "gc/trace/marker.h"
#include "support/log.h"

static Space *const space = &free_list_heap.space;
static Marker marker = {.bitmap = &free_list_heap.live, .worker_count = 1};
static size_t trace_threshold; // If counting leaves more in use than this, the cycles are worth a trace.

// ---- Collecting ----

static void count_and_release(GcCause cause, bool clear_all_soft) {
    Pause pause = pause_begin("Pause Count", cause);
    pause_phase(&pause, "Phase 1: Update counts");
    CountingWork work = counts_update();
    if (gc_options.verify_before_gc) counts_verify(); // Until now they were out of date.

    pause_phase(&pause, "Phase 2: Release dead objects");
    work.freed_objects = release_dead_objects(&marker.references, clear_all_soft);
    events_emit(&(Event){.kind = EVENT_COUNTED, .id = pause.id, .counting = &work});

    pause_phase(&pause, "Phase 3: Sweep released objects");
    free_list_heap_sweep();
    free_list_heap_end_sweep(pause.id);
    references_advance_clock();
    pause_end(&pause, true);
}

static void trace(GcCause cause, bool clear_all_soft) {
    Pause pause = pause_begin("Pause Full", cause);
    pause_phase(&pause, "Phase 1: Mark live objects");
    bitmap_clear(&free_list_heap.live, space->start, space->top);
    marker_mark_live(&marker, clear_all_soft);

    pause_phase(&pause, "Phase 2: Sweep dead objects");
    free_list_heap_sweep();
    bitmap_clear(&free_list_heap.live, space->start, space->top);
    free_list_heap_end_sweep(pause.id);

    pause_phase(&pause, "Phase 3: Count live objects");
    counts_rebuild();
    trace_threshold = (gc_usage().used + gc_usage().committed) / 2;
    references_advance_clock();
    pause_end(&pause, true);
}

static void collect_fully(GcCause cause, bool clear_all_soft) {
    (gc_options.collect_cycles ? trace : count_and_release)(cause, clear_all_soft);
}

static void collect_on_request(GcCause cause, CollectionScope scope) {
    (scope == COLLECT_FULL ? collect_fully : count_and_release)(cause, cause == GC_CAUSE_METADATA_CLEAR_SOFT);
}

static void collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    slow_path_collect(collect_on_request, mutator, cause, scope);
}

// ---- Allocating ----

// Counting is the cheap attempt only where a trace can follow it.
static Object *allocate_after_counting(Mutator *mutator, size_t size) {
    if (!gc_options.collect_cycles) return NULL;
    count_and_release(GC_CAUSE_ALLOCATION_FAILURE, false);
    return space_used(space) > trace_threshold ? NULL : free_list_heap_allocate(mutator, size);
}

static Object *allocate_after_full(Mutator *mutator, size_t size, bool clear_all_soft) {
    collect_fully(GC_CAUSE_ALLOCATION_FAILURE, clear_all_soft);
    return free_list_heap_allocate_growing(mutator, size);
}

static const SlowPath slow_path = {free_list_heap_allocate, allocate_after_counting, allocate_after_full,
                                   &marker.references};

static Object *allocate(Mutator *mutator, size_t size) {
    Object *object = free_list_heap_allocate(mutator, size);
    return LIKELY(object) ? object : slow_path_allocate(&slow_path, mutator, size);
}

// ---- The plan ----

static void verify(void) {
    free_list_heap_verify();
    if (!changes_are_pending()) counts_verify();
}

static void log_counting(const Event *event) {
    if (event->kind != EVENT_COUNTED) return;
    log_print(LOG_INFO, LOG_GC, "GC(%u) Counted %zu new objects and %zu changed fields, freed %zu objects", event->id,
              event->counting->new_objects, event->counting->changed_slots, event->counting->freed_objects);
}

static BarrierSet initialize(GcOptions *options, char *base) {
    free_list_heap_initialize(options, base, changes_add_new_memory);
    changes_initialize(base, space_reserved(space));
    counts_initialize();
    trace_threshold = options->initial_heap_size / 2;
    events_listen(log_counting);
    return BARRIER_STORE_FIELD_LOG;
}

const Collector ref_count_collector = {
    .name = "RefCount",
    .title = "Reference Counting",
    .never_moves = true,
    .tuning_flags = " CollectCycles ",
    .description =
        &(const HeapDescription){
            .pools = {{"Reference Counting Heap", 0, .has_usage_threshold = true}},
            .managers = {{"RefCount", 0x1, {"Pause Count"}, "end of minor GC"},
                         {"RefCount Cycles", 0x1, {"Pause Full"}, "end of major GC"}},
        },
    .reservation = free_list_heap_reservation,
    .initialize = initialize,
    .allocate = allocate,
    .collect = collect,
    .snapshot = free_list_heap_snapshot,
    .verify = verify,
};
