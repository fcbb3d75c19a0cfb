#include "gc/z/z_log.h"

#include "gc/report/event_log.h"
#include "gc/z/z_heap.h"
#include "support/clock.h"

#define PHASES (LOG_GC | LOG_PHASES)

static size_t percent_used(HeapUsage heap) { return (heap.used * 100 + heap.max / 2) / heap.max; }

static void log_interval(const Event *event, LogTags tags, bool has_ended) {
    if (!log_enabled(LOG_INFO, tags)) return;
    AUTO_FREE char *title = event_log_title(event);
    if (!has_ended) return log_print(LOG_INFO, tags, "GC(%u) %s", event->id, title);
    HeapUsage before = event->before->total, after = event->heap->total;
    log_print(LOG_INFO, tags, "GC(%u) %s %zuM(%zu%%)->%zuM(%zu%%) %.3fs", event->id, title, before.used / MB,
              percent_used(before), after.used / MB, percent_used(after), (double)event->duration / NANOS_PER_SECOND);
}

// The figures before and after a cycle do not show it.
static void log_allocated(const Event *event) {
    HeapUsage allocated = {.used = event->heap->allocated - event->before->allocated, .max = event->heap->total.max};
    log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) %sAllocated: %zuM (%zu%%)", event->id, z_log_prefix(event->work),
              allocated.used / MB, percent_used(allocated));
}

static void log_generations(const Event *event) {
    static const char *const names[] = {[SPACE_YOUNG] = "Young", [SPACE_OLD] = "Old"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) %s pages: %zu->%zu", event->id, names[i],
                  event->before->spaces[i].regions, event->heap->spaces[i].regions);
}

static void log_summary(HeapUsage heap) {
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "Heap");
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, " ZHeap           used %zuM, capacity %zuM, max capacity %zuM",
              heap.used / MB, heap.committed / MB, heap.max / MB);
}

void z_log(const Event *event) {
    switch (event->kind) {
    case EVENT_INITIALIZED:
        log_print(LOG_INFO, LOG_GC | LOG_INIT, "Small Page Size: %zuK", regions->region_size / KB);
        break;
    case EVENT_COLLECTION_START: log_interval(event, LOG_GC, false); break;
    case EVENT_COLLECTION_END:
        log_generations(event);
        log_interval(event, LOG_GC, true);
        break;
    case EVENT_GENERATION_START: log_interval(event, PHASES, false); break;
    case EVENT_GENERATION_END:
        log_allocated(event);
        log_interval(event, PHASES, true);
        break;
    case EVENT_BRIEF_PAUSE_END:
    case EVENT_CONCURRENT_END: event_log_end(PHASES, event); break;
    case EVENT_EXIT: log_summary(event->heap->total); break;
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
