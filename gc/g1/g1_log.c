#include "gc/g1/g1_log.h"

#include <inttypes.h>

#include "gc/g1/policy.h"
#include "gc/report/event_log.h"

// In brackets stand the most regions that there may be at the next pause.
static void log_change(unsigned id, const struct SpaceSnapshot *before, const struct SpaceSnapshot *after) {
    const LogTags tags = LOG_GC | LOG_HEAP;
    log_print(LOG_INFO, tags, "GC(%u) Eden regions: %zu->%zu(%zu)", id, before[G1_EDEN].regions, after[G1_EDEN].regions,
              policy_eden_target());
    log_print(LOG_INFO, tags, "GC(%u) Survivor regions: %zu->%zu(%zu)", id, before[G1_SURVIVOR].regions,
              after[G1_SURVIVOR].regions, policy_survivor_limit());
    log_print(LOG_INFO, tags, "GC(%u) Old regions: %zu->%zu", id, before[G1_OLD].regions, after[G1_OLD].regions);
    log_print(LOG_INFO, tags, "GC(%u) Humongous regions: %zu->%zu", id, before[G1_HUMONGOUS].regions,
              after[G1_HUMONGOUS].regions);
}

static void log_summary(const HeapSnapshot *heap) {
    const LogTags tags = LOG_GC | LOG_EXIT;
    size_t survivors = heap->spaces[G1_SURVIVOR].regions, young = heap->spaces[G1_EDEN].regions + survivors;
    size_t size = regions->region_size / KB;
    uintptr_t start = heap->spaces[G1_OLD].start;
    log_print(LOG_INFO, tags, "Heap");
    log_print(LOG_INFO, tags,
              " garbage-first heap   total reserved %zuK, committed %zuK, used %zuK [0x%016" PRIxPTR ", 0x%016" PRIxPTR
              ")",
              heap->total.max / KB, heap->total.committed / KB, heap->total.used / KB, start, start + heap->total.max);
    log_print(LOG_INFO, tags, "  region size %zuK, %zu young (%zuK), %zu survivors (%zuK)", size, young, young * size,
              survivors, survivors * size);
}

void g1_log(const Event *event) {
    event_log_concurrent(event->work & WORK_CYCLE ? LOG_GC : LOG_GC | LOG_MARKING, event);
    if (event->kind == EVENT_PAUSE_END && event->cause != GC_CAUSE_NONE)
        log_change(event->id, event->before->spaces, event->heap->spaces);
    if (event->kind == EVENT_EXIT) log_summary(event->heap);
}

enum { YOUNG_POOLS = 0x3, OLD_POOL = 0x4 };

const HeapDescription g1_description = {
    .pools = {{"G1 Eden Space", G1_EDEN}, {"G1 Survivor Space", G1_SURVIVOR}, {"G1 Old Gen", G1_OLD, true}},
    .managers = {{"G1 Young Generation", YOUNG_POOLS | OLD_POOL, "end of minor GC", .pauses = WORK_MINOR},
                 {"G1 Concurrent GC", OLD_POOL, "end of concurrent GC pause", .pauses = WORK_MAJOR},
                 {"G1 Old Generation", YOUNG_POOLS | OLD_POOL, "end of major GC", .pauses = WORK_FULL}},
};
