#include "gc/trace/trace_verifier.h"

#include "gc/trace/verifier.h"

typedef struct {
    const TracedHeap *heap;
    bool is_strong; // The trace has yet to follow anything weak.
    Object *holder;
    VECTOR(Object *) grey, references;
} Trace;

static Bitmap reached; // Clear between checks.

static const char not_marked[] = "it was not marked";

static const char *target_fault(const Trace *trace, Object *object) {
    const Regions *regions = gc_collector->regions;
    if (!range_contains(regions_touched(regions), object) || (uintptr_t)object % OBJECT_ALIGNMENT != 0)
        return "it is outside the used heap";
    if (bitmap_test(&reached, object)) return NULL;
    const Region *region = region_of(regions, object);
    if (region->kind == REGION_FREE || !space_contains(&region->space, object)) return "it is in free memory";
    const char *fault = verifier_header_fault(object, region_contents(region).end);
    if (fault) return fault;
    const Marker *marker = trace->heap->marker;
    return trace->is_strong && marker->has_just_ended && marker_is_white(marker, object) ? not_marked : NULL;
}

static void reach(Trace *trace, Object *object) {
    if (bitmap_test(&reached, object)) return;
    bitmap_set(&reached, object, OBJECT_ALIGNMENT);
    VECTOR_PUSH(&trace->grey, object);
}

static void check_root(Object **root, RootKind kind, void *context) {
    Trace *trace = context;
    Object *object = root_kind_is_encoded(kind) ? trace->heap->resolve(false, (HeapSlot *)root) : *root;
    if (!object) return;
    const char *fault = target_fault(trace, object);
    if (!fault) return reach(trace, object);
    AUTO_FREE char *name = verdict_name(object, fault == not_marked);
    verdict_fault(NULL, NULL, "stale root: the %s root at %p holds %s, but %s", verifier_root_name(kind), (void *)root,
                  name, fault);
}

static void check_slot(bool narrow, HeapSlot *slot, void *context) {
    Trace *trace = context;
    Object *holder = trace->holder;
    if (trace->is_strong && object_shape(holder)->kind == SHAPE_REFERENCE && slot == slots_referent(holder)) {
        VECTOR_PUSH(&trace->references, holder);
        return;
    }
    Object *target = trace->heap->resolve(narrow, slot);
    if (!target) return;
    const char *fault = target_fault(trace, target);
    bool is_readable = !fault || fault == not_marked;
    if (!fault) reach(trace, target);
    if (!fault && trace->heap->slot_fault) fault = trace->heap->slot_fault(slot, target);
    if (!fault) return;
    AUTO_FREE char *field = host_slot_name(holder, slot);
    AUTO_FREE char *name = verdict_name(target, is_readable);
    verdict_fault(holder, is_readable ? target : NULL, "bad reference: %s of %s %p holds %s, but %s", field,
                  host_shape_name(object_shape(holder)), (void *)holder, name, fault);
}

static void check_reachable(Trace *trace) {
    while (trace->grey.count > 0) {
        Object *object = trace->holder = trace->grey.items[--trace->grey.count];
        const Shape *shape = object_shape(object);
        if (shape->keeper) check_root((Object **)&shape->keeper->encoded, ROOT_CLASS, trace);
        slots_visit(slots_are_narrow(), object, shape, check_slot, trace);
    }
}

void trace_verifier_check(const TracedHeap *heap) {
    assert(gc_is_paused());
    if (!reached.cells) bitmap_initialize(&reached, gc_heap.start, range_size(gc_heap));
    Trace trace = {heap, .is_strong = true};
    host_visit_strong_roots(check_root, &trace);
    check_reachable(&trace);

    trace.is_strong = false;
    for (size_t i = 0; i < trace.references.count; i++) VECTOR_PUSH(&trace.grey, trace.references.items[i]);
    host_visit_unloadable_roots(check_root, &trace);
    host_visit_weak_roots(check_root, &trace);
    check_reachable(&trace);
    verdict_close();

    bitmap_clear(&reached, gc_heap.start, regions_touched(gc_collector->regions).end);
    free(trace.grey.items);
    free(trace.references.items);
}
