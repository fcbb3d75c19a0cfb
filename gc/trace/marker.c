// Marking waits for memory: nearly every object that it reads is a cache miss. So an object is not read when it leaves
// the worklist. It is prefetched and joins a short queue, and has arrived by the time that it reaches the front.
// (Garner, Blackburn and Frampton, "Effective Prefetch for Mark-Sweep Garbage Collection", 2007.)
#include "gc/trace/marker.h"

#include "gc/heap/watch.h"
#include "gc/schedule/workers.h"
#include "support/clock.h"

enum { PREFETCH_DEPTH = 16 };

// A concurrent step is this long, in objects or in bytes of a root range. A pause may have to wait for one.
enum { STEP_OBJECTS = 512, STEP_BYTES = 32 * KB };

// Which objects a marking covers, and how it reads a slot. A test for that in the inner loop would cost time, so the
// loop is compiled once for each.
typedef enum { EXTENT_ALL, EXTENT_LIMITS, EXTENT_STAMPS, EXTENT_COLOURED, EXTENT_COUNTS } Extent;

// One worker's state.
typedef struct MarkWorker {
    Marker *marker;
    Bitmap bitmap;
    Extent extent;
    Worklist work; // Objects that were white when a reference to them was seen.
    char padding[CPU_CACHE_LINE];
} MarkWorker;

ALWAYS_INLINE size_t offset_of(const MarkWorker *worker, const Object *object) {
    return (size_t)((const char *)object - worker->bitmap.base);
}

ALWAYS_INLINE bool is_covered(const MarkWorker *worker, Extent extent, const Object *object) {
    const MarkLimits *limits = &worker->marker->limits;
    if (extent == EXTENT_LIMITS) return (const char *)object < limits->tops[offset_of(worker, object) >> limits->shift];
    if (extent == EXTENT_COUNTS) return count_get(worker->marker->counts.table, object) > 0;
    return extent == EXTENT_ALL || marker_stamps_cover(&worker->marker->stamps, offset_of(worker, object));
}

ALWAYS_INLINE bool is_white(const MarkWorker *worker, Extent extent, const Object *object) {
    return object && is_covered(worker, extent, object) && !bitmap_test(&worker->bitmap, object);
}

ALWAYS_INLINE void shade(MarkWorker *worker, Extent extent, Object *object) {
    if (is_white(worker, extent, object))
        worklist_push(&worker->work, object);
    else if (extent == EXTENT_COLOURED && worker->marker->stamps.logs_others && object)
        gc_barriers.snapshot.log(object);
}

ALWAYS_INLINE void shade_slot(bool narrow, HeapSlot *slot, void *worker) {
    shade(worker, EXTENT_ALL, slot_read(narrow, slot));
}

ALWAYS_INLINE void shade_slot_by_limits(bool narrow, HeapSlot *slot, void *worker) {
    shade(worker, EXTENT_LIMITS, slot_read(narrow, slot));
}

ALWAYS_INLINE void shade_slot_by_stamps(bool narrow, HeapSlot *slot, void *worker) {
    shade(worker, EXTENT_STAMPS, slot_read(narrow, slot));
}

ALWAYS_INLINE void shade_coloured_slot(UNUSED bool narrow, HeapSlot *slot, void *worker) {
    shade(worker, EXTENT_COLOURED, gc_barriers.colours.refresh(slot));
}

ALWAYS_INLINE void remember_if_chosen(const MarkWorker *worker, HeapSlot *slot, const Object *object) {
    const MarkCounts *counts = &worker->marker->counts;
    if (object && UNLIKELY(counts->is_chosen[offset_of(worker, object) >> counts->shift])) counts->remember(slot);
}

ALWAYS_INLINE void shade_slot_by_counts(bool narrow, HeapSlot *slot, void *worker) {
    Object *object = slot_read(narrow, slot);
    remember_if_chosen(worker, slot, object);
    shade(worker, EXTENT_COUNTS, object);
}

ALWAYS_INLINE SlotVisitor *shader(Extent extent) {
    return extent == EXTENT_ALL      ? shade_slot
           : extent == EXTENT_LIMITS ? shade_slot_by_limits
           : extent == EXTENT_COUNTS ? shade_slot_by_counts
           : extent == EXTENT_STAMPS ? shade_slot_by_stamps
                                     : shade_coloured_slot;
}

ALWAYS_INLINE void count_object(const MarkWorker *worker, bool parallel, const Object *object) {
    const MarkStamps *stamps = &worker->marker->stamps;
    uint32_t *count = &stamps->object_counts[offset_of(worker, object) >> stamps->shift];
    parallel ? __atomic_add_fetch(count, 1, __ATOMIC_RELAXED) : ++*count;
}

ALWAYS_INLINE void mark(MarkWorker *worker, bool narrow, Extent extent, bool parallel, Object *object) {
    // Between the steps of a marking by limits or by counts, the object may also have been freed since it was greyed.
    if (!is_white(worker, extent == EXTENT_LIMITS || extent == EXTENT_COUNTS ? extent : EXTENT_ALL, object)) return;
    const Shape *shape = object_shape(object);
    size_t size = object_size_as(object, shape);
    if (!parallel)
        bitmap_set(&worker->bitmap, object, size);
    else if (!bitmap_claim(&worker->bitmap, object, size))
        return;
    if (extent < EXTENT_STAMPS) card_table_record_object(object, size);
    if (extent == EXTENT_COLOURED) count_object(worker, parallel, object);
    if (extent == EXTENT_COUNTS && UNLIKELY(shape->kind == SHAPE_REFERENCE))
        remember_if_chosen(worker, slots_referent(object), slot_read(narrow, slots_referent(object)));
    if (UNLIKELY(shape->keeper)) shader(extent)(false, root_slot((Root *)shape->keeper), worker);
    worklist_scan_object(&worker->work, narrow, object, shape, &worker->marker->references, shader(extent), worker);
}

// Marks until the worklist is empty, or has given out about `budget` objects or pieces of arrays.
ALWAYS_INLINE void drain_as(MarkWorker *worker, bool narrow, Extent extent, bool parallel, size_t budget,
                            bool watched) {
    Object *queue[PREFETCH_DEPTH];
    size_t front = 0, back = 0;
    do {
        for (;;) {
            while (back - front < PREFETCH_DEPTH && worklist_has_items(&worker->work) && back < budget) {
                Object *object = worklist_pop(&worker->work);
                __builtin_prefetch(object);
                queue[back++ % PREFETCH_DEPTH] = object;
            }
            if (front == back) break;
            mark(worker, narrow, extent, parallel, queue[front++ % PREFETCH_DEPTH]);
            if (watched) watch_marked(queue[(front - 1) % PREFETCH_DEPTH], worker->marker->bitmap);
            if (parallel) worklist_share(&worker->work, &worker->marker->team);
        }
    } while (back < budget-- && worklist_resume_run(&worker->work, narrow, shader(extent), worker));
}

ALWAYS_INLINE void drain_within(MarkWorker *worker, Extent extent, bool parallel, size_t budget) {
    if (extent != EXTENT_COLOURED && slots_are_narrow())
        parallel ? drain_as(worker, true, extent, true, budget, false)
                 : drain_as(worker, true, extent, false, budget, false);
    else
        parallel ? drain_as(worker, false, extent, true, budget, false)
                 : drain_as(worker, false, extent, false, budget, false);
}

// The recorder has a loop of its own, so that the others need not test for it.
static NOINLINE __attribute__((cold)) void drain_watched(MarkWorker *worker, bool parallel, size_t budget) {
    Extent extent = worker->extent;
    drain_as(worker, slots_are_narrow(), extent, parallel, extent == EXTENT_ALL ? SIZE_MAX : budget, true);
}

static void drain(MarkWorker *worker, bool parallel, size_t budget) {
    if (UNLIKELY(watch_is_on)) return drain_watched(worker, parallel, budget);
    switch (worker->extent) {
    case EXTENT_ALL: return drain_within(worker, EXTENT_ALL, parallel, SIZE_MAX);
    case EXTENT_LIMITS: return drain_within(worker, EXTENT_LIMITS, parallel, budget);
    case EXTENT_STAMPS: return drain_within(worker, EXTENT_STAMPS, parallel, budget);
    case EXTENT_COUNTS: return drain_within(worker, EXTENT_COUNTS, parallel, budget);
    case EXTENT_COLOURED: return drain_within(worker, EXTENT_COLOURED, parallel, budget);
    }
}

static bool has_work(const MarkWorker *worker) { return worker->work.items.count + worker->work.runs.count > 0; }

// ---- Start and end ----

static void shade_root(Object **root, UNUSED RootKind kind, void *context) {
    MarkWorker *worker = context;
    shade(worker, worker->extent, *root);
    workers_count(1);
}

static bool is_live(Object *object, void *context) {
    const MarkWorker *worker = context;
    return !is_white(worker, worker->extent, object);
}

static Object *survivor(Object *object, void *context) { return is_live(object, context) ? object : NULL; }

static Object *keep_alive(Object *object, void *context) {
    Marker *marker = ((MarkWorker *)context)->marker;
    if (marker->state == MARKS_PROVISIONAL && !is_live(object, context))
        __atomic_store_n(&marker->state, MARKS_RESURRECTING, __ATOMIC_SEQ_CST);
    shade_root(&object, ROOT_VM, context);
    return object;
}

static void trace_rest(void *context) {
    Marker *marker = ((MarkWorker *)context)->marker;
    marker_run(marker, gc_is_paused() ? marker->worker_count : (unsigned)gc_options.conc_gc_threads, INT64_MAX);
}

static void begin(Marker *marker, Extent extent, bool clear_all_soft) {
    assert((gc_is_paused() || extent == EXTENT_COLOURED) && marker->state == MARKS_SETTLED);
    if (!marker->workers) marker->workers = allocate_zeroed(marker->worker_count, sizeof(MarkWorker));
    for (MarkWorker *worker = marker->workers; worker < marker->workers + marker->worker_count; worker++) {
        *worker = (MarkWorker){marker, *marker->bitmap, extent, .work = worker->work};
        worker->work.items.count = worker->work.runs.count = 0;
    }
    marker->root_ranges.count = 0;
    team_discard_offers(&marker->team);
    marker->references.worker_count = marker->worker_count;
    references_begin(&marker->references, (Tracer){survivor, keep_alive, marker->workers, .trace_rest = trace_rest},
                     clear_all_soft);
}

static void process_references_and_classes(Marker *marker) {
    assert(gc_is_paused() && !has_work(marker->workers));
    references_process(&marker->references);
    host_unload_classes(is_live, marker->workers);
}

// ---- Marking on several workers ----

typedef struct {
    Marker *marker;
    unsigned worker_count;
    RootScan *roots; // To grey first, or NULL.
    int64_t deadline;
    const bool *stop;
} Run;

static bool must_stop(const Run *run) {
    return (run->stop && LOAD_RELAXED(run->stop)) || (run->deadline != INT64_MAX && clock_monotonic() > run->deadline);
}

// Returns whether nothing is left grey.
static bool run_team(Run run, WorkerTask *task) {
    assert(run.worker_count <= run.marker->worker_count);
    team_begin(&run.marker->team, run.worker_count);
    workers_run(run.worker_count, task, &run);
    return !team_has_offers(&run.marker->team);
}

static MarkWorker *join(const Run *run, unsigned index) {
    MarkWorker *worker = &run->marker->workers[index];
    team_join(&run->marker->team);
    if (run->roots) host_share_roots(run->roots, shade_root, worker);
    return worker;
}

static void mark_reachable(unsigned index, void *context) {
    const Run *run = context;
    MarkWorker *worker = join(run, index);
    do {
        while (has_work(worker)) {
            drain(worker, run->worker_count > 1, STEP_OBJECTS);
            if (must_stop(run)) return worklist_leave(&worker->work, &run->marker->team);
        }
    } while (worklist_steal(&worker->work, &run->marker->team));
}

bool marker_run(Marker *marker, unsigned worker_count, int64_t deadline) {
    return run_team((Run){marker, worker_count, .deadline = deadline}, mark_reachable);
}

static Run run_from_roots(Marker *marker, RootScan *roots) {
    *roots = (RootScan){.set = ROOTS_STRONG};
    return (Run){marker, marker->worker_count, roots, .deadline = INT64_MAX};
}

static void mark_from_roots_to_end(Marker *marker) {
    RootScan roots;
    run_team(run_from_roots(marker, &roots), mark_reachable);
    process_references_and_classes(marker);
}

void marker_mark_live(Marker *marker, bool clear_all_soft) {
    begin(marker, EXTENT_ALL, clear_all_soft);
    mark_from_roots_to_end(marker);
}

void marker_begin_by_stamps(Marker *marker, bool clear_all_soft) {
    begin(marker, gc_barriers.set & BARRIER_COLOURED ? EXTENT_COLOURED : EXTENT_STAMPS, clear_all_soft);
}

// ---- Concurrent marking ----

static void grey_roots(unsigned index, void *context) {
    const Run *run = context;
    worklist_leave(&join(run, index)->work, &run->marker->team);
}

void marker_begin(Marker *marker) {
    RootScan roots;
    begin(marker, marker->counts.table.bias ? EXTENT_COUNTS : EXTENT_LIMITS, false);
    run_team(run_from_roots(marker, &roots), grey_roots);
}

void marker_shade(Marker *marker, Object *object) {
    if (object && marker_is_white(marker, object)) worklist_push(&marker->workers->work, object);
}

void marker_add_root_range(Marker *marker, Range range) {
    if (range.start == range.end) return;
    pthread_mutex_lock(&marker->lock);
    if (is_covered(marker->workers, EXTENT_LIMITS, (Object *)range.start))
        bitmap_set(marker->bitmap, range.start, range_size(range));
    VECTOR_PUSH(&marker->root_ranges, range);
    pthread_mutex_unlock(&marker->lock);
}

// The object is marked already, or not covered. So no trace will come to it, and its slots are read here.
static void scan_root_object(MarkWorker *worker, Object *object) {
    const Shape *shape = object_shape(object);
    if (space_is_filler(object)) return;
    if (shape->keeper) shade(worker, EXTENT_LIMITS, shape->keeper->encoded);
    slots_visit(slots_are_narrow(), object, shape, shade_slot_by_limits, worker);
    workers_count(1);
}

// Gives back what is left of a range, and takes the next. Only a walk can tell where to cut one.
static bool exchange_root_range(Marker *marker, Range *range, bool wants_more) {
    pthread_mutex_lock(&marker->lock);
    if (range->start < range->end) VECTOR_PUSH(&marker->root_ranges, *range);
    bool has_more = wants_more && marker->root_ranges.count > 0;
    if (has_more) *range = marker->root_ranges.items[--marker->root_ranges.count];
    pthread_mutex_unlock(&marker->lock);
    return has_more;
}

static void scan_root_ranges(unsigned index, void *context) {
    const Run *run = context;
    MarkWorker *worker = join(run, index);
    for (Range range = {0}; exchange_root_range(run->marker, &range, !must_stop(run)); workers_poll()) {
        char *end = MIN(range.start + STEP_BYTES, range.end), *next = end;
        walk_prefetch((Object *)range.start, end);
        WALK_OBJECTS(object, (Unswept){0}, range.start, end) {
            scan_root_object(worker, object);
            next = MAX(end, (char *)object + object_size(object));
        }
        range.start = next;
    }
    worklist_leave(&worker->work, &run->marker->team);
}

bool marker_scan_root_ranges(Marker *marker, unsigned worker_count, const bool *stop) {
    if (marker->root_ranges.count > 0) run_team((Run){marker, worker_count, NULL, INT64_MAX, stop}, scan_root_ranges);
    return marker->root_ranges.count == 0;
}

bool marker_run_until(Marker *marker, unsigned worker_count, const bool *stop) {
    return marker_scan_root_ranges(marker, worker_count, stop) &&
           run_team((Run){marker, worker_count, NULL, INT64_MAX, stop}, mark_reachable);
}

void marker_rescan(Marker *marker, Range cards) {
    assert(gc_is_paused());
    Unswept everything = {marker->bitmap, marker->bitmap->base, cards.end};
    walk_card_slots(slots_are_narrow(), everything, cards, shade_slot_by_limits, marker->workers);
}

void marker_finish(Marker *marker) {
    marker_scan_root_ranges(marker, marker->worker_count, NULL);
    mark_from_roots_to_end(marker);
}
