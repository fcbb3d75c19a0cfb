#include "gc/heap/pins.h"

#include "gc/collector.h"
#include "gc/host.h"
#include "support/clock.h"

// JNI asks that a critical section be short, but nothing enforces it. An error is better than a wait without end.
enum { LONGEST_WAIT_SECONDS = 10 };

// A thread with any pins holds this as a reader. So a writer waits for all pins to end, and holds new ones off.
static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static VECTOR(Object *) gathered;
static bool collection_met_pins;
static bool wait_was_in_vain; // It is not tried again before a collection has met no pins.

// ---- For the program ----

Object *gc_pin(Mutator *mutator, Object *const *root) {
    if (mutator->pins.count == 0 && pthread_rwlock_tryrdlock(&gate) != 0) {
        int64_t start = clock_monotonic();
        host_enter_safe(mutator);
        pthread_rwlock_rdlock(&gate);
        host_leave_safe(mutator);
        events_emit_stall(STALL_FOR_MEMORY, start);
    }
    assert(object_shape(*root)->kind == SHAPE_PRIMITIVE_ARRAY);
    VECTOR_PUSH(&mutator->pins, *root);
    return *root;
}

void gc_unpin(Mutator *mutator, const Object *array) {
    for (size_t i = mutator->pins.count; i-- > 0;) {
        if (mutator->pins.items[i] != array) continue;
        mutator->pins.items[i] = mutator->pins.items[--mutator->pins.count];
        if (mutator->pins.count == 0) pthread_rwlock_unlock(&gate);
        return;
    }
}

// ---- For collectors ----

static void gather_from(Mutator *mutator, UNUSED void *context) {
    for (size_t i = 0; i < mutator->pins.count; i++) VECTOR_PUSH(&gathered, mutator->pins.items[i]);
}

Pins pins_gather(void) {
    assert(gc_is_paused());
    gathered.count = 0;
    host_visit_mutators(gather_from, NULL);
    if (gathered.count > 1) qsort(gathered.items, gathered.count, sizeof(Object *), compare_addresses);
    size_t distinct = 0;
    for (size_t i = 0; i < gathered.count; i++)
        if (i == 0 || gathered.items[i] != gathered.items[i - 1]) gathered.items[distinct++] = gathered.items[i];
    collection_met_pins = distinct > 0;
    if (!collection_met_pins) STORE_RELAXED(&wait_was_in_vain, false);
    return (Pins){gathered.items, distinct};
}

// `deadline` is on the monotonic clock, or NULL.
static bool close_gate(Mutator *mutator, const struct timespec *deadline) {
    if (pthread_rwlock_trywrlock(&gate) == 0) return true;
    if (deadline && LOAD_RELAXED(&wait_was_in_vain)) return false;
    int64_t start = clock_monotonic();
    host_enter_safe(mutator);
    int error = deadline ? pthread_rwlock_clockwrlock(&gate, CLOCK_MONOTONIC, deadline) : pthread_rwlock_wrlock(&gate);
    host_leave_safe(mutator);
    events_emit_stall(STALL_FOR_MEMORY, start);
    STORE_RELAXED(&wait_was_in_vain, error != 0);
    return error == 0;
}

void pins_exclude(Mutator *mutator) {
    if (mutator && mutator->pins.count > 0)
        fail("-XX:+Use%sGC cannot collect inside a JNI critical section", gc_collector->name);
    close_gate(mutator, NULL);
}

bool pins_try_exclude(Mutator *mutator) {
    struct timespec deadline = {.tv_sec = clock_monotonic() / NANOS_PER_SECOND + LONGEST_WAIT_SECONDS};
    return collection_met_pins && mutator->pins.count == 0 && close_gate(mutator, &deadline);
}

void pins_admit(void) { pthread_rwlock_unlock(&gate); }
