// Mark-sweep, the first collector (McCarthy, 1960): one generation, and nothing ever moves.
//
//   1. Mark every object that the roots reach.
//   2. Sweep: put each run of unmarked memory on a free list.
//
// Allocation reuses those holes. They come in all sizes, so the heap may have much free memory and no room for one
// object. That is fragmentation, and the log shows it after each sweep. As the last resort the heap takes more memory
// than -Xmx, which then limits only the sum of the objects.
//
// Between collections the bitmap is clear, and everything below the top is an object, a hole, or the zeroed end of a
// TLAB.
//
// With -Xgc:singlecon the two phases run beside the program, by the cycle of gc/parts/mostly_concurrent.h, which needs
// the card barrier. If the heap fills first, the world is stopped after all.
#include "gc/collector.h"
#include "gc/parts/event_log.h"
#include "gc/parts/mostly_concurrent.h"
#include "gc/parts/pause.h"
#include "gc/parts/slow_path.h"
#include "gc/parts/tlab.h"
#include "gc/parts/verifier.h"
#include "support/log.h"

// The heap has this many times as many addresses as memory, for large objects that no hole can hold.
enum { ADDRESS_FACTOR = 3 };

// After a collection the heap grows to this many times its live data.
enum { GROWTH_FACTOR = 3 };

// The heap goes beyond -Xmx only if small holes waste at least this share of it.
enum { WASTED_PERCENT = 10 };

// How full the heap may get before a concurrent cycle starts.
enum { INITIATING_PERCENT = 60 };

static Space space;
static Bitmap bitmap;
static FreeLists free_lists = {.space = &space, .live = &bitmap};
static Marker marker = {.bitmap = &bitmap, .worker_count = 1};
static Pacer pacer;
static size_t tlab_size;

static HeapSnapshot snapshot(void) {
    HeapUsage usage = {.committed = LOAD_RELAXED(&free_lists.budget), .max = gc_options.max_heap_size};
    usage.used = MIN(space_used(&space), usage.committed);
    return (HeapSnapshot){
        .total = usage, .space_count = 1, .spaces = {{(uintptr_t)space.start, usage, .space = &space}}};
}

static void grow_to(size_t size) {
    size = MIN(align_up(size, SPACE_GRANULE), gc_options.max_heap_size);
    pthread_mutex_lock(&free_lists.lock);
    STORE_RELAXED(&free_lists.budget, MAX(free_lists.budget, size));
    pthread_mutex_unlock(&free_lists.lock);
}

// ---- Collecting ----

static void end_sweep(unsigned id) {
    grow_to(GROWTH_FACTOR * space_used(&space));
    free_lists_report(&free_lists, id, free_lists.budget + free_lists.overdraft);
}

static void mark_and_sweep(GcCause cause, bool clear_all_soft) {
    Pause pause = pause_begin("Pause Full", cause);
    if (gc_options.single_generation_concurrent)
        mostly_concurrent_abort(cause == GC_CAUSE_ALLOCATION_FAILURE ? "Concurrent mode failure"
                                                                     : "Concurrent mode interrupted");
    pause_phase(&pause, "Phase 1: Mark live objects");
    marker_mark_live(&marker, clear_all_soft);

    pause_phase(&pause, "Phase 2: Sweep dead objects");
    char *top = space.top;
    free_lists_begin_sweep(&free_lists);
    while (free_lists_sweep(&free_lists)) {
    }
    bitmap_clear(&bitmap, space.start, top);
    end_sweep(pause.id);
    references_advance_clock();
    pause_end(&pause, true);
}

static void start_cycle(void) {
    if (concurrent_is_running()) return;
    card_table_set(space.start, space.top, CARD_CLEAN);
    pacer_cycle_started(&pacer);
    mostly_concurrent_start();
}

static void end_cycle(unsigned id) {
    pacer_cycle_ended(&pacer);
    end_sweep(id);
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

static Object *allocate_from_lists(Mutator *mutator, size_t size) {
    bool refill = tlab_should_refill(mutator, tlab_size, size);
    Range memory = free_lists_take(&free_lists, size, refill ? tlab_size : size);
    if (!memory.start) return NULL;
    memset(memory.start, 0, range_size(memory));
    __atomic_add_fetch(&pacer.consumed, range_size(memory), __ATOMIC_RELAXED);
    return refill ? tlab_refill(mutator, memory, size) : (Object *)memory.start;
}

// While a cycle is making room, it is better to grow than to stop the world.
static Object *allocate_without_collecting(Mutator *mutator, size_t size) {
    if (concurrent_is_running()) grow_to(free_lists.budget + free_lists.budget / 4 + size);
    return allocate_from_lists(mutator, size);
}

// Some slack spares the next object a collection of its own.
static bool overdraw(size_t size) {
    size_t free = free_lists.budget - MIN(space_used(&space), free_lists.budget);
    if (free < size + free_lists.budget / 100 * WASTED_PERCENT) return false;
    free_lists.overdraft += align_up(size + (free - size) / 8, SPACE_GRANULE);
    log_print(LOG_INFO, LOG_GC, "No hole can hold %zu bytes, so the heap may take %zuK beyond its maximum", size,
              free_lists.overdraft / KB);
    return true;
}

// If the holes are too small, more memory is the only remedy.
static Object *allocate_after_full(Mutator *mutator, size_t size, bool clear_all_soft) {
    mark_and_sweep(GC_CAUSE_ALLOCATION_FAILURE, clear_all_soft);
    Object *object = allocate_from_lists(mutator, size);
    if (object) return object;
    grow_to(2 * (free_lists.budget + size));
    object = allocate_from_lists(mutator, size);
    if (object || free_lists.budget < gc_options.max_heap_size) return object;
    return overdraw(size) ? allocate_from_lists(mutator, size) : NULL;
}

static const SlowPath slow_path = {allocate_without_collecting, NULL, allocate_after_full, &marker};

static bool cycle_is_due(void) {
    HeapUsage heap = gc_usage();
    return gc_options.single_generation_concurrent && !concurrent_is_running() &&
           pacer_is_due(&pacer, heap.used, heap.committed, INITIATING_PERCENT, heap.committed - heap.used);
}

static Object *allocate(Mutator *mutator, size_t size) {
    if (cycle_is_due()) collect(mutator, GC_CAUSE_NONE, COLLECT_CONCURRENT);
    Object *object = allocate_from_lists(mutator, size);
    return LIKELY(object) ? object : slow_path_allocate(&slow_path, mutator, size);
}

// ---- The plan ----

static void verify(void) {
    VerifiedHeap verified = {.reserved = {space.start, space.limit}};
    verifier_add(&verified, &space, false, free_lists_unswept(&free_lists));
    verifier_check(&verified);
}

static void log_heap(const Event *event) {
    if (event->kind == EVENT_FRAGMENTATION) event_log_fragmentation(LOG_GC, event);
    if (event->kind != EVENT_EXIT) return;
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "Heap");
    event_log_space("the ", &event->heap->spaces[0]);
}

static size_t reservation(GcOptions *options) { return ADDRESS_FACTOR * options->max_heap_size; }

static BarrierFamily initialize(GcOptions *options, char *base) {
    space_initialize(&space, "the heap", base, reservation(options));
    bitmap_initialize(&bitmap, base, reservation(options));
    card_table_initialize(base, reservation(options));
    free_lists.budget = options->initial_heap_size;
    tlab_size = tlab_choose_size(options, options->initial_heap_size);
    events_listen(log_heap);
    if (options->stress_concurrent && !options->single_generation_concurrent)
        log_print(LOG_WARNING, LOG_GC, "Option GCStressConcurrent has no effect without -Xgc:singlecon");
    if (!options->single_generation_concurrent) return BARRIERS_PLAIN;
    mostly_concurrent_initialize((MostlyConcurrentPlan){&free_lists, &marker, .after_sweep = end_cycle});
    return BARRIERS_CARD;
}

const Collector mark_sweep_collector = {
    .name = "MarkSweep",
    .title = "Mark Sweep",
    .tuning_flags = " GCStressConcurrent ",
    .description =
        &(const HeapDescription){
            .pools = {{"Mark Sweep Heap", 0, .has_usage_threshold = true}},
            .managers = {{"MarkSweep", 0x1, {"Pause Full", "Pause Remark"}, "end of major GC"}},
        },
    .reservation = reservation,
    .initialize = initialize,
    .allocate = allocate,
    .collect = collect,
    .snapshot = snapshot,
    .verify = verify,
};
