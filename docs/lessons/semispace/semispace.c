// A semispace collector (Fenichel and Yochelson, 1969; Cheney, 1970). The heap has two halves, and the program
// allocates in one of them by bumping a pointer. When that is full:
//
//   1. Flip: the full half becomes from-space, and the empty one to-space.
//   2. Copy the objects that the roots refer to. Each leaves the address of its copy in its old header.
//   3. Scan the copies in order, and copy what they refer to behind them. So to-space is its own worklist.
//   4. Process the references, and unload the dead classes.
//   5. Empty from-space. Its dead objects were never read.
//
// The cost follows the live data alone, and the survivors end up side by side. The price is twice the memory.
#include "gc/collector.h"
#include "gc/heap/forwarding_header.h"
#include "gc/heap/sizing.h"
#include "gc/heap/slots.h"
#include "gc/heap/tlab.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/slow_path.h"
#include "gc/trace/references.h"
#include "gc/trace/verifier.h"

static Space halves[2];
static Space *to_space = &halves[0], *from_space = &halves[1]; // The program allocates in to-space.
static char *scanned;                                          // The copies below it refer only to copies.
static ReferenceProcessor references;
static size_t tlab_size;

// ---- Copying ----

// Returns where the object is now, or NULL if it has not been copied.
static Object *survivor(Object *object, UNUSED void *context) {
    if (!space_contains(from_space, object)) return object;
    return object->header & HEADER_FORWARDED ? header_forwardee(object->header, gc_heap.start) : NULL;
}

// Returns the object's copy, having made it if need be. The header goes along, with the hash and the lock.
static Object *forward(Object *object) {
    Object *copy = survivor(object, NULL);
    if (copy || !object) return copy;
    size_t size = object_size(object);
    copy = memcpy(to_space->top, object, size);
    to_space->top += size;
    object->header = header_forwarded_to(object->header, gc_heap.start, (char *)copy);
    return copy;
}

// A root may be met twice. The second time it holds a copy, which stays where it is.
static void forward_root(Object **root, UNUSED RootKind kind, UNUSED void *context) { *root = forward(*root); }

static void forward_slot(bool narrow, HeapSlot *slot, UNUSED void *context) {
    slot_write(narrow, slot, forward(slot_read(narrow, slot)));
}

static void scan_object(Object *object) {
    const Shape *shape = object_shape(object);
    bool narrow = slots_are_narrow();
    slots_visit_strong(narrow, object, shape, forward_slot, NULL);
    if (shape->kind == SHAPE_REFERENCE && !references_discover(&references, object, shape))
        forward_slot(narrow, slots_referent(object), NULL);
    if (shape->keeper) forward(shape->keeper->encoded); // An instance keeps its class alive.
}

// Scanning raises the top. It ends when it has caught up.
static void scan_copies(void) {
    while (scanned < to_space->top) {
        Object *object = (Object *)scanned;
        scanned += object_size(object);
        scan_object(object);
    }
}

// For an object that waits for its finalizer.
static Object *keep_alive(Object *object, UNUSED void *context) {
    Object *copy = forward(object);
    scan_copies();
    return copy;
}

static bool is_live(Object *object, void *context) { return survivor(object, context) != NULL; }

// ---- Collecting ----

static void flip(void) {
    Space *full = to_space;
    to_space = from_space;
    from_space = full;
    space_grow(to_space, space_capacity(from_space));
    scanned = to_space->start;
}

static void copy_live_objects(Request request) {
    Pause pause = pause_begin(WORK_FULL, "Pause Full", request.cause);
    flip();

    pause_phase(&pause, "Phase 1: Copy live objects");
    references_begin(&references, (Tracer){.survivor = survivor, .keep_alive = keep_alive},
                     request_clears_all_soft(request));
    host_visit_strong_roots(forward_root, NULL);
    scan_copies();

    pause_phase(&pause, "Phase 2: Process references and classes");
    references_process(&references);
    host_unload_classes(is_live, NULL);
    host_visit_unloadable_roots(forward_root, NULL); // Those that are left hold objects that have been copied.

    space_set_top(from_space, from_space->start);
    space_grow(to_space, sizing_after_collection(GROWTH_STOP_THE_WORLD, space_used(to_space)));
    references_advance_clock();
    pause_end(&pause);
}

// ---- The plan ----

// After a collection, growing is the only way left to make room.
static Object *allocate(Mutator *mutator, size_t size, Attempt attempt) {
    if (attempt == ATTEMPT_AFTER_FULL) space_grow(to_space, space_used(to_space) + size);
    return tlab_allocate(mutator, to_space, tlab_size, size);
}

// The program can use only one half, so the totals are that half's.
static HeapSnapshot snapshot(void) {
    HeapSnapshot heap = {0};
    snapshot_add(&heap, to_space);
    snapshot_add(&heap, from_space);
    heap.total = heap.spaces[0].usage;
    return heap;
}

static void verify(void) {
    VerifiedHeap heap = {0};
    verifier_add(&heap, to_space, false, (Unswept){0});
    verifier_check(&heap);
}

// Each half may grow to -Xmx, so that a program fits in the same -Xmx as under the other collectors.
static size_t reservation(GcOptions *options) { return 2 * options->max_heap_size; }

static BarrierSet initialize(GcOptions *options) {
    space_initialize(&halves[0], "the lower half", gc_heap.start, options->max_heap_size);
    space_initialize(&halves[1], "the upper half", halves[0].limit, options->max_heap_size);
    space_grow(to_space, options->initial_heap_size);
    tlab_size = tlab_choose_size(options, options->initial_heap_size);
    return BARRIER_NONE;
}

static const HeapDescription description = {
    .pools = {{.name = "SemiSpace Heap", .space = 0}},
    .managers = {{.name = "SemiSpace", .pools = 1, .action = "end of major GC", .pauses = WORK_FULL}},
};

const Collector semispace_collector = {
    .name = "SemiSpace",
    .description = &description,
    .reservation = reservation,
    .initialize = initialize,
    STOPS_THE_WORLD(allocate, NULL, copy_live_objects, references), // There is no young collection.
    .snapshot = snapshot,
    .verify = verify,
};
