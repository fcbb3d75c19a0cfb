#include "gc/lxr/decrements.h"

#include "gc/lxr/immix.h"

// The program gets the freed lines after this many decrements, and at the end.
enum { DECREMENTS_PER_RECLAIM = 64 * 1024 };

// As in the marker, an object waits in a short queue while it is fetched.
enum { PREFETCH_DEPTH = 8 };

ALWAYS_INLINE void push_target(bool narrow, HeapSlot *slot, void *context) {
    Object *target = slot_read(narrow, slot);
    if (target) VECTOR_PUSH(&((Decrements *)context)->objects, target);
}

// The marker keeps the places of a Reference that it has discovered, and of a long array that it has not finished.
// Their memory must not be used again before the trace has ended.
static bool marker_may_hold(const Shape *shape, size_t size) {
    return shape->kind == SHAPE_REFERENCE ||
           (shape->kind != SHAPE_INSTANCE && shape->kind != SHAPE_PRIMITIVE_ARRAY && size > WORKLIST_PIECE);
}

// The program may take a line as soon as it looks free, so the lines go last.
ALWAYS_INLINE void release(Decrements *decrements, bool narrow, Object *object) {
    const Shape *shape = object_shape(object);
    size_t size = object_size_as(object, shape);
    if (UNLIKELY(decrements->marker->is_logged)) {
        if (marker_may_hold(shape, size)) {
            VECTOR_PUSH(&decrements->postponed, object);
            return;
        }
        if (shape->keeper && decrements->shades) marker_shade(decrements->marker, shape->keeper->encoded);
        if (bitmap_test(&regions->bitmap, object)) bitmap_unset(&regions->bitmap, object, size);
    }
    slots_visit(narrow, object, shape, push_target, decrements);
    if (UNLIKELY(immix_poisons())) space_poison((Range){(char *)object, (char *)object + size});
    count_lower(immix.counts, object);
    immix_change_tenants(object, size, -1, false);

    Region *block = &regions->all[block_index(object)];
    block->live -= MIN(size, block->live);
    if (!block_of(block)->is_touched) VECTOR_PUSH(&decrements->touched, block);
    block_of(block)->is_touched = true;
    decrements->freed_objects++;
}

// An object that a trace has found dead has no count any more.
ALWAYS_INLINE void decrement(Decrements *decrements, bool narrow, Object *object) {
    unsigned count = count_get(immix.counts, object);
    if (UNLIKELY(decrements->shades)) marker_shade(decrements->marker, object);
    if (count == 1)
        release(decrements, narrow, object);
    else if (count != 0 && count != COUNT_STUCK)
        count_lower(immix.counts, object);
}

static bool refill(Decrements *decrements) {
    while (decrements->objects.count == 0 && decrements->changes.count > 0) {
        AUTO_FREE ChangeBuffer *buffer = decrements->changes.items[--decrements->changes.count];
        for (size_t i = buffer->count; i-- > 0;)
            if (buffer->entries[i].former) VECTOR_PUSH(&decrements->objects, buffer->entries[i].former);
    }
    return decrements->objects.count > 0;
}

ALWAYS_INLINE void run_as(Decrements *decrements, bool narrow, size_t budget) {
    Object *queue[PREFETCH_DEPTH];
    size_t front = 0, back = 0;
    for (;;) {
        while (back - front < PREFETCH_DEPTH && back < budget &&
               (decrements->objects.count > 0 || refill(decrements))) {
            Object *object = queue[back++ % PREFETCH_DEPTH] = decrements->objects.items[--decrements->objects.count];
            __builtin_prefetch(count_byte(immix.counts, object), 1);
            __builtin_prefetch(object);
            __builtin_prefetch(&immix.tenants[line_index(object)], 1);
        }
        if (front == back) break;
        decrement(decrements, narrow, queue[front++ % PREFETCH_DEPTH]);
    }
    workers_count(back);
}

static void reclaim_touched(Decrements *decrements, bool reconsiders) {
    while (decrements->touched.count > 0) {
        Region *block = decrements->touched.items[--decrements->touched.count];
        block_of(block)->is_touched = false;
        if (reconsiders) immix_reconsider(block);
    }
}

void decrements_run(Decrements *decrements, size_t budget) {
    slots_are_narrow() ? run_as(decrements, true, budget) : run_as(decrements, false, budget);
    decrements->since_reclaim += MIN(budget, DECREMENTS_PER_RECLAIM);
    if (refill(decrements) && decrements->since_reclaim < DECREMENTS_PER_RECLAIM) return;
    decrements->since_reclaim = 0;
    reclaim_touched(decrements, true);
}

void decrements_visit(Decrements *decrements, void (*visit)(Object **entry, void *context), void *context) {
    for (size_t i = 0; i < decrements->objects.count; i++) visit(&decrements->objects.items[i], context);
    for (size_t i = 0; i < decrements->changes.count; i++) {
        ChangeBuffer *buffer = decrements->changes.items[i];
        for (struct Change *change = buffer->entries; change < buffer->entries + buffer->count; change++)
            if (change->former) visit(&change->former, context);
        workers_count(buffer->count / 4);
    }
}

void decrements_end_trace(Decrements *decrements) {
    decrements->shades = false;
    while (decrements->postponed.count > 0)
        VECTOR_PUSH(&decrements->objects, decrements->postponed.items[--decrements->postponed.count]);
}

void decrements_discard(Decrements *decrements) {
    decrements_end_trace(decrements);
    field_log_take(&decrements->changes);
    while (decrements->changes.count > 0) free(decrements->changes.items[--decrements->changes.count]);
    decrements->objects.count = 0;
    reclaim_touched(decrements, false);
}
