#include "gc/shenandoah/shenandoah_log.h"

#include "gc/heap/region_heap.h"
#include "gc/report/event_log.h"

static void log_trigger(const Event *event) {
    HeapUsage heap = event->heap->total;
    log_print(LOG_INFO, LOG_GC, "Trigger: %s, with %zuM of %zuM in use", events_cause_name(event->cause),
              heap.used / MB, heap.committed / MB);
}

static void log_summary(HeapUsage heap) {
    const LogTags tags = LOG_GC | LOG_EXIT;
    log_print(LOG_INFO, tags, "Heap");
    log_print(LOG_INFO, tags, " Shenandoah Heap");
    log_print(LOG_INFO, tags, "  %zuK max, %zuK committed, %zuK used", heap.max / KB, heap.committed / KB,
              heap.used / KB);
    log_print(LOG_INFO, tags, "  %zu x %zuK regions", gc_collector->regions->max_count,
              gc_collector->regions->region_size / KB);
}

void shenandoah_log(const Event *event) {
    switch (event->kind) {
    case EVENT_INITIALIZED:
        log_print(LOG_INFO, LOG_GC | LOG_INIT, "Heap Region Size: %zuK", gc_collector->regions->region_size / KB);
        break;
    case EVENT_COLLECTION_START: log_trigger(event); break;
    case EVENT_BRIEF_PAUSE_START:
    case EVENT_CONCURRENT_START: event_log_start(LOG_GC | LOG_START, event); break;
    case EVENT_BRIEF_PAUSE_END:
    case EVENT_CONCURRENT_END: event_log_concurrent_end(event); break;
    case EVENT_EXIT: log_summary(event->heap->total); break;
    default: break;
    }
}

const HeapDescription shenandoah_description = {
    .pools = {{"Shenandoah", SPACE_YOUNG, true}},
    .managers = {{"Shenandoah Pauses", 0x1, "end of GC pause", .pauses = WORK_MAJOR},
                 {"Shenandoah Cycles", 0x1, "end of GC cycle", .collections = WORK_MAJOR}},
};
