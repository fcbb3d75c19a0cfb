#include "gc/z/z_log.h"

#include "gc/report/event_log.h"
#include "gc/z/z_heap.h"

#define PHASES (LOG_GC | LOG_PHASES)

static void log_generations(const Event *event) {
    static const char *const names[] = {[SPACE_YOUNG] = "Young", [SPACE_OLD] = "Old"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) %s pages: %zu->%zu", event->id, names[i],
                  event->before->spaces[i].regions, event->heap->spaces[i].regions);
}

void z_log(const Event *event) {
    switch (event->kind) {
    case EVENT_INITIALIZED:
        log_print(LOG_INFO, LOG_GC | LOG_INIT, "Small Page Size: %zuK", regions->region_size / KB);
        break;
    case EVENT_COLLECTION_START: event_log_collection(LOG_GC, event); break;
    case EVENT_COLLECTION_END:
        log_generations(event);
        event_log_collection(LOG_GC, event);
        break;
    case EVENT_GENERATION_START: event_log_collection(PHASES, event); break;
    case EVENT_GENERATION_END:
        event_log_allocated(z_log_prefix(event->work), event);
        event_log_collection(PHASES, event);
        break;
    case EVENT_BRIEF_PAUSE_END:
    case EVENT_CONCURRENT_END: event_log_end(PHASES, event); break;
    case EVENT_EXIT: event_log_heap_in_megabytes("ZHeap", event->heap->total); break;
    default: break;
    }
}

enum { BOTH_POOLS = 0x3 };

const HeapDescription z_description = {
    .pools = {{"ZGC Old Generation", SPACE_OLD, true}, {"ZGC Young Generation", SPACE_YOUNG, true}},
    .managers = {{"ZGC Minor Cycles", BOTH_POOLS, "end of GC cycle", .collections = WORK_MINOR},
                 {"ZGC Minor Pauses", BOTH_POOLS, "end of GC pause", .pauses = WORK_MINOR},
                 {"ZGC Major Cycles", BOTH_POOLS, "end of GC cycle", .collections = WORK_MAJOR},
                 {"ZGC Major Pauses", BOTH_POOLS, "end of GC pause", .pauses = WORK_MAJOR}},
};
