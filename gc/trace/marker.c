// Marking waits for memory: nearly every object that it reads is a cache miss. So an object is not read when it leaves
// the worklist. It is prefetched and joins a short queue, and has arrived by the time that it reaches the front.
// (Garner, Blackburn and Frampton, "Effective Prefetch for Mark-Sweep Garbage Collection", 2007.)
#include "gc/trace/marker.h"

#include "gc/heap/watch.h"
#include "gc/schedule/workers.h"
#include "gc/trace/satb.h"
#include "support/clock.h"
#include "support/cpu.h"

enum { PREFETCH_DEPTH = 16 };

// A concurrent step is this long, in objects or in bytes of a root range. A pause may have to wait for one.
enum { STEP_OBJECTS = 512, STEP_BYTES = 32 * KB };

// What a marking covers, and how it reads a slot. The loop is compiled once for each.
typedef enum { COVER_ALL, COVER_BY_LIMITS, COVER_BY_STAMPS, COVER_BY_STAMPS_COLOURED } Cover;

// One worker's state.
typedef struct Tracing {
    Marker *marker;
    Bitmap bitmap;
    Cover cover;
    Worklist work; // Objects that were white when a reference to them was seen.
    char padding[CPU_CACHE_LINE];
} Tracing;

ALWAYS_INLINE size_t offset_of(const Tracing *tracing, const Object *object) {
    return (size_t)((const char *)object - tracing->bitmap.base);
}

ALWAYS_INLINE bool is_covered(const Tracing *tracing, Cover cover, const Object *object) {
    const MarkLimits *limits = &tracing->marker->limits;
    if (cover == COVER_BY_LIMITS)
        return (const char *)object < limits->tops[offset_of(tracing, object) >> limits->shift];
    return cover == COVER_ALL || marker_stamps_cover(&tracing->marker->dates, offset_of(tracing, object));
}

ALWAYS_INLINE bool is_white(const Tracing *tracing, Cover cover, const Object *object) {
    return object && is_covered(tracing, cover, object) && !bitmap_test(&tracing->bitmap, object);
}

ALWAYS_INLINE void shade(Tracing *tracing, Cover cover, Object *object) {
    if (is_white(tracing, cover, object))
        worklist_push(&tracing->work, object);
    else if (cover == COVER_BY_STAMPS_COLOURED && tracing->marker->dates.logs_others && object)
        satb_log(object);
}

ALWAYS_INLINE void shade_slot(bool narrow, HeapSlot *slot, void *tracing) {
    shade(tracing, COVER_ALL, slot_read(narrow, slot));
}

ALWAYS_INLINE void shade_slot_by_limits(bool narrow, HeapSlot *slot, void *tracing) {
    shade(tracing, COVER_BY_LIMITS, slot_read(narrow, slot));
}

ALWAYS_INLINE void shade_slot_by_stamps(bool narrow, HeapSlot *slot, void *tracing) {
    shade(tracing, COVER_BY_STAMPS, slot_read(narrow, slot));
}

ALWAYS_INLINE void shade_coloured_slot(UNUSED bool narrow, HeapSlot *slot, void *tracing) {
    shade(tracing, COVER_BY_STAMPS_COLOURED, gc_barriers.colours.refresh(slot));
}

ALWAYS_INLINE SlotVisitor *shader(Cover cover) {
    return cover == COVER_ALL         ? shade_slot
           : cover == COVER_BY_LIMITS ? shade_slot_by_limits
           : cover == COVER_BY_STAMPS ? shade_slot_by_stamps
                                      : shade_coloured_slot;
}

ALWAYS_INLINE void count_object(const Tracing *tracing, bool parallel, const Object *object) {
    const MarkStamps *dates = &tracing->marker->dates;
    uint32_t *count = &dates->object_counts[offset_of(tracing, object) >> dates->shift];
    parallel ? __atomic_add_fetch(count, 1, __ATOMIC_RELAXED) : ++*count;
}

ALWAYS_INLINE void mark(Tracing *tracing, bool narrow, Cover cover, bool parallel, Object *object) {
    // Between the steps of a marking by limits, a pause may also have freed the object since it was greyed.
    if (!is_white(tracing, cover == COVER_BY_LIMITS ? cover : COVER_ALL, object)) return;
    const Shape *shape = object_shape(object);
    size_t size = object_size_as(object, shape);
    if (!parallel)
        bitmap_set(&tracing->bitmap, object, size);
    else if (!bitmap_claim(&tracing->bitmap, object, size))
        return;
    if (cover < COVER_BY_STAMPS) card_table_record_object(object, size);
    if (cover == COVER_BY_STAMPS_COLOURED) count_object(tracing, parallel, object);
    if (UNLIKELY(shape->keeper)) shader(cover)(false, root_slot((Root *)shape->keeper), tracing);
    worklist_scan_object(&tracing->work, narrow, object, shape, &tracing->marker->references, shader(cover), tracing);
}

// Marks until the worklist is empty, or has given out about `budget` objects or pieces of arrays.
ALWAYS_INLINE void drain_as(Tracing *tracing, bool narrow, Cover cover, bool parallel, size_t budget, bool watched) {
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
            mark(tracing, narrow, cover, parallel, queue[front++ % PREFETCH_DEPTH]);
            if (watched) watch_marked(queue[(front - 1) % PREFETCH_DEPTH], tracing->marker->bitmap);
            if (parallel) worklist_share(&tracing->work, &tracing->marker->team);
        }
    } while (back < budget-- && worklist_resume_run(&tracing->work, narrow, shader(cover), tracing));
}

ALWAYS_INLINE void drain_covering(Tracing *tracing, Cover cover, bool parallel, size_t budget) {
    if (cover != COVER_BY_STAMPS_COLOURED && slots_are_narrow())
        parallel ? drain_as(tracing, true, cover, true, budget, false)
                 : drain_as(tracing, true, cover, false, budget, false);
    else
        parallel ? drain_as(tracing, false, cover, true, budget, false)
                 : drain_as(tracing, false, cover, false, budget, false);
}

// The recorder has a loop of its own, so that the others need not test for it.
static NOINLINE __attribute__((cold)) void drain_watched(Tracing *tracing, bool parallel, size_t budget) {
    Cover cover = tracing->cover;
    drain_as(tracing, slots_are_narrow(), cover, parallel, cover == COVER_ALL ? SIZE_MAX : budget, true);
}

static void drain(Tracing *tracing, bool parallel, size_t budget) {
    if (UNLIKELY(watch_is_on)) return drain_watched(tracing, parallel, budget);
    switch (tracing->cover) {
    case COVER_ALL: return drain_covering(tracing, COVER_ALL, parallel, SIZE_MAX);
    case COVER_BY_LIMITS: return drain_covering(tracing, COVER_BY_LIMITS, false, budget);
    case COVER_BY_STAMPS: return drain_covering(tracing, COVER_BY_STAMPS, parallel, budget);
    case COVER_BY_STAMPS_COLOURED: return drain_covering(tracing, COVER_BY_STAMPS_COLOURED, parallel, budget);
    }
}

static bool has_work(const Tracing *tracing) { return tracing->work.items.count + tracing->work.runs.count > 0; }

// ---- Start and end ----

static void shade_root(Object **root, UNUSED RootKind kind, void *context) {
    Tracing *tracing = context;
    shade(tracing, tracing->cover, *root);
}

static bool is_live(Object *object, void *context) {
    const Tracing *tracing = context;
    return !is_white(tracing, tracing->cover, object);
}

static Object *survivor(Object *object, void *context) { return is_live(object, context) ? object : NULL; }

static Object *keep_alive(Object *object, void *context) {
    shade_root(&object, ROOT_VM, context);
    drain(context, false, SIZE_MAX);
    return object;
}

static void begin(Marker *marker, Cover cover, bool clear_all_soft) {
    if (!marker->tracings) marker->tracings = allocate_zeroed(marker->worker_count, sizeof(Tracing));
    for (Tracing *tracing = marker->tracings; tracing < marker->tracings + marker->worker_count; tracing++) {
        *tracing = (Tracing){marker, *marker->bitmap, cover, .work = tracing->work};
        tracing->work.items.count = tracing->work.runs.count = 0;
    }
    marker->root_ranges.count = 0;
    references_begin(&marker->references, (Tracer){survivor, keep_alive, marker->tracings}, clear_all_soft);
}

static void settle(Marker *marker) {
    references_process(&marker->references);
    host_unload_classes(is_live, marker->tracings);
}

// ---- Marking on several workers ----

typedef struct {
    Marker *marker;
    bool parallel;
    int64_t deadline;
} Run;

static void mark_reachable(unsigned worker, void *context) {
    const Run *run = context;
    Tracing *tracing = &run->marker->tracings[worker];
    do {
        while (has_work(tracing)) {
            drain(tracing, run->parallel, STEP_OBJECTS);
            if (clock_monotonic() > run->deadline) return worklist_leave(&tracing->work, &run->marker->team);
        }
    } while (worklist_steal(&tracing->work, &run->marker->team));
}

bool marker_run(Marker *marker, unsigned worker_count, int64_t deadline) {
    team_begin(&marker->team, worker_count);
    workers_run(worker_count, mark_reachable, &(Run){marker, worker_count > 1, deadline});
    return marker->team.offers.count == 0;
}

void marker_mark_live(Marker *marker, bool clear_all_soft) {
    begin(marker, COVER_ALL, clear_all_soft);
    host_visit_strong_roots(shade_root, marker->tracings);
    marker_run(marker, marker->worker_count, INT64_MAX);
    settle(marker);
}

void marker_begin_by_stamps(Marker *marker, bool clear_all_soft) {
    begin(marker, gc_barriers.set & BARRIER_COLOURED ? COVER_BY_STAMPS_COLOURED : COVER_BY_STAMPS, clear_all_soft);
}

// ---- Concurrent marking ----

void marker_begin(Marker *marker) {
    begin(marker, COVER_BY_LIMITS, false);
    host_visit_strong_roots(shade_root, marker->tracings);
}

void marker_shade(Marker *marker, Object *object) {
    if (object && marker_is_white(marker, object)) worklist_push(&marker->tracings->work, object);
}

void marker_add_root_range(Marker *marker, Range range) {
    if (range.start == range.end) return;
    pthread_mutex_lock(&marker->team.lock);
    if (is_covered(marker->tracings, COVER_BY_LIMITS, (Object *)range.start))
        bitmap_set(marker->bitmap, range.start, range_size(range));
    VECTOR_PUSH(&marker->root_ranges, range);
    pthread_mutex_unlock(&marker->team.lock);
}

// The object is marked already, or not covered. So no trace will come to it, and its slots are read here.
static void scan_root_object(Tracing *tracing, Object *object) {
    const Shape *shape = object_shape(object);
    if (space_is_filler(object)) return;
    if (shape->keeper) shade(tracing, COVER_BY_LIMITS, shape->keeper->encoded);
    slots_visit(slots_are_narrow(), object, shape, shade_slot_by_limits, tracing);
}

bool marker_scan_root_range(Marker *marker) {
    if (marker->root_ranges.count == 0) return false;
    Range *range = &marker->root_ranges.items[marker->root_ranges.count - 1];
    char *end = MIN(range->start + STEP_BYTES, range->end), *next = end;
    walk_prefetch((Object *)range->start, end);
    WALK_OBJECTS(object, (Unswept){0}, range->start, end) {
        scan_root_object(marker->tracings, object);
        next = MAX(end, (char *)object + object_size(object));
    }
    range->start = next;
    if (range->start >= range->end) marker->root_ranges.count--;
    return true;
}

bool marker_step(Marker *marker) {
    if (!has_work(marker->tracings)) return marker_scan_root_range(marker);
    drain(marker->tracings, false, STEP_OBJECTS);
    return true;
}

void marker_rescan(Marker *marker, Range cards) {
    Unswept everything = {marker->bitmap, marker->bitmap->base, cards.end};
    walk_card_slots(slots_are_narrow(), everything, cards, shade_slot_by_limits, marker->tracings);
}

void marker_finish(Marker *marker) {
    host_visit_strong_roots(shade_root, marker->tracings);
    while (marker_step(marker)) {
    }
    settle(marker);
}
