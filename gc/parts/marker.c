// Marking waits for memory: nearly every object that it reads is a cache miss. So an object is not read when it leaves
// the worklist. It is prefetched and joins a short queue, and has arrived by the time that it reaches the front.
// (Garner, Blackburn and Frampton, "Effective Prefetch for Mark-Sweep Garbage Collection", 2007.)
#include "gc/parts/marker.h"

enum { PREFETCH_DEPTH = 16 };

ALWAYS_INLINE void push_unmarked(bool narrow, HeapSlot *slot, void *context) {
    Marker *marker = context;
    Object *object = slot_read(narrow, slot);
    if (object && !bitmap_test(marker->bitmap, object)) worklist_push(&marker->work, object);
}

ALWAYS_INLINE void push_keeper(Marker *marker, const Shape *shape) {
    Object *keeper = shape->keeper->encoded;
    if (!bitmap_test(marker->bitmap, keeper)) worklist_push(&marker->work, keeper);
}

ALWAYS_INLINE void mark(Marker *marker, bool narrow, Object *object) {
    if (bitmap_test(marker->bitmap, object)) return;
    const Shape *shape = object_shape(object);
    bitmap_set(marker->bitmap, object, object_size_as(object, shape));
    if (UNLIKELY(shape->keeper)) push_keeper(marker, shape);
    worklist_scan_object(&marker->work, narrow, object, shape, marker->references, push_unmarked, marker);
}

ALWAYS_INLINE void drain_as(Marker *marker, bool narrow) {
    Object *queue[PREFETCH_DEPTH];
    size_t front = 0, back = 0;
    do {
        for (;;) {
            while (back - front < PREFETCH_DEPTH && worklist_has_items(&marker->work)) {
                Object *object = worklist_pop(&marker->work);
                __builtin_prefetch(object);
                queue[back++ % PREFETCH_DEPTH] = object;
            }
            if (front == back) break;
            mark(marker, narrow, queue[front++ % PREFETCH_DEPTH]);
        }
    } while (worklist_resume_run(&marker->work, narrow, push_unmarked, marker));
}

static void drain(Marker *marker) {
    if (slots_are_narrow())
        drain_as(marker, true);
    else
        drain_as(marker, false);
}

static void push_root(Object **root, UNUSED RootKind kind, void *context) {
    Marker *marker = context;
    worklist_push(&marker->work, *root);
}

static Object *survivor(Object *object, void *context) {
    const Marker *marker = context;
    return bitmap_test(marker->bitmap, object) ? object : NULL;
}

static bool is_live(Object *object, void *context) { return survivor(object, context) != NULL; }

static Object *keep_alive(Object *object, void *context) {
    Marker *marker = context;
    worklist_push(&marker->work, object);
    drain(marker);
    return object;
}

void marker_mark_live(Marker *marker, bool clear_all_soft) {
    references_begin(marker->references, (Tracer){survivor, keep_alive, marker}, clear_all_soft);
    host_visit_strong_roots(push_root, marker);
    drain(marker);
    references_process(marker->references);
    host_unload_classes(is_live, marker);
}
