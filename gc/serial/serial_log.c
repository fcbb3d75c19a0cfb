// HotSpot calls Serial's young generation DefNew and its old one Tenured, and tools look for those names.
#include "gc/serial/serial_log.h"

#include <inttypes.h>

#include "gc/parts/event_log.h"
#include "gc/parts/generations.h"
#include "support/log.h"

#define CHANGE_FORMAT "%zuK(%zuK)->%zuK(%zuK)"
#define CHANGE(before, after) (before).used / KB, (before).committed / KB, (after).used / KB, (after).committed / KB

static HeapUsage usage(const HeapSnapshot *heap, int space) { return heap->spaces[space].usage; }

static HeapUsage young_usage(const HeapSnapshot *heap) {
    HeapUsage old = usage(heap, GENERATIONS_OLD);
    return (HeapUsage){heap->total.used - old.used, heap->total.committed - old.committed, heap->total.max - old.max};
}

static void log_change(unsigned id, const HeapSnapshot *before, const HeapSnapshot *after) {
    log_print(LOG_INFO, LOG_GC | LOG_HEAP,
              "GC(%u) DefNew: " CHANGE_FORMAT " Eden: " CHANGE_FORMAT " From: " CHANGE_FORMAT, id,
              CHANGE(young_usage(before), young_usage(after)),
              CHANGE(usage(before, GENERATIONS_EDEN), usage(after, GENERATIONS_EDEN)),
              CHANGE(usage(before, GENERATIONS_FROM), usage(after, GENERATIONS_FROM)));
    log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) Tenured: " CHANGE_FORMAT, id,
              CHANGE(usage(before, GENERATIONS_OLD), usage(after, GENERATIONS_OLD)));
}

static void log_generation(const char *name, HeapUsage generation, uintptr_t start, size_t reserved) {
    log_print(LOG_INFO, LOG_GC | LOG_EXIT,
              " %-10s total %zuK, used %zuK [0x%016" PRIxPTR ", 0x%016" PRIxPTR ", 0x%016" PRIxPTR ")", name,
              generation.committed / KB, generation.used / KB, start, start + generation.committed, start + reserved);
}

static void log_summary(const HeapSnapshot *heap) {
    HeapUsage young = young_usage(heap), old = usage(heap, GENERATIONS_OLD);
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "Heap");
    log_generation("DefNew", young, heap->spaces[GENERATIONS_EDEN].start, young.max + usage(heap, GENERATIONS_TO).max);
    event_log_space("eden", &heap->spaces[GENERATIONS_EDEN]);
    event_log_space("from", &heap->spaces[GENERATIONS_FROM]);
    event_log_space("to  ", &heap->spaces[GENERATIONS_TO]);
    log_generation("Tenured", old, heap->spaces[GENERATIONS_OLD].start, old.max);
    event_log_space("the ", &heap->spaces[GENERATIONS_OLD]);
}

void serial_log(const Event *event) {
    if (event->kind == EVENT_PAUSE_END) log_change(event->id, event->before, event->heap);
    if (event->kind == EVENT_EXIT) log_summary(event->heap);
}

enum { EDEN_POOL = 1 << 0, SURVIVOR_POOL = 1 << 1, TENURED_POOL = 1 << 2 };

const HeapDescription serial_description = {
    .pools = {{"Eden Space", GENERATIONS_EDEN, .has_usage_threshold = false},
              {"Survivor Space", GENERATIONS_FROM, .has_usage_threshold = false},
              {"Tenured Gen", GENERATIONS_OLD, .has_usage_threshold = true}},
    .managers = {{"Copy", EDEN_POOL | SURVIVOR_POOL, {"Pause Young"}, "end of minor GC"},
                 {"MarkSweepCompact", EDEN_POOL | SURVIVOR_POOL | TENURED_POOL, {"Pause Full"}, "end of major GC"}},
};
