#include "gc/trace/snapshot_marking.h"

#include <sched.h>

#include "gc/collector.h"
#include "gc/heap/region_heap.h"
#include "gc/trace/satb.h"
#include "support/clock.h"

// How long the last pause may go on marking before it gives up and lets the program run again.
#define END_BUDGET (NANOS_PER_MILLI / 5)

// A white object is logged each time that the program reads it weakly, until it is marked. So the log cannot wait until
// all else is done: after each slice of marking, this many buffers are drained.
#define SLICE (10 * NANOS_PER_MILLI)
enum { BUFFERS_PER_SLICE = 256 };

// ---- Marking ----

void snapshot_marking_begin(Marker *marker, uint64_t first, uint64_t after, bool clear_all_soft) {
    marker->dates.first = first;
    marker->dates.after = after;
    marker_begin_by_stamps(marker, clear_all_soft);
    satb_start(marker);
}

// What is logged for another marking has to be marked too, or the log might never be empty. That gets as much time as
// the draining took.
static bool drain_log(unsigned buffers, Marker *other) {
    int64_t start = clock_monotonic();
    if (!satb_drain_some()) return false;
    while (--buffers > 0 && satb_drain_some()) {
    }
    if (other) marker_run(other, 1, 2 * clock_monotonic() - start);
    return true;
}

static bool run(Marker *marker, Marker *other, unsigned worker_count, unsigned buffers, int64_t deadline) {
    do {
        int64_t slice_end = clock_monotonic() + SLICE;
        bool is_dry = marker_run(marker, worker_count, MIN(slice_end, deadline));
        if (!drain_log(buffers, other) && is_dry) return true;
    } while (clock_monotonic() <= deadline);
    return false;
}

bool snapshot_marking_run(Marker *marker, Marker *other, int64_t deadline) {
    return run(marker, other, (unsigned)gc_options.conc_gc_threads, BUFFERS_PER_SLICE, deadline);
}

// ---- Settling ----

typedef enum {
    SETTLED,
    JUDGING,      // A finalizer may yet bring white objects back.
    RESURRECTING, // That is under way, and an object may be marked before those that it refers to.
    CLEARING,     // The marks are final.
} Settling;

static Settling settling;
static const Marker *settling_marker;
static Tracer plain_tracer;

bool snapshot_marking_try_end(Marker *marker) {
    if (!run(marker, NULL, 1, 1, clock_monotonic() + END_BUDGET)) return false;
    satb_stop(marker);
    if (!marker->references.discovering) return true;
    settling_marker = marker;
    settling = marker->references.discovered[STRENGTH_FINAL].count > 0 ? JUDGING : CLEARING;
    gc_barriers.weak.unsettled = true;
    return true;
}

// Soft and weak references are cleared before any object comes back, so to them the marks are final from the start.
static bool outlasts_finalizers(const HeapSlot *slot) {
    const char *address = (const char *)slot;
    Range heap = regions_reserved();
    if (address < heap.start || address >= heap.end) return true;
    return object_shape((const Object *)(address - host_reference_layout().referent))->strength > STRENGTH_WEAK;
}

// The marks mean nothing once all is settled, so the verdict stands only if the state is the same after it as before.
static bool try_read_unsettled(BarrierSet set, HeapSlot *slot, Object **object) {
    Settling state = LOAD_ACQUIRE(&settling);
    *object = access_load_as(set, slot);
    if (!*object || state == SETTLED) return true;
    bool is_white = marker_is_white(settling_marker, *object);
    if (is_white) *object = NULL;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return state == LOAD_RELAXED(&settling) &&
           (state == CLEARING || (state == JUDGING && !is_white) || !outlasts_finalizers(slot));
}

static Object *weak_slot_read_unsettled(BarrierSet set, HeapSlot *slot) {
    Object *object;
    if (try_read_unsettled(set, slot, &object)) return object;
    int64_t start = clock_monotonic();
    bool has_waited = false;
    for (; !try_read_unsettled(set, slot, &object); has_waited = true) sched_yield();
    if (has_waited) events_emit_stall(STALL_FOR_REFERENCE, start);
    return object;
}

static Object *resurrect(Object *object, void *context) {
    if (marker_is_white(settling_marker, object)) __atomic_store_n(&settling, RESURRECTING, __ATOMIC_SEQ_CST);
    return plain_tracer.keep_alive(object, context);
}

void snapshot_marking_settle_references(Marker *marker) {
    plain_tracer = marker->references.tracer;
    marker->references.tracer.keep_alive = resurrect;
    references_settle_to_finalizers(&marker->references);
    STORE_RELEASE(&settling, CLEARING);
    references_settle_rest(&marker->references);
    __atomic_store_n(&settling, SETTLED, __ATOMIC_SEQ_CST);
    STORE_RELEASE(&gc_barriers.weak.unsettled, false);
}

static bool is_live(Object *object, void *marker) { return !marker_is_white(marker, object); }

void snapshot_marking_unload_classes(Marker *marker) { host_unload_classes(is_live, marker); }

void snapshot_marking_initialize(Marker *marker, unsigned worker_count) {
    *marker = (Marker){&regions.bitmap, worker_count, .dates = {region_heap.stamps, regions.shift}};
    gc_barriers.snapshot.log = satb_log;
    gc_barriers.weak.load = weak_slot_read_unsettled;
}
