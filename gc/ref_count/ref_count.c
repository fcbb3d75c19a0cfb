// Reference counting (Collins, 1960). Each object knows how many references there are to it, and is freed when none is
// left. A tracing collector reads what is alive; this one reads what has changed and what has died.
//
// The simple form counts at every store. That takes two atomic operations each time, and most stores are to local
// variables. So this collector is *deferred*: the counts leave out the roots (Deutsch and Bobrow, 1976). And it is
// *coalescing*: the barrier only logs which slots change (changes.h), and a pause brings the counts up to date.
//
// The flaw. The objects of a cycle keep each other's counts above zero, so a dropped cycle leaks. A class and its
// loader are such a cycle. -XX:+CollectCycles adds a backup trace, which finds them as mark-sweep would.
//
// Invariants, after a pause:
//   - An object's count is the number of strong slots in the heap that refer to it.
//   - Each object with the count zero is in the zero count table. It is alive only if a root holds it.
//   - The heap's bitmap has every object that has not been freed.
#include "gc/ref_count/changes.h"
#include "gc/ref_count/counts.h"
#include "gc/ref_count/release.h"
#include "gc/report/event_log.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/slow_path.h"
#include "gc/trace/marker.h"
#include "gc/trace/verifier.h"

FreeListHeap counted_heap;

static FreeListHeap *const heap = &counted_heap;
static Marker marker = {.bitmap = &counted_heap.live, .worker_count = 1};
static size_t trace_threshold; // If counting leaves more in use than this, the cycles are worth a trace.

// ---- Collecting ----

static void count_and_release(Request request) {
    Pause pause = pause_begin(WORK_MINOR, "Pause Count", request.cause);
    pause_phase(&pause, "Phase 1: Update counts");
    CountingWork work = counts_update();
    if (gc_options.verify_before_gc) counts_verify(); // Until now they were out of date.

    pause_phase(&pause, "Phase 2: Release dead objects");
    work.freed_objects = release_dead_objects(&marker.references, request_clears_all_soft(request));
    events_emit(&(Event){.kind = EVENT_COUNTED, .id = pause.id, .counting = &work});

    pause_phase(&pause, "Phase 3: Sweep released objects");
    free_list_heap_sweep(heap, pause.id, request.cause);
    references_advance_clock();
    pause_end(&pause);
}

static void trace(Request request) {
    Pause pause = pause_begin(WORK_FULL, "Pause Full", request.cause);
    pause_phase(&pause, "Phase 1: Mark live objects");
    bitmap_clear(&heap->live, heap->space.start, heap->space.top);
    marker_mark_live(&marker, request_clears_all_soft(request));

    pause_phase(&pause, "Phase 2: Sweep dead objects");
    free_list_heap_sweep(heap, pause.id, request.cause);
    bitmap_clear(&heap->live, heap->space.start, heap->space.top);

    pause_phase(&pause, "Phase 3: Count live objects");
    counts_rebuild();
    trace_threshold = (gc_usage().used + gc_usage().committed) / 2;
    references_advance_clock();
    pause_end(&pause);
}

// For an allocation, counting is the cheap attempt only where a trace can follow it.
static bool collect_cheaply(Request request) {
    if (request.size > 0 && !gc_options.collect_cycles) return false;
    count_and_release(request);
    return request.size == 0 || space_used(&heap->space) <= trace_threshold;
}

static void collect_fully(Request request) { gc_options.collect_cycles ? trace(request) : count_and_release(request); }

// ---- The plan ----

static Object *allocate(Mutator *mutator, size_t size, Attempt attempt) {
    return free_list_heap_allocate(heap, mutator, size, attempt);
}

static HeapSnapshot snapshot(void) { return free_list_heap_snapshot(heap); }

static void verify(void) {
    verifier_check_free_lists(&heap->lists);
    if (!changes_are_pending()) counts_verify();
}

static void log_event(const Event *event) {
    event_log_free_list_heap(event);
    if (event->kind != EVENT_COUNTED) return;
    log_print(LOG_INFO, LOG_GC, "GC(%u) Counted %zu new objects and %zu changed fields, freed %zu objects", event->id,
              event->counting->new_objects, event->counting->changed_slots, event->counting->freed_objects);
}

static BarrierSet initialize(GcOptions *options) {
    free_list_heap_initialize(heap, options, changes_add_new_memory);
    field_log_initialize();
    counts_initialize();
    trace_threshold = options->initial_heap_size / 2;
    return BARRIER_STORE_FIELD_LOG;
}

const Collector ref_count_collector = {
    .name = "RefCount",
    .title = "Reference Counting",
    .never_moves = true,
    .tuning_flags = TUNING_FLAGS(SIZING_FLAGS, "CollectCycles"),
    .description =
        &(const HeapDescription){
            .pools = {{"Reference Counting Heap", 0, .has_usage_threshold = true}},
            .managers = {{"RefCount", 0x1, "end of minor GC", .pauses = WORK_MINOR},
                         {"RefCount Cycles", 0x1, "end of major GC", .pauses = WORK_FULL}},
        },
    .log = log_event,
    .reservation = free_list_heap_reservation,
    .initialize = initialize,
    STOPS_THE_WORLD(allocate, collect_cheaply, collect_fully, marker.references),
    .snapshot = snapshot,
    .verify = verify,
};
