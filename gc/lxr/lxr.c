// LXR (Zhao, Blackburn and McKinley, "Low-Latency, High-Throughput Garbage Collection", 2022): reference counting with
// brief pauses, in an Immix heap.
//
// The idea. ZGC avoids pauses by copying while the program runs. That takes a barrier on every load, and a heap large
// enough to last through a trace of all live data. LXR accepts pauses and keeps them brief. A count tells at once that
// an object is dead, with no trace, so memory comes back promptly even in a tight heap. Its only barrier is on stores.
//
//     allocate | pause: count, and copy young survivors | allocate; uncount and free beside the program | pause | ...
//
// Counting has two blind spots: cycles, and counts that have stuck. So now and then a snapshot marking runs beside the
// program, across as many pauses as it needs. It also clears weak references, unloads classes, and finds what a little
// defragmentation needs to know. The last resort is a full pause that compacts, and counts everything anew.
//
// Invariants:
//   - An object is *young* if it has no count. Only roots, young objects and logged slots refer to one.
//   - After a pause no young object is alive, and each count is at least the number of references to its object.
//   - The sweep and the decrements that one pause leaves are done before the next counts anything.
//   - While tracing, all that had a count and was reachable at the start is marked, reachable from a grey object, or
//     still to be uncounted. What is promoted meanwhile is marked.
//
// Read immix.h, increments.h and decrements.h next. The steps of a pause are listed in `count`.
#include "gc/heap/tlab.h"
#include "gc/lxr/defragmentation.h"
#include "gc/lxr/immix.h"
#include "gc/lxr/lxr_log.h"
#include "gc/lxr/policy.h"
#include "gc/schedule/cycle.h"
#include "gc/schedule/slow_path.h"
#include "gc/trace/region_compaction.h"
#include "gc/trace/satb.h"
#include "gc/trace/trace_verifier.h"
#include "support/clock.h"

// A large object needs free blocks side by side, which is easier with addresses to spare.
enum { RESERVATION_FACTOR = 2 };

// A pause may have to wait for one step of lazy work. It does less than the second itself, and spares the driver a
// wake-up.
enum { DECREMENTS_PER_STEP = 1024, FEW_DECREMENTS = 512 };

// How long the pause that is to end a trace may go on marking, before it lets the program run again.
#define END_BUDGET NANOS_PER_MILLI

static Marker marker;
static SatbLog satb; // For weak loads alone. The field log has what stores overwrite.
static Compactor compactor;
static Driver driver;
static Decrements decrements = {.marker = &marker};
static Cursor small_cursor, medium_cursor; // The program's.
static size_t tlab_size;
static unsigned latest_pause;

static struct {
    GcCause cause;
    size_t next_to_sweep, sweep_end; // Blocks.
    bool has_ended;                  // And what it has left alive has yet to be measured.
} trace;

static unsigned worker_count(void) { return (unsigned)gc_options.parallel_gc_threads; }
static bool is_tracing(void) { return marker.is_logged; }

// ---- What a pause leaves for later ----

static bool has_lazy_work(void) { return trace.has_ended || decrements_are_pending(&decrements); }

// The sweep comes first: an object that is dead by the trace must not be read, even to uncount its slots.
static void do_lazy_step(size_t budget) {
    if (trace.next_to_sweep < trace.sweep_end) return immix_sweep(&regions->all[trace.next_to_sweep++]);
    decrements_run(&decrements, budget);
    if (!trace.has_ended || decrements_are_pending(&decrements)) return;
    trace.has_ended = false;
    lxr_policy_record_live(trace.cause, false);
}

static void sweep_block(size_t index, UNUSED void *context) { immix_sweep(&regions->all[trace.next_to_sweep + index]); }

static void finish_lazy_work(void) {
    workers_for_each(worker_count(), trace.sweep_end - trace.next_to_sweep, 0, sweep_block, NULL);
    trace.next_to_sweep = trace.sweep_end;
    while (has_lazy_work()) do_lazy_step(SIZE_MAX);
}

// ---- Tracing ----

static void start_trace(GcCause cause) {
    trace.cause = cause;
    defragmentation_choose(lxr_policy_start_trace());
    marker_begin(&marker);
    satb_start(&marker);
}

static void shade_entry(Object **entry, UNUSED void *context) { marker_shade(&marker, *entry); }

static void count_changes(CountingWork *work) {
    size_t first = decrements.changes.count;
    field_log_take(&decrements.changes);
    increments_run(&decrements.changes, first, is_tracing(), work);
}

// Processing references stores into them, and those stores have to be counted before anything is uncounted.
static bool try_end_trace(CountingWork *work, int64_t deadline) {
    decrements_visit(&decrements, shade_entry, NULL);
    while (satb_drain_some(&satb)) {
    }
    if (!marker_run(&marker, marker.worker_count, deadline)) return false;
    marker_finish(&marker);
    count_changes(work);
    satb_stop(&marker);
    decrements_end_trace(&decrements);
    work->defragmented = defragmentation_run(&decrements);
    immix_release_taken(worker_count());
    FOR_EACH_REGION(block, regions) block_of(block)->is_unswept = block_of(block)->has_counts;
    workers_count(regions->touched / 4);
    trace.next_to_sweep = 0;
    trace.sweep_end = regions->touched;
    trace.has_ended = true;
    return true;
}

// ---- The counting pause ----

static bool is_short_of_memory(size_t size) {
    return size > 0 && (immix_used() + size + regions->max_count * BLOCK_SIZE / 32 > regions->max_count * BLOCK_SIZE ||
                        regions_count(regions, REGION_FREE) < size / BLOCK_SIZE);
}

static void uncount_last_roots(void) {
    Objects *rooted = increments_rooted();
    while (rooted->count > 0) VECTOR_PUSH(&decrements.objects, rooted->items[--rooted->count]);
}

// The program cannot go on without memory, so there is no point in leaving anything for later.
static void degenerate(Pause *pause, CountingWork *work, size_t size) {
    finish_lazy_work();
    if (is_short_of_memory(size) && is_tracing()) try_end_trace(work, INT64_MAX);
    finish_lazy_work();
    pause_step_done(pause, "Finish For Lack Of Memory");
}

static void count(Request request, bool ends_trace) {
    bool starts_trace =
        !is_tracing() && (request.scope == COLLECT_CONCURRENT || (!trace.has_ended && lxr_policy_wants_trace()));
    const char *name = ends_trace     ? "Pause Count (Concurrent End)"
                       : starts_trace ? "Pause Count (Concurrent Start)"
                                      : "Pause Count";
    Pause pause = pause_begin(WORK_MINOR, name, request.cause);
    CountingWork work = {0};
    pause_workers(&pause, worker_count(), "counting");

    // 1. The last pause's sweep and decrements, if the driver has not got through them.
    finish_lazy_work();
    pause_step_done(&pause, "Finish Decrements");

    // 2. Count what is new, and promote the young objects that it leads to.
    uncount_last_roots();
    decrements.shades = is_tracing();
    count_changes(&work);
    pause_step_done(&pause, "Increments");

    // 3. The lines of all other young objects are free.
    small_cursor = medium_cursor = (Cursor){0};
    immix_release_taken(worker_count());
    pause_step_done(&pause, "Release Blocks");

    // 4. A trace starts or ends here, since no young object is alive.
    if (starts_trace) start_trace(request.cause);
    if (ends_trace) try_end_trace(&work, clock_monotonic() + END_BUDGET);
    if (starts_trace || ends_trace) pause_step_done(&pause, starts_trace ? "Start Trace" : "End Trace");

    // 5. The decrements are left to the driver.
    if (is_short_of_memory(request.size)) degenerate(&pause, &work, request.size);
    if (!trace.has_ended) do_lazy_step(FEW_DECREMENTS);
    if ((has_lazy_work() || is_tracing()) && !gc_cycle_is_running()) driver_start(&driver, pause.id, request.cause);

    latest_pause = pause.id;
    lxr_policy_record_pause(&work, pause.whole.start);
    references_advance_clock();
    events_emit(&(Event){.kind = EVENT_COUNTED, .id = pause.id, .counting = &work});
    marker.has_just_ended = trace.has_ended && trace.next_to_sweep == 0;
    pause_end(&pause);
    marker.has_just_ended = false;
}

static bool collect_young(Request request) {
    count(request, false);
    return request.size == 0 || !lxr_policy_wants_compaction();
}

// ---- Beside the program ----

static void decrement(Cycle *cycle) {
    while (cycle_yield(cycle) && has_lazy_work() && cycle->id == latest_pause) do_lazy_step(DECREMENTS_PER_STEP);
}

static bool is_dry; // The marker has nothing grey.

// Memory comes first, so this stops when a pause has left new decrements.
static void mark(Cycle *cycle) {
    while (cycle_yield(cycle) && is_tracing() && !has_lazy_work() && !is_dry)
        is_dry = marker_run_until(&marker, (unsigned)gc_options.conc_gc_threads, cycle_yield_flag(cycle)) &&
                 !satb_drain_some(&satb);
}

static void count_and_end_trace(UNUSED Cycle *cycle) {
    if (is_tracing()) count((Request){GC_CAUSE_NONE, .scope = COLLECT_YOUNG}, true);
}

// Any pause may add to this work, finish it, or make it pointless. So the driver just does what there is.
static void run_cycle(Cycle *cycle) {
    while (cycle_yield(cycle) && (has_lazy_work() || is_tracing())) {
        cycle->id = latest_pause;
        is_dry = false;
        cycle->work = WORK_MAJOR | (has_lazy_work() ? WORK_RECLAIM : 0);
        if (has_lazy_work())
            cycle_phase(cycle, "Concurrent Decrements", decrement);
        else
            cycle_phase(cycle, "Concurrent Mark", mark);
        if (is_dry) cycle_stop_world(cycle, CYCLE_OPERATION, count_and_end_trace);
    }
}

// ---- The full pause ----

static void collect_full(Request request) {
    Pause pause = pause_begin(WORK_FULL, "Pause Full", request.cause);
    pause_workers(&pause, worker_count(), "full compaction");
    satb_stop(&marker);
    defragmentation_cancel();
    immix_forget_counts(worker_count());
    small_cursor = medium_cursor = (Cursor){0};
    trace.next_to_sweep = trace.sweep_end = trace.has_ended = 0;

    pause_phase(&pause, "Phase 1: Mark live objects");
    marker_mark_live(&marker, request_clears_all_soft(request));
    decrements_discard(&decrements);
    region_compaction_run(regions, &compactor, &pause, REGION_REGULAR);
    pause_phase(&pause, "Phase 5: Count live objects");
    immix_take_all();
    increments_recount();
    immix_release_taken(worker_count());

    lxr_policy_record_live(request.cause, true);
    references_advance_clock();
    pause_end(&pause);
}

// ---- Allocating ----

static Object *allocate_large(Mutator *mutator, size_t size, size_t block_limit) {
    Region *first = immix_take_large(size, block_limit);
    if (first) lxr_policy_count_allocation(regions_needed(regions, size) * BLOCK_SIZE);
    pthread_mutex_unlock(&immix.lock);
    if (!first) return NULL;
    space_zero(mutator, regions_to_zero(first));
    field_log_skip(region_contents(first));
    return (Object *)first->space.start;
}

// A TLAB is a hole, or a piece of one. A hole that is too small for a TLAB's first object is of no use.
static Object *allocate_in_lines(Mutator *mutator, size_t size, size_t block_limit) {
    size_t refill = tlab_choose_refill(mutator, tlab_size, size);
    Cursor *cursor = size <= LARGEST_FOR_HOLES ? &small_cursor : &medium_cursor;
    Range lines = immix_take_lines(cursor, size, refill, PREFER_FREE_BLOCKS, block_limit);
    lxr_policy_count_allocation(range_size(lines));
    pthread_mutex_unlock(&immix.lock);
    if (!lines.start) return NULL;
    memset(lines.start, 0, range_size(lines));
    field_log_skip(lines);
    return refill ? tlab_refill(mutator, lines, size) : (Object *)lines.start;
}

// Both of those let go of the lock. Only after a pause may the heap grow past its capacity.
static Object *allocate(Mutator *mutator, size_t size, Attempt attempt) {
    bool has_paused = attempt >= ATTEMPT_AFTER_YOUNG;
    size_t block_limit = has_paused ? regions->max_count : LOAD_RELAXED(&regions->capacity);
    pthread_mutex_lock(&immix.lock);
    if (has_paused || lxr_policy_allows_allocation())
        return (regions_is_humongous(regions, size) ? allocate_large : allocate_in_lines)(mutator, size, block_limit);
    pthread_mutex_unlock(&immix.lock);
    return NULL;
}

// ---- The plan ----

static HeapSnapshot snapshot(void) {
    HeapUsage usage = {immix_used(), LOAD_RELAXED(&regions->capacity) * BLOCK_SIZE, regions->max_count * BLOCK_SIZE};
    usage.committed = MAX(usage.committed, usage.used);
    return (HeapSnapshot){usage, 1, .spaces = {{(uintptr_t)regions->base, usage, regions_in_use(regions), NULL}}};
}

static void label_block(HeapPart *part) {
    const Region *region = region_of(regions, part->start);
    if (region->kind != REGION_REGULAR) return;
    part->is_young = block_of(region)->is_taken && !block_of(region)->has_counts;
    part->name = part->is_young ? "young" : "old";
    if (!block_of(region)->is_taken) part->used = MIN(region->live, part->used);
}

static Object *resolve(bool narrow, const HeapSlot *slot) { return slot_read(narrow, slot); }

static const char *slot_fault(const HeapSlot *slot, const Object *target) {
    if (count_get(immix.counts, target) > 0) return NULL;
    if (!block_of(region_of(regions, target))->is_taken) return "it has no count";
    return field_is_logged(slot) ? NULL : "it is young, and the store was not logged";
}

static void verify(void) { trace_verifier_check(&(TracedHeap){resolve, slot_fault, &marker}); }
static void log_object(Object *object) { satb_log(&satb, object); }
static size_t reservation(GcOptions *options) { return RESERVATION_FACTOR * options->max_heap_size; }

static BarrierSet initialize(GcOptions *options) {
    unsigned workers = workers_choose_count(options);
    if (!options->conc_gc_threads) options->conc_gc_threads = MAX((workers + 2) / 4, 1);
    unsigned most_workers = MAX(workers, (unsigned)options->conc_gc_threads);
    immix_initialize(options);
    field_log_initialize();
    card_table_initialize(); // For its object starts, which the compactor needs.
    increments_initialize(workers);
    defragmentation_initialize(most_workers);
    lxr_policy_initialize(options);
    MarkCounts counts = {immix.counts, immix.is_chosen, regions->shift, defragmentation_remember};
    marker = (Marker){&regions->bitmap, most_workers, .counts = counts, .log = &satb};
    compactor_initialize(&compactor, &regions->bitmap, workers);
    compactor.chunk_size = BLOCK_SIZE / 16; // Up to a chunk is left as a hole at the end of each compacted block.
    driver.run = run_cycle;
    tlab_size = tlab_choose_size(options, options->initial_heap_size);
    gc_barriers.snapshot.log = log_object;
    return BARRIER_STORE_FIELD_LOG | BARRIER_WEAK_SNAPSHOT;
}

const Collector lxr_collector = {
    .name = "LXR",
    .races_with_program = true,
    .respects_pins = true,
    .scans_recent_roots = true,
    .shrinks_after_cycles = true,
    .tuning_flags = TUNING_FLAGS(SIZING_FLAGS, "ParallelGCThreads", "ConcGCThreads", "GCStressConcurrent",
                                 "ExplicitGCInvokesConcurrent"),
    .description = &lxr_description,
    .log = lxr_log,
    .driver = &driver,
    .regions = &immix.regions,
    .reservation = reservation,
    .initialize = initialize,
    STOPS_THE_WORLD(allocate, collect_young, collect_full, marker.references),
    .snapshot = snapshot,
    .label_part = label_block,
    .verify = verify,
};
