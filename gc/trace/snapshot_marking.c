#include "gc/trace/snapshot_marking.h"

#include <sched.h>

#include "support/clock.h"

// How long the last pause may go on marking before it gives up and lets the program run again.
#define END_BUDGET (NANOS_PER_MILLI / 5)

// A white object is logged each time that the program reads it weakly, until it is marked. So the log cannot wait until
// all else is done: after each slice of marking, this many buffers are drained.
#define SLICE (10 * NANOS_PER_MILLI)
enum { BUFFERS_PER_SLICE = 256 };

void snapshot_marking_initialize(Marker *marker, RegionHeap *heap, SatbLog *log, unsigned worker_count) {
    *marker = (Marker){&heap->regions.bitmap, worker_count, .stamps = {heap->stamps, heap->regions.shift}, .log = log};
}

// ---- Marking ----

void snapshot_marking_begin(Marker *marker, uint64_t first, uint64_t after, bool clear_all_soft) {
    marker->stamps.first = first;
    marker->stamps.after = after;
    marker_begin_by_stamps(marker, clear_all_soft);
    satb_start(marker);
}

// What is logged for another marking has to be marked too, or the log might never be empty. That gets as much time as
// the draining took.
static bool drain_log(SatbLog *log, unsigned buffers, Marker *other) {
    int64_t start = clock_monotonic();
    if (!satb_drain_some(log)) return false;
    while (--buffers > 0 && satb_drain_some(log)) {
    }
    if (other) marker_run(other, 1, 2 * clock_monotonic() - start);
    return true;
}

static bool run(Marker *marker, Marker *other, unsigned worker_count, unsigned buffers, int64_t deadline) {
    do {
        int64_t slice_end = clock_monotonic() + SLICE;
        bool is_dry = marker_run(marker, worker_count, MIN(slice_end, deadline));
        if (!drain_log(marker->log, buffers, other) && is_dry) return true;
    } while (clock_monotonic() <= deadline);
    return false;
}

bool snapshot_marking_run(Marker *marker, Marker *other, int64_t deadline) {
    return run(marker, other, (unsigned)gc_options.conc_gc_threads, BUFFERS_PER_SLICE, deadline);
}

// ---- References ----

static MarksState state_after_marking(const Marker *marker) {
    return references_have_finalizers(&marker->references) ? MARKS_PROVISIONAL : MARKS_FINAL;
}

void snapshot_marking_verify(Marker *marker, const Pause *pause) {
    marker->has_just_ended = true;
    pause_verify_after(pause);
    marker->has_just_ended = false;
}

void snapshot_marking_try_end(Marker *marker, const Pause *pause) {
    if (!run(marker, NULL, 1, 1, clock_monotonic() + END_BUDGET)) return;
    satb_stop(marker);
    snapshot_marking_verify(marker, pause);
    if (!marker->references.discovering) return;
    marker->state = state_after_marking(marker);
    gc_barriers.weak.unsettled = true;
}

// A store logs before it overwrites, so an empty log and no grey object are proof enough that the snapshot is marked.
// But a weak load gets its object first and logs it later. The round waits for those that began before the marking was
// closing, and each later one calls the end off.
bool snapshot_marking_try_end_unpaused(Marker *marker, void (*run_round)(void)) {
    assert(gc_barriers.weak.unsettled);
    __atomic_store_n(&marker->state, MARKS_CLOSING, __ATOMIC_SEQ_CST);
    run_round();
    snapshot_marking_run(marker, NULL, INT64_MAX);
    if (!COMPARE_AND_SWAP(&marker->state, &(MarksState){MARKS_CLOSING}, state_after_marking(marker))) return false;
    STORE_RELAXED(&gc_barriers.snapshot.active, false);
    return true;
}

// Soft and weak references are cleared before any object comes back, so to them the marks are final from the start.
static bool outlasts_finalizers(const HeapSlot *slot) {
    if (!range_contains(gc_heap, slot)) return true;
    const Object *reference = (const Object *)((const char *)slot - host_reference_layout().referent);
    return object_shape(reference)->strength > STRENGTH_WEAK;
}

// The marks mean nothing once all is settled, so the answer stands only if the state is the same after it as before.
static bool try_load_weak(Marker *marker, BarrierSet set, HeapSlot *slot, Object **object) {
    MarksState state = LOAD_ACQUIRE(&marker->state);
    *object = access_load_as(set, slot);
    if (!*object || state == MARKS_SETTLED) return true;
    bool is_white = marker_is_white(marker, *object);
    if (state == MARKS_CLOSING)
        return !is_white || !(set & BARRIER_WEAK_SNAPSHOT) || COMPARE_AND_SWAP(&marker->state, &state, MARKS_SETTLED);
    if (is_white) *object = NULL;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return state == LOAD_RELAXED(&marker->state) &&
           (state == MARKS_FINAL || (state == MARKS_PROVISIONAL && !is_white) || !outlasts_finalizers(slot));
}

Object *snapshot_marking_load_weak(Marker *marker, BarrierSet set, HeapSlot *slot) {
    Object *object;
    if (try_load_weak(marker, set, slot, &object)) return object;
    int64_t start = clock_monotonic();
    bool has_waited = false;
    for (; !try_load_weak(marker, set, slot, &object); has_waited = true) sched_yield();
    if (has_waited) events_emit_stall(STALL_FOR_REFERENCE, start);
    return object;
}

void snapshot_marking_process_references(Marker *marker) {
    assert(marker->state == MARKS_PROVISIONAL || marker->state == MARKS_FINAL);
    references_process_to_finalizers(&marker->references);
    STORE_RELEASE(&marker->state, MARKS_FINAL);
    references_process_rest(&marker->references);
    __atomic_store_n(&marker->state, MARKS_SETTLED, __ATOMIC_SEQ_CST);
    STORE_RELEASE(&gc_barriers.weak.unsettled, false);
}

static bool is_live(Object *object, void *marker) { return !marker_is_white(marker, object); }

void snapshot_marking_unload_classes(Marker *marker) { host_unload_classes(is_live, marker); }

// ---- The outcome ----

void snapshot_marking_find_sparse(const Marker *marker, Regions *regions, unsigned percent, RegionList *sparse) {
    sparse->count = 0;
    FOR_EACH_REGION(region, regions) {
        if (!region_is_covered(region, marker)) continue;
        Range contents = region_contents(region);
        if (region->kind == REGION_HUMONGOUS) {
            region->live = bitmap_test(marker->bitmap, contents.start) ? range_size(contents) : 0;
            continue;
        }
        region->live = bitmap_count(marker->bitmap, contents.start, contents.end);
        if (region->live > 0 && region->live * 100 <= regions->region_size * percent) VECTOR_PUSH(sparse, region);
    }
    regions_sort_by_live(sparse);
}
