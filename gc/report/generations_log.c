#include "gc/report/generations_log.h"

#include <inttypes.h>

#include "gc/heap/generations.h"
#include "gc/report/event_log.h"

#define CHANGE_FORMAT "%zuK(%zuK)->%zuK(%zuK)"
#define CHANGE(before, after) (before).used / KB, (before).committed / KB, (after).used / KB, (after).committed / KB

static HeapUsage usage(const HeapSnapshot *heap, int space) { return heap->spaces[space].usage; }

static HeapUsage young_usage(const HeapSnapshot *heap) {
    HeapUsage old = usage(heap, GENERATIONS_OLD);
    return (HeapUsage){heap->total.used - old.used, heap->total.committed - old.committed, heap->total.max - old.max};
}

static void log_brief_change(unsigned id, const char *name, HeapUsage before, HeapUsage after) {
    log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) %s: %zuK->%zuK(%zuK)", id, name, before.used / KB, after.used / KB,
              after.committed / KB);
}

static void log_change(GenerationNames names, unsigned id, const HeapSnapshot *before, const HeapSnapshot *after) {
    if (names.style == LOG_AS_CMS) {
        log_brief_change(id, names.young, young_usage(before), young_usage(after));
        log_brief_change(id, names.old, usage(before, GENERATIONS_OLD), usage(after, GENERATIONS_OLD));
        return;
    }
    log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) %s: " CHANGE_FORMAT " Eden: " CHANGE_FORMAT " From: " CHANGE_FORMAT,
              id, names.young, CHANGE(young_usage(before), young_usage(after)),
              CHANGE(usage(before, GENERATIONS_EDEN), usage(after, GENERATIONS_EDEN)),
              CHANGE(usage(before, GENERATIONS_FROM), usage(after, GENERATIONS_FROM)));
    log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) %s: " CHANGE_FORMAT, id, names.old,
              CHANGE(usage(before, GENERATIONS_OLD), usage(after, GENERATIONS_OLD)));
}

static void log_generation(GenerationsLogStyle style, const char *name, HeapUsage generation, uintptr_t start,
                           size_t reserved) {
    static const int widths[] = {[LOG_AS_SERIAL] = 10, [LOG_AS_PARALLEL] = 15, [LOG_AS_CMS] = 20};
    log_print(LOG_INFO, LOG_GC | LOG_EXIT,
              " %-*s total %zuK, used %zuK [0x%016" PRIxPTR ", 0x%016" PRIxPTR ", 0x%016" PRIxPTR ")", widths[style],
              name, generation.committed / KB, generation.used / KB, start, start + generation.committed,
              start + reserved);
}

static void log_space(GenerationsLogStyle style, const char *label, const struct SpaceSnapshot *space) {
    if (style != LOG_AS_PARALLEL) return event_log_space(label, space);
    HeapUsage usage = space->usage;
    log_print(LOG_INFO, LOG_GC | LOG_EXIT,
              "  %s space %zuK, %zu%% used [0x%016" PRIxPTR ",0x%016" PRIxPTR ",0x%016" PRIxPTR ")", label,
              usage.committed / KB, usage.used * 100 / usage.committed, space->start, space->start + usage.used,
              space->start + usage.committed);
}

static void log_summary(GenerationNames names, const HeapSnapshot *heap) {
    HeapUsage young = young_usage(heap), old = usage(heap, GENERATIONS_OLD);
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "Heap");
    log_generation(names.style, names.young_at_exit, young, heap->spaces[GENERATIONS_EDEN].start,
                   young.max + usage(heap, GENERATIONS_TO).max);
    log_space(names.style, "eden", &heap->spaces[GENERATIONS_EDEN]);
    log_space(names.style, "from", &heap->spaces[GENERATIONS_FROM]);
    log_space(names.style, "to  ", &heap->spaces[GENERATIONS_TO]);
    log_generation(names.style, names.old_at_exit, old, heap->spaces[GENERATIONS_OLD].start, old.max);
    if (names.style != LOG_AS_CMS)
        log_space(names.style, names.style == LOG_AS_SERIAL ? "the " : "object", &heap->spaces[GENERATIONS_OLD]);
}

void generations_log(GenerationNames names, const Event *event) {
    // A pause of a concurrent cycle frees nothing.
    if (event->kind == EVENT_PAUSE_END && event->cause != GC_CAUSE_NONE)
        log_change(names, event->id, event->before, event->heap);
    if (event->kind == EVENT_CYCLE_OUTCOME)
        log_brief_change(event->id, "Old", usage(event->before, GENERATIONS_OLD), usage(event->heap, GENERATIONS_OLD));
    if (event->kind == EVENT_EXIT) log_summary(names, event->heap);
}
