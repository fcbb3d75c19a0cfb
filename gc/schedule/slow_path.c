#include "gc/schedule/slow_path.h"

#include "gc/heap/pins.h"
#include "gc/schedule/pause.h"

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

static Object *allocate_after_full(Mutator *mutator, size_t size, Effort effort) {
    gc_collector->slow_path.collect_full((Request){GC_CAUSE_ALLOCATION_FAILURE, COLLECT_FULL, effort, size});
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
        if (!object) object = allocate_after_full(mutator, size, EFFORT_THOROUGH);
        if (!object && *gc_collector->slow_path.spared_soft)
            object = allocate_after_full(mutator, size, EFFORT_LAST_RESORT);
        resume_world();
    }
    pause_unlock_heap();
    return object;
}

void slow_path_collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    Request request = {cause, scope, .effort = EFFORT_USUAL};
    pause_lock_heap(mutator);
    stop_world(mutator, "CollectOnRequest");
    if (scope == COLLECT_FULL || !collect_young(request)) gc_collector->slow_path.collect_full(request);
    resume_world();
    pause_unlock_heap();
}
