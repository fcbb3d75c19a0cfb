// The list of listeners, and the events that take more than one line to make.

#include "gc/collector.h"
#include "support/clock.h"

static VECTOR(EventListener *) listeners;

void events_listen(EventListener *listener) { VECTOR_PUSH(&listeners, listener); }

void events_emit(const Event *event) {
    for (size_t i = 0; i < listeners.count; i++) listeners.items[i](event);
}

Interval interval_begin(EventKind kind, unsigned id, Work work, const char *name, GcCause cause) {
    Interval interval = {{kind, id, work, name, .cause = cause}, clock_monotonic(), gc_collector->snapshot()};
    events_emit(&(Event){kind, id, work, name, cause, .heap = &interval.before});
    return interval;
}

void interval_end(const Interval *interval) {
    HeapSnapshot after = gc_collector->snapshot();
    Event event = interval->event;
    event.kind++;
    event.before = &interval->before;
    event.heap = &after;
    event.duration = clock_monotonic() - interval->start;
    events_emit(&event);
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
        [GC_CAUSE_DIAGNOSTIC_COMMAND] = "Diagnostic Command",
        [GC_CAUSE_YOUNG_REQUEST] = "Heap.collectYoung()",
        [GC_CAUSE_STRESS] = "Stress",
        [GC_CAUSE_HEAP_INSPECTION] = "Heap Inspection Initiated GC",
        [GC_CAUSE_NONE] = "No GC",
        [GC_CAUSE_FINAL_REMARK] = "CMS Final Remark",
        [GC_CAUSE_EVACUATION] = "G1 Evacuation Pause",
        [GC_CAUSE_HUMONGOUS_ALLOCATION] = "G1 Humongous Allocation",
        [GC_CAUSE_COMPACTION] = "G1 Compaction Pause",
        [GC_CAUSE_WARMUP] = "Warmup",
        [GC_CAUSE_ALLOCATION_RATE] = "Allocation Rate",
        [GC_CAUSE_ALLOCATION_STALL] = "Allocation Stall",
        [GC_CAUSE_PROACTIVE] = "Proactive",
        [GC_CAUSE_IDLE] = "Idle",
        [GC_CAUSE_TIMER] = "Timer",
        [GC_CAUSE_G1_PERIODIC] = "G1 Periodic Collection",
        [GC_CAUSE_METADATA_THRESHOLD] = "Metadata GC Threshold",
        [GC_CAUSE_METADATA_CLEAR_SOFT] = "Metadata GC Clear Soft References",
    };
    return names[cause];
}
