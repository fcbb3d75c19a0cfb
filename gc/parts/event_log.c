// Tools read these lines, so their form is HotSpot's to the character.
#include "gc/parts/event_log.h"

#include <inttypes.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "gc/collector.h"
#include "gc/host.h"
#include "gc/parts/card_table.h"
#include "gc/parts/memory.h"
#include "support/clock.h"
#include "support/log.h"

// Pauses do not overlap, so one copy of these is enough.
static struct rusage cpu_before;
static HeapUsage metadata_before;

static double milliseconds(int64_t nanoseconds) { return (double)nanoseconds / NANOS_PER_MILLI; }

static double seconds_between(struct timeval start, struct timeval end) {
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_usec - start.tv_usec) / 1e6;
}

static void log_capacity(const char *name, size_t size) {
    bool whole = size % GB == 0;
    log_print(LOG_INFO, LOG_GC | LOG_INIT, "Heap %s Capacity: %zu%s", name, size / (whole ? GB : MB),
              whole ? "G" : "M");
}

static void log_initialized(void) {
    const LogTags init = LOG_GC | LOG_INIT;
    if (gc_collector->marks_cards) log_print(LOG_INFO, init, "CardTable entry size: %zu", CARD_SIZE);
    log_print(LOG_INFO, LOG_GC, "Using %s", gc_collector->name);
    if (!log_enabled(LOG_INFO, init)) return;

    cpu_set_t available = {0};
    sched_getaffinity(0, sizeof available, &available);
    log_print(LOG_INFO, init, "Version: %s", host_version());
    log_print(LOG_INFO, init, "CPUs: %ld total, %d available", sysconf(_SC_NPROCESSORS_CONF), CPU_COUNT(&available));
    log_print(LOG_INFO, init, "Memory: %zuM", memory_physical() / MB);
    log_print(LOG_INFO, init, "Compressed Oops: %s",
              gc_options.use_compressed_oops ? "Enabled (Zero based)" : "Disabled");
    log_capacity("Min", gc_options.initial_heap_size); // The heap never shrinks.
    log_capacity("Initial", gc_options.initial_heap_size);
    log_capacity("Max", gc_options.max_heap_size);
    log_print(LOG_INFO, init, "Pre-touch: Disabled");
}

static void log_pause_start(const Event *event) {
    log_print(LOG_INFO, LOG_GC | LOG_START, "GC(%u) %s (%s)", event->id, event->name, events_cause_name(event->cause));
    if (log_enabled(LOG_INFO, LOG_GC | LOG_METASPACE)) metadata_before = host_metadata_usage();
    if (log_enabled(LOG_INFO, LOG_GC | LOG_CPU)) getrusage(RUSAGE_SELF, &cpu_before);
}

static void log_pause_end(const Event *event) {
    if (log_enabled(LOG_INFO, LOG_GC | LOG_METASPACE)) {
        HeapUsage metadata = host_metadata_usage();
        log_print(LOG_INFO, LOG_GC | LOG_METASPACE, "GC(%u) Metaspace: %zuK(%zuK)->%zuK(%zuK)", event->id,
                  metadata_before.used / KB, metadata_before.committed / KB, metadata.used / KB,
                  metadata.committed / KB);
    }
    log_print(LOG_INFO, LOG_GC, "GC(%u) %s (%s) %zuM->%zuM(%zuM) %.3fms", event->id, event->name,
              events_cause_name(event->cause), event->before->total.used / MB, event->heap->total.used / MB,
              event->heap->total.committed / MB, milliseconds(event->duration));
    if (log_enabled(LOG_INFO, LOG_GC | LOG_CPU)) {
        struct rusage cpu;
        getrusage(RUSAGE_SELF, &cpu);
        log_print(LOG_INFO, LOG_GC | LOG_CPU, "GC(%u) User=%.2fs Sys=%.2fs Real=%.2fs", event->id,
                  seconds_between(cpu_before.ru_utime, cpu.ru_utime),
                  seconds_between(cpu_before.ru_stime, cpu.ru_stime), milliseconds(event->duration) / 1000);
    }
}

static void log_step_start(const Event *event, LogTags tags) {
    log_print(LOG_INFO, tags | LOG_START, "GC(%u) %s", event->id, event->name);
}

static void log_step_end(const Event *event, LogTags tags) {
    log_print(LOG_INFO, tags, "GC(%u) %s %.3fms", event->id, event->name, milliseconds(event->duration));
}

static void log_ages(unsigned id, const AgeTable *ages) {
    log_print(LOG_DEBUG, LOG_GC | LOG_AGE,
              "GC(%u) Desired survivor size %zu bytes, new threshold %u (max threshold %u)", id, ages->desired_size,
              ages->threshold, ages->max_threshold);
    log_print(LOG_TRACE, LOG_GC | LOG_AGE, "GC(%u) Age table:", id);
    size_t total = 0;
    for (unsigned age = 1; age < AGE_COUNT; age++) {
        if (ages->bytes[age] == 0) continue;
        total += ages->bytes[age];
        log_print(LOG_TRACE, LOG_GC | LOG_AGE, "GC(%u) - age %3u: %10zu bytes, %10zu total", id, age, ages->bytes[age],
                  total);
    }
}

// HotSpot's choice of unit: the largest that leaves three digits.
typedef struct {
    size_t count;
    char unit;
} Amount;

static Amount amount(size_t bytes) {
    const char *unit = "BKMG";
    for (; unit[1] && bytes >= 100 * KB; unit++) bytes /= KB;
    return (Amount){bytes, *unit};
}

static void log_occupancy(HeapUsage heap) {
    Amount reserved = amount(heap.max), committed = amount(heap.committed), used = amount(heap.used);
    log_print(LOG_INFO, LOG_GC, "Heap: %zu%c reserved, %zu%c (%.2f%%) committed, %zu%c (%.2f%%) used", reserved.count,
              reserved.unit, committed.count, committed.unit, 100.0 * (double)heap.committed / (double)heap.max,
              used.count, used.unit, 100.0 * (double)heap.used / (double)heap.max);
}

static void log_exit(void) {
    if (!log_enabled(LOG_INFO, LOG_GC | LOG_EXIT)) return;
    HeapUsage metadata = host_metadata_usage();
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, " Metaspace       used %zuK, committed %zuK", metadata.used / KB,
              metadata.committed / KB);
}

void event_log_space(const char *label, const struct SpaceSnapshot *space) {
    HeapUsage usage = space->usage;
    log_print(LOG_INFO, LOG_GC | LOG_EXIT,
              "  %s space %zuK, %3zu%% used [0x%016" PRIxPTR ", 0x%016" PRIxPTR ", 0x%016" PRIxPTR ")", label,
              usage.committed / KB, usage.used * 100 / usage.committed, space->start, space->start + usage.used,
              space->start + usage.committed);
}

void event_log(const Event *event) {
    switch (event->kind) {
    case EVENT_INITIALIZED: log_initialized(); break;
    case EVENT_PAUSE_START: log_pause_start(event); break;
    case EVENT_PAUSE_END: log_pause_end(event); break;
    case EVENT_PHASE_START: log_step_start(event, LOG_GC | LOG_PHASES); break;
    case EVENT_PHASE_END: log_step_end(event, LOG_GC | LOG_PHASES); break;
    case EVENT_VERIFY_START: log_step_start(event, LOG_GC | LOG_VERIFY); break;
    case EVENT_VERIFY_END: log_step_end(event, LOG_GC | LOG_VERIFY); break;
    case EVENT_AGES: log_ages(event->id, event->ages); break;
    case EVENT_PROMOTION_FAILED:
        log_print(LOG_INFO, LOG_GC | LOG_PROMOTION, "GC(%u) Promotion failed", event->id);
        break;
    case EVENT_OCCUPANCY: log_occupancy(event->heap->total); break;
    case EVENT_REQUEST_IGNORED:
        log_print(LOG_INFO, LOG_GC, "GC request for \"%s\" is ignored", events_cause_name(event->cause));
        break;
    case EVENT_EXIT: log_exit(); break;
    }
}
