// Serial: two generations, collected by one thread while the world is stopped.
//
// Most objects die young. So new objects go to eden, and a young collection copies out the few that are alive, at a
// cost that does not depend on the dead. Those that keep surviving are promoted to the old generation. When that
// fills, a full collection marks the whole heap and slides the live objects together.
//
// Between collections:
//   - An old slot that refers to a young object lies on a dirty card.
//   - The mark bitmap is clear, and no header is forwarded.
//   - `to` is empty, unless live data fills all the other spaces. Then only full collections run.
#include "gc/collector.h"
#include "gc/parts/compactor.h"
#include "gc/parts/evacuator.h"
#include "gc/parts/marker.h"
#include "gc/parts/pause.h"
#include "gc/parts/tlab.h"
#include "gc/parts/verifier.h"
#include "gc/serial/serial_log.h"

static Generations heap;
static Space *const spaces[] = {&heap.old, &heap.eden, &heap.survivors[0], &heap.survivors[1]};
static Bitmap bitmap;
static ReferenceProcessor references;
static Evacuator evacuator = {.heap = &heap, .references = &references};
static Marker marker = {.bitmap = &bitmap, .references = &references};
static Compactor compactor;

static size_t tlab_size;
static size_t pretenure_size; // An object of this size or more starts in the old generation.
static bool overflowed;       // Whether live data did not fit the old generation at the last collection.

// Held to collect, and to allocate anywhere but in eden.
static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;

static HeapSnapshot snapshot(void) { return generations_snapshot(&heap); }

// ---- Collecting ----

// Returns false if a full collection must follow.
static bool collect_young(GcCause cause) {
    if (!generations_can_collect_young(&heap)) return false;
    Pause pause = pause_begin("Pause Young", cause);
    size_t old_before = space_used(&heap.old);
    bool succeeded = evacuator_evacuate_young(&evacuator);
    if (succeeded) {
        generations_finish_young(&heap, space_used(&heap.old) - old_before);
        references_advance_clock(&references, snapshot().total);
        overflowed = false;
    }
    events_emit(&(Event){.kind = succeeded ? EVENT_AGES : EVENT_PROMOTION_FAILED, .id = pause.id, .ages = &heap.ages});
    pause_end(&pause, succeeded);
    return succeeded;
}

static void collect_full(GcCause cause, bool clear_all_soft) {
    Pause pause = pause_begin("Pause Full", cause);
    pause_phase(&pause, "Phase 1: Mark live objects");
    marker_mark_live(&marker, clear_all_soft);
    pause_phase(&pause, "Phase 2: Compute new object addresses");
    compactor_compute_addresses(&compactor);
    pause_phase(&pause, "Phase 3: Adjust pointers");
    compactor_adjust_pointers(&compactor);
    pause_phase(&pause, "Phase 4: Move objects");
    compactor_move_objects(&compactor);

    generations_finish_full(&heap, compactor.live_above_first);
    references_advance_clock(&references, snapshot().total);
    overflowed = !space_is_empty(&heap.eden);
    pause_end(&pause, true);
}

static void collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    host_lock(mutator, &heap_lock);
    host_stop_world(mutator);
    if (scope == COLLECT_FULL || !collect_young(cause)) collect_full(cause, cause == GC_CAUSE_METADATA_CLEAR_SOFT);
    host_resume_world(mutator);
    pthread_mutex_unlock(&heap_lock);
}

// ---- Allocating ----

static bool belongs_in_eden(size_t size) { return size < pretenure_size && size <= space_capacity(&heap.eden); }

// Allocates where the object belongs. In a heap that has overflowed, any room will do, since collecting is costly.
static Object *allocate_in_place(Mutator *mutator, size_t size) {
    if (!belongs_in_eden(size)) return generations_allocate_old(&heap, size);
    Object *object = tlab_allocate(mutator, &heap.eden, tlab_size, size);
    if (!object && overflowed) object = generations_allocate_old(&heap, size);
    if (!object && overflowed) object = (Object *)space_allocate(heap.from, size);
    return object;
}

// Follows a full collection: the object goes to any space that can grow to hold it.
static Object *allocate_growing(Mutator *mutator, size_t size) {
    Object *object = allocate_in_place(mutator, size);
    if (object) return object;
    if (size <= (size_t)(heap.old.limit - heap.old.top)) {
        // The slack spares the next large object a full collection of its own.
        space_grow(&heap.old, 2 * (space_used(&heap.old) + size));
        return generations_allocate_old(&heap, size);
    }
    if (size > (size_t)(heap.eden.limit - heap.eden.top)) return NULL;
    space_grow(&heap.eden, space_used(&heap.eden) + size);
    return (Object *)space_allocate(&heap.eden, size);
}

// Tries ever costlier collections. The world is stopped, so no other thread can take the room that they make.
static Object *collect_and_allocate(Mutator *mutator, size_t size) {
    const GcCause cause = GC_CAUSE_ALLOCATION_FAILURE;
    if (belongs_in_eden(size) && collect_young(cause)) return allocate_in_place(mutator, size);
    collect_full(cause, false);
    Object *object = allocate_growing(mutator, size);
    if (object || !references.spared_soft) return object;
    collect_full(cause, true);
    return allocate_growing(mutator, size);
}

static Object *allocate(Mutator *mutator, size_t size) {
    Object *object = belongs_in_eden(size) ? tlab_allocate(mutator, &heap.eden, tlab_size, size) : NULL;
    if (LIKELY(object)) return object;

    host_lock(mutator, &heap_lock);
    object = allocate_in_place(mutator, size); // Another thread may have collected during the wait.
    if (!object) {
        host_stop_world(mutator);
        object = collect_and_allocate(mutator, size);
        host_resume_world(mutator);
    }
    pthread_mutex_unlock(&heap_lock);
    return object;
}

// ---- The plan ----

static void verify(void) {
    verifier_check(
        &(VerifiedHeap){.spaces = spaces, .space_count = COUNT_OF(spaces), .old = &heap.old, .scratch = &bitmap});
}

static void initialize(GcOptions *options, char *base) {
    generations_initialize(&heap, options, base);
    bitmap_initialize(&bitmap, base, options->max_heap_size);
    compactor_initialize(&compactor, &bitmap, spaces, COUNT_OF(spaces));
    pretenure_size = options->pretenure_size_threshold ? options->pretenure_size_threshold : SIZE_MAX;
    // No object that should be pretenured may fit in a TLAB, where the collector would not see it.
    tlab_size =
        MIN(tlab_choose_size(options, space_capacity(&heap.eden)), align_down(pretenure_size, OBJECT_ALIGNMENT));
    events_listen(serial_log);
}

const Collector serial_collector = {
    .name = "Serial",
    .marks_cards = true,
    .description = &serial_description,
    .initialize = initialize,
    .allocate = allocate,
    .collect = collect,
    .snapshot = snapshot,
    .verify = verify,
};
