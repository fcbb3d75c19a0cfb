#include "gc/schedule/slow_path.h"

#include "gc/heap/pins.h"
#include "gc/schedule/driver.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/policy_clock.h"

static void stop_world(Mutator *mutator, const char *operation) {
    if (!gc_collector->respects_pins && !gc_collector->never_moves) pins_exclude(mutator);
    pause_stop_world(mutator, operation);
}

static void resume_world(void) {
    pause_resume_world();
    if (!gc_collector->respects_pins && !gc_collector->never_moves) pins_admit();
}

static bool collect_young(Request request) {
    return gc_collector->slow_path.collect_young && gc_collector->slow_path.collect_young(request);
}

// A heap that is all but full can go on for ever, with a full collection after every few allocations. An error tells
// the user more than such a crawl does. The figures are HotSpot's.
static bool is_past_overhead_limit(int64_t start) {
    enum { TIME_PERCENT = 98, FREE_PERCENT = 2, IN_A_ROW = 5 };
    static int64_t last_end;
    static unsigned count;
    int64_t end = policy_clock();
    HeapUsage heap = gc_usage();
    bool is_futile =
        (end - start) * 100 > (end - last_end) * TIME_PERCENT && (heap.max - heap.used) * 100 < heap.max * FREE_PERCENT;
    last_end = end;
    count = is_futile && count < IN_A_ROW ? count + 1 : 0;
    return gc_options.use_gc_overhead_limit && count == IN_A_ROW;
}

static void collect_full(size_t size, Effort effort) {
    gc_collector->slow_path.collect_full((Request){GC_CAUSE_ALLOCATION_FAILURE, COLLECT_FULL, effort, size});
    if (gc_options.is_repeatable) policy_clock_spend(MODEL_PAUSE_TIME + model_copy_time(gc_usage().used));
}

static Object *allocate_after_full(Mutator *mutator, size_t size) {
    int64_t start = policy_clock();
    collect_full(size, EFFORT_THOROUGH);
    bool gives_up = is_past_overhead_limit(start);
    Object *object = gives_up ? NULL : gc_collector->slow_path.allocate(mutator, size, ATTEMPT_AFTER_FULL);
    mutator->met_overhead_limit = gives_up && !*gc_collector->slow_path.spared_soft;
    if (object || !*gc_collector->slow_path.spared_soft) return object;
    collect_full(size, EFFORT_LAST_RESORT);
    return gc_collector->slow_path.allocate(mutator, size, ATTEMPT_AFTER_FULL);
}

// A large object is zeroed only once the world runs again: see space_zero.
Object *slow_path_allocate(Mutator *mutator, size_t size) {
    Object *object = gc_collector->slow_path.allocate(mutator, size, ATTEMPT_UNLOCKED);
    if (LIKELY(object)) return object;
    pause_lock_heap(mutator);
    if (!(object = gc_collector->slow_path.allocate(mutator, size, ATTEMPT_LOCKED))) {
        stop_world(mutator, "CollectForAllocation");
        if (collect_young((Request){GC_CAUSE_ALLOCATION_FAILURE, COLLECT_YOUNG, EFFORT_USUAL, size}))
            object = gc_collector->slow_path.allocate(mutator, size, ATTEMPT_AFTER_YOUNG);
        if (!object) object = allocate_after_full(mutator, size);
        resume_world();
    }
    pause_unlock_heap();
    return object;
}

// Returns whether the collection was a full one.
static bool collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    Request request = {cause, scope, .effort = EFFORT_USUAL};
    pause_lock_heap(mutator);
    stop_world(mutator, "CollectOnRequest");
    bool is_full = scope == COLLECT_FULL || !collect_young(request);
    if (is_full) gc_collector->slow_path.collect_full(request);
    resume_world();
    pause_unlock_heap();
    return is_full;
}

void slow_path_collect(Mutator *mutator, GcCause cause, CollectionScope scope) { collect(mutator, cause, scope); }

// A plan may need some other pauses before it can start the next cycle. One that is running now may have begun before
// the caller dropped its garbage, and so does not count.
void slow_path_collect_concurrently(Mutator *mutator, GcCause cause) {
    uint64_t ended = driver_await_rest(gc_collector->driver, mutator);
    while (!collect(mutator, cause, COLLECT_CONCURRENT) && driver_await_rest(gc_collector->driver, mutator) == ended) {
    }
}
