// An object with the count zero is dead unless a root holds it. So the roots are counted for the length of the pause.
// A dead object's slots stop counting, which may bring more counts to zero: a whole chain dies link by link.
//
// No memory is touched until the sweep, so a death can be undone. That is needed for the referents that outlive their
// last strong reference: one that was used softly not long ago, and one that waits for its finalizer.
#include "gc/ref_count/release.h"

#include "gc/ref_count/counts.h"

static Bitmap *const live = &counted_heap.live;
static Objects rooted;    // Once for each root that holds them.
static Objects unvisited; // They have died or come back, and the counts do not say so yet.
static size_t dead_count;

static Object *pop(Objects *objects) { return objects->items[--objects->count]; }

// ---- Roots ----

static void count_root(Object **root, UNUSED RootKind kind, UNUSED void *context) {
    count_increment(*root);
    VECTOR_PUSH(&rooted, *root);
}

static void uncount_roots(void) {
    while (rooted.count > 0) {
        Object *object = pop(&rooted);
        if (count_decrement(object)) counts_add_zero(object);
    }
}

// ---- Dying ----

ALWAYS_INLINE void uncount_slot(bool narrow, HeapSlot *slot, UNUSED void *context) {
    Object *target = slot_read(narrow, slot);
    if (target && count_decrement(target)) VECTOR_PUSH(&unvisited, target);
}

static void release(Object *first) {
    if (!bitmap_test(live, first)) return; // It was part of an earlier chain.
    VECTOR_PUSH(&unvisited, first);
    while (unvisited.count > 0) {
        Object *object = pop(&unvisited);
        const Shape *shape = object_shape(object);
        bitmap_unset(live, object, object_size_as(object, shape));
        slots_visit_strong(slots_are_narrow(), object, shape, uncount_slot, NULL);
        dead_count++;
    }
}

// ---- Coming back ----

static Object *survivor(Object *object, UNUSED void *context) { return bitmap_test(live, object) ? object : NULL; }

static void revive(Object *object) {
    if (!object || bitmap_test(live, object)) return;
    bitmap_set(live, object, object_size(object));
    counts_add_zero(object);
    VECTOR_PUSH(&unvisited, object);
    dead_count--;
}

static void recount_slot(bool narrow, HeapSlot *slot, UNUSED void *context) {
    Object *target = slot_read(narrow, slot);
    if (target) count_increment(target);
    revive(target);
}

static void discover(ReferenceProcessor *references, Object *reference) {
    if (!references_discover(references, reference, object_shape(reference)))
        revive(access_load(slots_referent(reference)));
}

static void revive_the_rest(ReferenceProcessor *references) {
    while (unvisited.count > 0) {
        Object *object = pop(&unvisited);
        const Shape *shape = object_shape(object);
        slots_visit_strong(slots_are_narrow(), object, shape, recount_slot, NULL);
        if (shape->kind == SHAPE_REFERENCE) discover(references, object);
    }
}

static Object *keep_alive(Object *object, void *references) {
    revive(object);
    revive_the_rest(references);
    return object;
}

// ---- References ----

// Moves the live References to the front of their list, and returns their number.
static size_t sort_out_references(void) {
    Object **all = counted_references.items;
    size_t live_count = 0;
    for (size_t i = 0; i < counted_references.count; i++) {
        Object *reference = all[i];
        if (!bitmap_test(live, reference)) continue;
        all[i] = all[live_count];
        all[live_count++] = reference;
    }
    return live_count;
}

static void process_references(ReferenceProcessor *references, bool clear_all_soft) {
    references_begin(references, (Tracer){survivor, keep_alive, .context = references}, clear_all_soft);
    size_t live_count = sort_out_references();
    for (size_t i = 0; i < live_count; i++) discover(references, counted_references.items[i]);
    revive_the_rest(references);
    references_process(references);
    counted_references.count = sort_out_references();
}

size_t release_dead_objects(ReferenceProcessor *references, bool clear_all_soft) {
    assert(gc_is_paused() && rooted.count == 0);
    dead_count = 0;
    host_visit_roots(count_root, NULL);
    counts_take_zero(release);
    process_references(references, clear_all_soft);
    uncount_roots();
    counts_update(); // Processing has stored into References.
    return dead_count;
}
