#include "gc/schedule/slow_path.h"

#include "gc/heap/pins.h"
#include "gc/schedule/pause.h"

// The world stays stopped throughout, so no other thread can take the room that a collection makes. A large
// object is zeroed later: see space_zero.
static Object *collect_and_allocate(const SlowPath *path, Mutator *mutator, size_t size) {
    Object *object = path->after_young ? path->after_young(mutator, size) : NULL;
    if (!object) object = path->after_full(mutator, size, false);
    if (!object && path->references->spared_soft) object = path->after_full(mutator, size, true);
    return object;
}

static void stop_world(Mutator *mutator, const char *operation) {
    if (!gc_collector->respects_pins && !gc_collector->never_moves) pins_exclude(mutator);
    pause_stop_world(mutator, operation);
}

static void resume_world(void) {
    pause_resume_world();
    if (!gc_collector->respects_pins && !gc_collector->never_moves) pins_admit();
}

Object *slow_path_allocate(const SlowPath *path, Mutator *mutator, size_t size) {
    pause_lock_heap(mutator);
    Object *object = path->without_collecting(mutator, size); // Another thread may have collected during the wait.
    if (!object) {
        stop_world(mutator, "CollectForAllocation");
        object = collect_and_allocate(path, mutator, size);
        resume_world();
    }
    pause_unlock_heap();
    return object;
}

void slow_path_collect(void (*collect)(GcCause cause, CollectionScope scope), Mutator *mutator, GcCause cause,
                       CollectionScope scope) {
    pause_lock_heap(mutator);
    stop_world(mutator, "CollectOnRequest");
    collect(cause, scope);
    resume_world();
    pause_unlock_heap();
}
