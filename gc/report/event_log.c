// Tools read these lines, so their form is HotSpot's to the character.
#include "gc/report/event_log.h"

#include <inttypes.h>

#include <sys/resource.h>
#include <unistd.h>

#include "gc/collector.h"
#include "gc/heap/ages.h"
#include "gc/heap/card_table.h"
#include "gc/heap/memory.h"
#include "gc/host.h"
#include "support/clock.h"
#include "support/processors.h"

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
    if (gc_barriers.set & BARRIER_STORE_CARD) log_print(LOG_INFO, init, "CardTable entry size: %zu", CARD_SIZE);
    log_print(LOG_INFO, LOG_GC, "Using %s", gc_collector->title ? gc_collector->title : gc_collector->name);
    if (!log_enabled(LOG_INFO, init)) return;

    log_print(LOG_INFO, init, "Version: %s", host_version());
    log_print(LOG_INFO, init, "CPUs: %ld total, %u available", sysconf(_SC_NPROCESSORS_CONF), processors_available());
    log_print(LOG_INFO, init, "Memory: %zuM", memory_physical() / MB);
    log_print(LOG_INFO, init, "Compressed Oops: %s",
              gc_options.use_compressed_oops ? "Enabled (Zero based)" : "Disabled");
    if (gc_options.region_size) log_print(LOG_INFO, init, "Heap Region Size: %zuM", gc_options.region_size / MB);
    log_capacity("Min", gc_options.initial_heap_size);
    log_capacity("Initial", gc_options.initial_heap_size);
    log_capacity("Max", gc_options.max_heap_size);
    log_print(LOG_INFO, init, "Pre-touch: %s", gc_options.always_pre_touch ? "Enabled" : "Disabled");
    if (gc_options.parallel_gc_threads)
        log_print(LOG_INFO, init, "Parallel Workers: %" PRIu64, gc_options.parallel_gc_threads);
    if (gc_options.conc_gc_threads)
        log_print(LOG_INFO, init, "Concurrent Workers: %" PRIu64, gc_options.conc_gc_threads);
}

char *event_log_title(const Event *event) {
    if (event->cause == GC_CAUSE_NONE) return text_format("%s", event->name);
    if (!event->note) return text_format("%s (%s)", event->name, events_cause_name(event->cause));
    return text_format("%s (%s) (%s)", event->name, events_cause_name(event->cause), event->note);
}

static void log_pause_start(const Event *event) {
    AUTO_FREE char *title = event_log_title(event);
    log_print(LOG_INFO, LOG_GC | LOG_START, "GC(%u) %s", event->id, title);
    if (log_enabled(LOG_INFO, LOG_GC | LOG_METASPACE)) metadata_before = host_metadata_usage();
    if (log_enabled(LOG_INFO, LOG_GC | LOG_CPU)) getrusage(RUSAGE_SELF, &cpu_before);
}

static void log_pause_end(const Event *event) {
    if (event->cause != GC_CAUSE_NONE && log_enabled(LOG_INFO, LOG_GC | LOG_METASPACE)) {
        HeapUsage metadata = host_metadata_usage();
        log_print(LOG_INFO, LOG_GC | LOG_METASPACE, "GC(%u) Metaspace: %zuK(%zuK)->%zuK(%zuK)", event->id,
                  metadata_before.used / KB, metadata_before.committed / KB, metadata.used / KB,
                  metadata.committed / KB);
    }
    AUTO_FREE char *title = event_log_title(event);
    log_print(LOG_INFO, LOG_GC, "GC(%u) %s %zuM->%zuM(%zuM) %.3fms", event->id, title, event->before->total.used / MB,
              event->heap->total.used / MB, event->heap->total.committed / MB, milliseconds(event->duration));
    if (log_enabled(LOG_INFO, LOG_GC | LOG_CPU)) {
        struct rusage cpu;
        getrusage(RUSAGE_SELF, &cpu);
        log_print(LOG_INFO, LOG_GC | LOG_CPU, "GC(%u) User=%.2fs Sys=%.2fs Real=%.2fs", event->id,
                  seconds_between(cpu_before.ru_utime, cpu.ru_utime),
                  seconds_between(cpu_before.ru_stime, cpu.ru_stime), milliseconds(event->duration) / 1000);
    }
}

void event_log_start(LogTags tags, const Event *event) {
    log_print(LOG_INFO, tags, "GC(%u) %s", event->id, event->name);
}

void event_log_end(LogTags tags, const Event *event) {
    log_print(LOG_INFO, tags, "GC(%u) %s %.3fms", event->id, event->name, milliseconds(event->duration));
}

void event_log_concurrent(LogTags tags, const Event *event) {
    if (event->kind == EVENT_CONCURRENT_START) event_log_start(tags, event);
    if (event->kind == EVENT_CONCURRENT_END) event_log_end(tags, event);
}

void event_log_concurrent_end(const Event *event) {
    if (!(event->work & WORK_RECLAIM)) return event_log_end(LOG_GC, event);
    log_print(LOG_INFO, LOG_GC, "GC(%u) %s %zuM->%zuM(%zuM) %.3fms", event->id, event->name,
              event->before->total.used / MB, event->heap->total.used / MB, event->heap->total.committed / MB,
              milliseconds(event->duration));
}

static size_t percent_used(HeapUsage heap) { return (heap.used * 100 + heap.max / 2) / heap.max; }

void event_log_collection(LogTags tags, const Event *event) {
    if (!log_enabled(LOG_INFO, tags)) return;
    AUTO_FREE char *title = event_log_title(event);
    if (!event->before) return log_print(LOG_INFO, tags, "GC(%u) %s", event->id, title);
    HeapUsage before = event->before->total, after = event->heap->total;
    log_print(LOG_INFO, tags, "GC(%u) %s %zuM(%zu%%)->%zuM(%zu%%) %.3fs", event->id, title, before.used / MB,
              percent_used(before), after.used / MB, percent_used(after), (double)event->duration / NANOS_PER_SECOND);
}

// The figures before and after a cycle do not show it.
void event_log_allocated(const char *prefix, const Event *event) {
    HeapUsage allocated = {.used = event->heap->allocated - event->before->allocated, .max = event->heap->total.max};
    log_print(LOG_INFO, LOG_GC | LOG_HEAP, "GC(%u) %sAllocated: %zuM (%zu%%)", event->id, prefix, allocated.used / MB,
              percent_used(allocated));
}

void event_log_heap_in_megabytes(const char *name, HeapUsage heap) {
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "Heap");
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, " %-15s used %zuM, capacity %zuM, max capacity %zuM", name, heap.used / MB,
              heap.committed / MB, heap.max / MB);
}

static void log_ages(unsigned id, const AgeTable *ages) {
    if (ages->is_fixed)
        log_print(LOG_DEBUG, LOG_GC | LOG_AGE, "GC(%u) Using tenuring threshold: %u", id, ages->threshold);
    else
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

// Fragmentation is the share of the free memory that the largest possible object could not use.
void event_log_fragmentation(LogTags tags, const Event *event) {
    if (event->kind != EVENT_FRAGMENTATION) return;
    const Fragmentation *memory = event->fragmentation;
    size_t all = memory->in_holes + memory->above_top;
    log_print(LOG_INFO, tags,
              "GC(%u) Free memory: %zuK in %zu holes, %zuK above them, largest block %zuK, fragmentation %zu%%",
              event->id, memory->in_holes / KB, memory->holes, memory->above_top / KB, memory->largest / KB,
              all ? (all - memory->largest) * 100 / all : 0);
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

static void log_stall(const Event *event) {
    static const char *const kinds[] = {
        [STALL_FOR_MEMORY] = "Allocation", [STALL_FOR_RELOCATION] = "Relocation", [STALL_FOR_REFERENCE] = "Reference"};
    const char *thread = host_thread_name();
    if (thread)
        log_print(LOG_INFO, LOG_GC, "%s Stall (%s) %.3fms", kinds[event->stall], thread, milliseconds(event->duration));
}

static void log_shared_work(unsigned id, const SharedWork *work) {
    log_print(LOG_DEBUG, LOG_GC | LOG_TASK, "GC(%u) Work: %zu serial, %zu shared, %zu by the busiest of %u workers", id,
              work->serial, work->parallel, work->longest, work->workers);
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

void event_log_free_list_heap(const Event *event) {
    event_log_concurrent(LOG_GC, event);
    event_log_fragmentation(LOG_GC, event);
    if (event->kind != EVENT_EXIT) return;
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "Heap");
    event_log_space("the ", &event->heap->spaces[0]);
}

void event_log(const Event *event) {
    switch (event->kind) {
    case EVENT_INITIALIZED: log_initialized(); break;
    case EVENT_PAUSE_START: log_pause_start(event); break;
    case EVENT_PAUSE_END: log_pause_end(event); break;
    case EVENT_PHASE_START: event_log_start(LOG_GC | LOG_PHASES | LOG_START, event); break;
    case EVENT_PHASE_END: event_log_end(LOG_GC | LOG_PHASES, event); break;
    case EVENT_VERIFY_START: event_log_start(LOG_GC | LOG_VERIFY | LOG_START, event); break;
    case EVENT_VERIFY_END: event_log_end(LOG_GC | LOG_VERIFY, event); break;
    case EVENT_WORKERS:
        log_print(LOG_INFO, LOG_GC | LOG_TASK, "GC(%u) Using %u workers of %u for %s", event->id, event->count,
                  event->count, event->name);
        break;
    case EVENT_STEP_END:
        log_print(LOG_INFO, LOG_GC | LOG_PHASES, "GC(%u)   %s: %.2fms", event->id, event->name,
                  milliseconds(event->duration));
        break;
    case EVENT_WORK_SHARED: log_shared_work(event->id, event->shared); break;
    case EVENT_CYCLE_ABORTED: event_log_start(LOG_GC, event); break;
    case EVENT_AGES: log_ages(event->id, event->ages); break;
    case EVENT_PROMOTION_FAILED:
        log_print(LOG_INFO, LOG_GC | LOG_PROMOTION, "GC(%u) Promotion failed", event->id);
        break;
    case EVENT_OCCUPANCY: log_occupancy(event->heap->total); break;
    case EVENT_REQUEST_IGNORED:
        log_print(LOG_INFO, LOG_GC, "GC request for \"%s\" is ignored", events_cause_name(event->cause));
        break;
    case EVENT_STALL: log_stall(event); break;
    case EVENT_CPU_TIME:
        log_print(LOG_INFO, LOG_GC | LOG_CPU, "Collector CPU time: %.3fms", milliseconds(event->duration));
        break;
    case EVENT_EXIT: log_exit(); break;
    default: break; // The collectors that have the other events each write them in a form of their own.
    }
}
