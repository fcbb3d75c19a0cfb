// The list of listeners.
#include "gc/events.h"

#include "gc/collector.h"
#include "support/clock.h"

static VECTOR(EventListener *) listeners;

void snapshot_add(HeapSnapshot *snapshot, const Space *space) {
    assert(snapshot->space_count < SNAPSHOT_MAX_SPACES);
    HeapUsage usage = {.used = space_used(space), .max = space_reserved(space)};
    usage.committed = space_capacity(space); // Read after `used`, so that it is never the smaller.
    snapshot->spaces[snapshot->space_count++] = (struct SpaceSnapshot){(uintptr_t)space->start, usage, 0, space};
    snapshot->total.used += usage.used;
    snapshot->total.committed += usage.committed;
    snapshot->total.max += usage.max;
}

void events_listen(EventListener *listener) { VECTOR_PUSH(&listeners, listener); }

void events_emit(const Event *event) {
    for (size_t i = 0; i < listeners.count; i++) listeners.items[i](event);
}

void events_emit_heap(EventKind kind) {
    HeapSnapshot heap = gc_collector->snapshot();
    events_emit(&(Event){.kind = kind, .heap = &heap});
}

void events_emit_stall(StallKind kind, int64_t start) {
    events_emit(&(Event){.kind = EVENT_STALL, .stall = kind, .duration = clock_monotonic() - start});
}

const char *events_cause_name(GcCause cause) {
    static const char *const names[] = {
        [GC_CAUSE_ALLOCATION_FAILURE] = "Allocation Failure",
        [GC_CAUSE_SYSTEM_GC] = "System.gc()",
        [GC_CAUSE_YOUNG_REQUEST] = "Heap.collectYoung()",
        [GC_CAUSE_STRESS] = "Stress",
        [GC_CAUSE_NONE] = "No GC",
        [GC_CAUSE_CMS_FINAL_REMARK] = "CMS Final Remark",
        [GC_CAUSE_G1_EVACUATION] = "G1 Evacuation Pause",
        [GC_CAUSE_G1_HUMONGOUS_ALLOCATION] = "G1 Humongous Allocation",
        [GC_CAUSE_G1_COMPACTION] = "G1 Compaction Pause",
        [GC_CAUSE_WARMUP] = "Warmup",
        [GC_CAUSE_ALLOCATION_RATE] = "Allocation Rate",
        [GC_CAUSE_ALLOCATION_STALL] = "Allocation Stall",
        [GC_CAUSE_PROACTIVE] = "Proactive",
        [GC_CAUSE_METADATA_THRESHOLD] = "Metadata GC Threshold",
        [GC_CAUSE_METADATA_CLEAR_SOFT] = "Metadata GC Clear Soft References",
    };
    return names[cause];
}
