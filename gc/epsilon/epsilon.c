// Epsilon allocates and never collects. It needs no barrier and never stops the world, so it shows what a program costs
// without a collector, and it is the smallest plan that works. The heap is one space, filled by bumping a pointer. When
// that reaches -Xmx, allocation fails.
#include "gc/heap/sizing.h"
#include "gc/heap/tlab.h"
#include "gc/host.h"
#include "gc/report/event_log.h"

// With no collection to tell what is live, the heap just grows in steps.
#define GROWTH ((Growth){.least_step = 128 * MB, .pressure_factor = 1})

enum { REPORTS_PER_HEAP = 20 };

static Space space;
static size_t tlab_size;
static size_t reported_used;
static pthread_mutex_t growth_lock = PTHREAD_MUTEX_INITIALIZER;

static HeapSnapshot snapshot(void) {
    HeapSnapshot heap = {0};
    snapshot_add(&heap, &space);
    return heap;
}

static void report_progress(void) {
    size_t reported = LOAD_ACQUIRE(&reported_used), used = space_used(&space);
    if (used - reported >= space_reserved(&space) / REPORTS_PER_HEAP &&
        COMPARE_AND_SWAP(&reported_used, &reported, used))
        events_emit_heap(EVENT_OCCUPANCY);
}

// Returns false if the space cannot hold `size` more bytes.
static bool grow(Mutator *mutator, size_t size) {
    host_lock(mutator, &growth_lock);
    size_t needed = space_used(&space) + size, capacity = space_capacity(&space);
    bool possible = needed <= space_reserved(&space);
    if (possible && needed > capacity) space_grow(&space, sizing_under_pressure(GROWTH, capacity, needed - capacity));
    pthread_mutex_unlock(&growth_lock);
    return possible;
}

static Object *allocate(Mutator *mutator, size_t size) {
    Object *object;
    while (!(object = tlab_allocate(mutator, &space, tlab_size, size)))
        if (!grow(mutator, size)) return NULL;
    report_progress();
    return object;
}

static void collect(UNUSED Mutator *mutator, GcCause cause, UNUSED CollectionScope scope) {
    if (cause != GC_CAUSE_STRESS) events_emit(&(Event){.kind = EVENT_REQUEST_IGNORED, .cause = cause});
}

static void log_summary(const Event *event) {
    if (event->kind != EVENT_EXIT) return;
    event_log(&(Event){.kind = EVENT_OCCUPANCY, .heap = event->heap});
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "Heap");
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, " Epsilon Heap");
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "  Allocation space:");
    event_log_space("", &event->heap->spaces[0]);
}

static BarrierSet initialize(GcOptions *options) {
    space_initialize(&space, "the heap", gc_heap.start, options->max_heap_size);
    space_grow(&space, options->initial_heap_size);
    tlab_size = tlab_choose_size(options, options->max_heap_size);
    return BARRIER_NONE;
}

static const HeapDescription description = {
    .pools = {{.name = "Epsilon Heap", .space = 0}},
    .managers = {{.name = "Epsilon Heap", .pools = 1}},
};

const Collector epsilon_collector = {
    .name = "Epsilon",
    .description = &description,
    .log = log_summary,
    .initialize = initialize,
    .allocate = allocate,
    .collect = collect,
    .snapshot = snapshot,
};
