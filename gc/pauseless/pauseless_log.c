#include "gc/pauseless/pauseless_log.h"

#include "gc/heap/region_heap.h"
#include "gc/report/event_log.h"
#include "support/clock.h"

#define PHASES (LOG_GC | LOG_PHASES)

// With no pauses, this is the cost that a thread sees besides its stalls. So it has the plain tag.
static void log_handshakes(unsigned id, const HandshakeCost *cost) {
    log_print(LOG_INFO, PHASES, "GC(%u) Handshake rounds: %u, the longest %.3fms", id, cost->rounds,
              (double)cost->longest_round / NANOS_PER_MILLI);
    log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) Relocation set: %zu pages, %zu kept in place", id,
              cost->pages_chosen, cost->pages_kept);
    log_print(LOG_INFO, LOG_GC, "GC(%u) Longest Handshake %.3fms", id, (double)cost->longest_answer / NANOS_PER_MILLI);
}

void pauseless_log(const Event *event) {
    switch (event->kind) {
    case EVENT_INITIALIZED:
        log_print(LOG_INFO, LOG_GC | LOG_INIT, "Small Page Size: %zuK", gc_collector->regions->region_size / KB);
        break;
    case EVENT_COLLECTION_START: event_log_collection(LOG_GC | LOG_START, event); break;
    case EVENT_COLLECTION_END:
        event_log_allocated("", event);
        event_log_collection(LOG_GC, event);
        break;
    case EVENT_BRIEF_PAUSE_END: event_log_end(LOG_GC, event); break;
    case EVENT_CONCURRENT_END: event_log_end(PHASES, event); break;
    case EVENT_HANDSHAKES: log_handshakes(event->id, event->handshakes); break;
    case EVENT_EXIT: event_log_heap_in_megabytes("Pauseless Heap", event->heap->total); break;
    default: break;
    }
}

const HeapDescription pauseless_description = {
    .pools = {{"Pauseless Heap", SPACE_YOUNG, true}},
    .managers = {{"Pauseless Cycles", 0x1, "end of GC cycle", .collections = WORK_MAJOR}},
};
