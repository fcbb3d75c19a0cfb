#include "gc/lxr/lxr_log.h"

#include "gc/lxr/immix.h"
#include "gc/report/event_log.h"

static void log_counted(unsigned id, const CountingWork *work) {
    log_print(LOG_INFO, LOG_GC | LOG_HEAP,
              "GC(%u) Counted %zu changed fields; young: %zuK copied, %zuK kept in place; old: %zuK moved", id,
              work->changed_slots, work->copied / KB, work->kept_in_place / KB, work->defragmented / KB);
}

void lxr_log(const Event *event) {
    switch (event->kind) {
    case EVENT_INITIALIZED:
        log_print(LOG_INFO, LOG_GC | LOG_INIT, "Block Size: %zuK, Line Size: %d", BLOCK_SIZE / KB, LINE_SIZE);
        break;
    case EVENT_COUNTED: log_counted(event->id, event->counting); break;
    case EVENT_CONCURRENT_END: event_log_concurrent_end(event); break;
    case EVENT_EXIT: event_log_heap_in_megabytes("LXR Heap", event->heap->total); break;
    default: break;
    }
}

const HeapDescription lxr_description = {
    .pools = {{"LXR Heap", 0, .has_usage_threshold = true}},
    .managers = {{"LXR Counting", 0x1, "end of minor GC", .pauses = WORK_MINOR},
                 {"LXR Full", 0x1, "end of major GC", .pauses = WORK_FULL}},
};
