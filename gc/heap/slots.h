// Where the references of an object are. Each function here is inlined into its caller together with a constant
// visitor and a constant `narrow`, so every tracing loop is compiled for its own job and reference width.
#pragma once

#include "gc/access.h"
#include "gc/heap/space.h"
#include "gc/host.h"

typedef void SlotVisitor(bool narrow, HeapSlot *slot, void *context);

// Slots that lie side by side.
typedef Range SlotRun;

ALWAYS_INLINE size_t slots_width(bool narrow) { return narrow ? 4 : 8; }
static inline bool slots_are_narrow(void) { return barrier_is_narrow(gc_barriers.set); }

static inline HeapSlot *slots_referent(Object *reference) {
    return object_slot(reference, host_reference_layout().referent);
}

// The elements of a reference array, or the references in the tail of an extended instance. Other objects have none.
ALWAYS_INLINE SlotRun slots_run(bool narrow, Object *object, const Shape *shape) {
    char *start = (char *)object;
    size_t count = 0;
    if (shape->kind == SHAPE_REFERENCE_ARRAY) {
        start += ARRAY_HEADER_SIZE;
        count = (size_t)array_length(object);
    } else if (shape->kind == SHAPE_EXTENDED) {
        start += shape->instance_size;
        count = ((ExtendedHeader *)object)->tail_references;
    }
    return (SlotRun){start, start + count * slots_width(narrow)};
}

// Visits the object's slots that lie in [low, high), a referent among them.
ALWAYS_INLINE void slots_visit_between(bool narrow, Object *object, const Shape *shape, char *low, char *high,
                                       SlotVisitor *visit, void *context) {
    if (shape->kind == SHAPE_PRIMITIVE_ARRAY) return;
    for (uint32_t i = 0; i < shape->reference_count; i++) {
        char *slot = (char *)object + shape->reference_offsets[i];
        if (slot >= low && slot < high) visit(narrow, (HeapSlot *)slot, context);
    }
    if (shape->kind == SHAPE_INSTANCE) return;
    if (shape->kind == SHAPE_REFERENCE) {
        char *slot = (char *)slots_referent(object);
        if (slot >= low && slot < high) visit(narrow, (HeapSlot *)slot, context);
    }
    SlotRun run = slots_run(narrow, object, shape);
    char *end = MIN(run.end, high);
    for (char *slot = MAX(run.start, low); slot < end; slot += slots_width(narrow))
        visit(narrow, (HeapSlot *)slot, context);
}

ALWAYS_INLINE void slots_visit(bool narrow, Object *object, const Shape *shape, SlotVisitor *visit, void *context) {
    slots_visit_between(narrow, object, shape, NULL, (char *)UINTPTR_MAX, visit, context);
}

// Visits all slots but a Reference's referent.
ALWAYS_INLINE void slots_visit_strong(bool narrow, Object *object, const Shape *shape, SlotVisitor *visit,
                                      void *context) {
    for (uint32_t i = 0; i < shape->reference_count; i++)
        visit(narrow, object_slot(object, shape->reference_offsets[i]), context);
    SlotRun run = slots_run(narrow, object, shape);
    for (char *slot = run.start; slot < run.end; slot += slots_width(narrow)) visit(narrow, (HeapSlot *)slot, context);
}
