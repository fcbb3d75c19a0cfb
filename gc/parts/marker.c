// Marking waits for memory: nearly every object that it reads is a cache miss. So an object is not read when it leaves
// the worklist. It is prefetched and joins a short queue, and has arrived by the time that it reaches the front.
// (Garner, Blackburn and Frampton, "Effective Prefetch for Mark-Sweep Garbage Collection", 2007.)
#include "gc/parts/marker.h"

#include "gc/parts/workers.h"
#include "support/cpu.h"

enum { PREFETCH_DEPTH = 16 };

// A concurrent step is this long, in objects or in bytes of a root range. A pause may have to wait for one.
enum { STEP_OBJECTS = 512, STEP_BYTES = 32 * KB };

typedef enum { MARK_ALONE, MARK_IN_PARALLEL, MARK_CONCURRENTLY } Mode;

// One worker's state.
typedef struct Tracing {
    Marker *marker;
    Bitmap bitmap;
    Mode mode;
    Worklist work; // Objects that were white when a reference to them was seen.
    char padding[CPU_CACHE_LINE];
} Tracing;

ALWAYS_INLINE bool is_covered(const Tracing *tracing, const Object *object) {
    const MarkLimits *limits = &tracing->marker->limits;
    return (const char *)object < limits->tops[(size_t)((const char *)object - tracing->bitmap.base) >> limits->shift];
}

ALWAYS_INLINE bool is_white(const Tracing *tracing, bool concurrent, const Object *object) {
    return object && (!concurrent || is_covered(tracing, object)) && !bitmap_test(&tracing->bitmap, object);
}

ALWAYS_INLINE void shade(Tracing *tracing, bool concurrent, Object *object) {
    if (is_white(tracing, concurrent, object)) worklist_push(&tracing->work, object);
}

ALWAYS_INLINE void shade_slot(bool narrow, HeapSlot *slot, void *tracing) {
    shade(tracing, false, slot_read(narrow, slot));
}

ALWAYS_INLINE void shade_slot_if_covered(bool narrow, HeapSlot *slot, void *tracing) {
    shade(tracing, true, slot_read(narrow, slot));
}

ALWAYS_INLINE SlotVisitor *shader(Mode mode) { return mode == MARK_CONCURRENTLY ? shade_slot_if_covered : shade_slot; }

ALWAYS_INLINE void mark(Tracing *tracing, bool narrow, Mode mode, Object *object) {
    // In a concurrent marking, a pause may also have freed the object since it was greyed.
    if (!is_white(tracing, mode == MARK_CONCURRENTLY, object)) return;
    const Shape *shape = object_shape(object);
    size_t size = object_size_as(object, shape);
    if (mode != MARK_IN_PARALLEL)
        bitmap_set(&tracing->bitmap, object, size);
    else if (!bitmap_claim(&tracing->bitmap, object, size))
        return;
    card_table_record_object(object, size);
    if (UNLIKELY(shape->keeper)) shade(tracing, mode == MARK_CONCURRENTLY, shape->keeper->encoded);
    worklist_scan_object(&tracing->work, narrow, object, shape, &tracing->marker->references, shader(mode), tracing);
}

// Marks until the worklist is empty, or has given out about `budget` objects or pieces of arrays.
ALWAYS_INLINE void drain_as(Tracing *tracing, bool narrow, Mode mode, size_t budget) {
    Object *queue[PREFETCH_DEPTH];
    size_t front = 0, back = 0;
    do {
        for (;;) {
            while (back - front < PREFETCH_DEPTH && worklist_has_items(&tracing->work) && back < budget) {
                Object *object = worklist_pop(&tracing->work);
                __builtin_prefetch(object);
                queue[back++ % PREFETCH_DEPTH] = object;
            }
            if (front == back) break;
            mark(tracing, narrow, mode, queue[front++ % PREFETCH_DEPTH]);
            if (mode == MARK_IN_PARALLEL) worklist_share(&tracing->work, &tracing->marker->team);
        }
    } while (back < budget-- && worklist_resume_run(&tracing->work, narrow, shader(mode), tracing));
}

ALWAYS_INLINE void drain_in_mode(Tracing *tracing, Mode mode, size_t budget) {
    slots_are_narrow() ? drain_as(tracing, true, mode, budget) : drain_as(tracing, false, mode, budget);
}

static void drain(Tracing *tracing, size_t budget) {
    switch (tracing->mode) {
    case MARK_ALONE: drain_in_mode(tracing, MARK_ALONE, SIZE_MAX); break;
    case MARK_IN_PARALLEL: drain_in_mode(tracing, MARK_IN_PARALLEL, SIZE_MAX); break;
    case MARK_CONCURRENTLY: drain_in_mode(tracing, MARK_CONCURRENTLY, budget); break;
    }
}

// ---- Start and end ----

static void shade_root(Object **root, UNUSED RootKind kind, void *context) {
    Tracing *tracing = context;
    shade(tracing, tracing->mode == MARK_CONCURRENTLY, *root);
}

static bool is_live(Object *object, void *context) {
    const Tracing *tracing = context;
    return !is_white(tracing, tracing->mode == MARK_CONCURRENTLY, object);
}

static Object *survivor(Object *object, void *context) { return is_live(object, context) ? object : NULL; }

static Object *keep_alive(Object *object, void *context) {
    shade_root(&object, ROOT_VM, context);
    drain(context, SIZE_MAX);
    return object;
}

static void begin(Marker *marker, Mode mode, bool clear_all_soft) {
    if (!marker->tracings) marker->tracings = allocate_zeroed(marker->worker_count, sizeof(Tracing));
    for (Tracing *tracing = marker->tracings; tracing < marker->tracings + marker->worker_count; tracing++) {
        *tracing = (Tracing){marker, *marker->bitmap, mode, .work = tracing->work};
        tracing->work.items.count = tracing->work.runs.count = 0;
    }
    marker->root_ranges.count = 0;
    references_begin(&marker->references, (Tracer){survivor, keep_alive, marker->tracings}, clear_all_soft);
    host_visit_strong_roots(shade_root, marker->tracings);
}

static void settle(Marker *marker) {
    references_process(&marker->references);
    host_unload_classes(is_live, marker->tracings);
}

static void mark_reachable(unsigned worker, void *context) {
    Marker *marker = context;
    do {
        drain(&marker->tracings[worker], SIZE_MAX);
    } while (worklist_steal(&marker->tracings[worker].work, &marker->team));
}

void marker_mark_live(Marker *marker, bool clear_all_soft) {
    begin(marker, marker->worker_count > 1 ? MARK_IN_PARALLEL : MARK_ALONE, clear_all_soft);
    team_begin(&marker->team, marker->worker_count);
    workers_run(marker->worker_count, mark_reachable, marker);
    marker->tracings[0].mode = MARK_ALONE;
    settle(marker);
}

// ---- Concurrent marking ----

void marker_begin(Marker *marker) { begin(marker, MARK_CONCURRENTLY, false); }

void marker_shade(Marker *marker, Object *object) { shade(marker->tracings, true, object); }

void marker_add_root_range(Marker *marker, Range range) {
    pthread_mutex_lock(&marker->team.lock);
    if (range.start < range.end) VECTOR_PUSH(&marker->root_ranges, range);
    pthread_mutex_unlock(&marker->team.lock);
}

// An object that the marking does not cover is never marked, so its slots are read here.
static void scan_root_object(Tracing *tracing, Object *object) {
    const Shape *shape = object_shape(object);
    if (space_is_filler(object)) return;
    if (is_covered(tracing, object)) return shade(tracing, true, object);
    if (shape->keeper) shade(tracing, true, shape->keeper->encoded);
    slots_visit(slots_are_narrow(), object, shape, shade_slot_if_covered, tracing);
}

bool marker_scan_root_range(Marker *marker) {
    if (marker->root_ranges.count == 0) return false;
    Range *range = &marker->root_ranges.items[marker->root_ranges.count - 1];
    char *end = MIN(range->start + STEP_BYTES, range->end), *next = end;
    WALK_OBJECTS(object, (Unswept){0}, range->start, end) {
        scan_root_object(marker->tracings, object);
        next = MAX(end, (char *)object + object_size(object));
    }
    range->start = next;
    if (range->start >= range->end) marker->root_ranges.count--;
    return true;
}

bool marker_step(Marker *marker) {
    const Worklist *work = &marker->tracings[0].work;
    if (!worklist_has_items(work) && work->runs.count == 0) return marker_scan_root_range(marker);
    drain(marker->tracings, STEP_OBJECTS);
    return true;
}

void marker_rescan(Marker *marker, Range cards) {
    Unswept everything = {marker->bitmap, marker->bitmap->base, cards.end};
    walk_card_slots(slots_are_narrow(), everything, cards, shade_slot_if_covered, marker->tracings);
}

void marker_finish(Marker *marker) {
    host_visit_strong_roots(shade_root, marker->tracings);
    while (marker_step(marker)) {
    }
    settle(marker);
}
