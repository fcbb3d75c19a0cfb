// The program does no work for the counters. Pauses are counted as they end, and a thread copies all else into the file
// twenty times a second. A space that the collector does not have is shown with no capacity.
#include "vm/tools/counters/counters.h"

#include <stdio.h>
#include <unistd.h>

#include "gc/collector.h"
#include "native/management/census.h"
#include "support/background.h"
#include "support/clock.h"
#include "support/log.h"
#include "vm/classes/metaspace.h"
#include "vm/events.h"
#include "vm/objects/class.h"
#include "vm/options/command_line.h"
#include "vm/tools/counters/counters_file.h"

enum { PERIOD_MICROS = 50000, LONGEST_TEXT = 1024, LONGEST_CAUSE = 64 };

// jstat's columns YGC, FGC and CGC.
typedef enum { YOUNG_PAUSES, FULL_PAUSES, CONCURRENT_PAUSES, PAUSE_KINDS } PauseKind;

// A pause takes the lock at its start and at its end, so the heap's figures are never read in the middle of one.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool is_in_pause;
    int64_t pause_count[PAUSE_KINDS], pause_nanos[PAUSE_KINDS];
    GcCause cause, last_cause;
    HeapSnapshot heap;
} state, shown; // The second is the thread's copy.

static size_t loaded_bytes, unloaded_bytes; // Of class files.
static int64_t loading_nanos;

static PRINTF_LIKE(3) void set(CounterUnit unit, int64_t value, const char *name_format, ...) {
    char name[LONGEST_CAUSE];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    STORE_RELAXED(counters_file_number(name, unit), value);
}

static void set_usage(const char *prefix, HeapUsage usage) {
    set(UNIT_BYTES, (int64_t)usage.used, "sun.gc.%s.used", prefix);
    set(UNIT_BYTES, (int64_t)usage.committed, "sun.gc.%s.capacity", prefix);
    set(UNIT_BYTES, (int64_t)(usage.max == SIZE_MAX ? usage.committed : usage.max), "sun.gc.%s.maxCapacity", prefix);
    AUTO_FREE char *name = text_format("sun.gc.%s.minCapacity", prefix);
    int64_t *least = counters_file_number(name, UNIT_BYTES); // The smallest capacity that it has had.
    if (*least == 0 || (int64_t)usage.committed < *least) STORE_RELAXED(least, (int64_t)usage.committed);
}

// ---- The heap. jstat knows an eden, two survivor spaces and an old generation. ----

typedef struct SpaceSnapshot SpaceSnapshot;

static const SpaceSnapshot *pool_named(const char *word) {
    for (size_t i = 0; i < monitoring_heap_pool_count(); i++) {
        const PoolDescription *pool = &monitoring_description()->pools[i];
        if (strstr(pool->name, word)) return &shown.heap.spaces[pool->space];
    }
    return NULL;
}

// The first space that is none of these three.
static const SpaceSnapshot *space_besides(const SpaceSnapshot *a, const SpaceSnapshot *b, const SpaceSnapshot *c) {
    for (const SpaceSnapshot *space = shown.heap.spaces; space < shown.heap.spaces + shown.heap.space_count; space++)
        if (space != a && space != b && space != c) return space;
    return NULL;
}

static HeapUsage usage_of(const SpaceSnapshot *space) { return space ? space->usage : (HeapUsage){0}; }

// The survivor spaces swap roles in each collection, and keep their numbers. A heap of regions has only one.
static void publish_young(const SpaceSnapshot *eden, const SpaceSnapshot *from, const SpaceSnapshot *to) {
    bool is_first = to && from->start < to->start;
    HeapUsage spaces[] = {usage_of(eden), usage_of(is_first ? from : to), usage_of(is_first ? to : from)}, all = {0};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        AUTO_FREE char *name = text_format("generation.0.space.%zu", i);
        set_usage(name, spaces[i]);
        all = (HeapUsage){all.used + spaces[i].used, all.committed + spaces[i].committed, all.max + spaces[i].max};
    }
    if (eden && !to) all.max = shown.heap.total.max;
    set_usage("generation.0", all);
    set(UNIT_NONE, (int64_t)options.gc.max_tenuring_threshold, "sun.gc.policy.maxTenuringThreshold");
}

static void publish_heap(void) {
    const SpaceSnapshot *eden = pool_named("Eden"), *from = pool_named("Survivor");
    if (!eden) eden = pool_named("Young");
    const SpaceSnapshot *old = !eden ? pool_named("") : pool_named("Old") ? pool_named("Old") : pool_named("Tenured");
    publish_young(eden, from, from && from->space ? space_besides(eden, from, old) : NULL);
    set_usage("generation.1", usage_of(old));
    set_usage("generation.1.space.0", usage_of(old));
    for (PauseKind kind = 0; kind < PAUSE_KINDS; kind++) {
        set(UNIT_EVENTS, shown.pause_count[kind], "sun.gc.collector.%d.invocations", kind);
        set(UNIT_TICKS, shown.pause_nanos[kind], "sun.gc.collector.%d.time", kind);
    }
    counters_file_set_text("sun.gc.cause", events_cause_name(shown.cause), LONGEST_CAUSE);
    counters_file_set_text("sun.gc.lastCause", events_cause_name(shown.last_cause), LONGEST_CAUSE);
}

static void note_pause(const Event *event) {
    bool starts = event->kind == EVENT_PAUSE_START || event->kind == EVENT_BRIEF_PAUSE_START;
    bool ends = event->kind == EVENT_PAUSE_END || event->kind == EVENT_BRIEF_PAUSE_END;
    if (!starts && !ends && event->kind != EVENT_COLLECTION_END) return;
    pthread_mutex_lock(&lock);
    if (starts || ends) state.is_in_pause = starts;
    state.cause = starts ? event->cause : GC_CAUSE_NONE;
    if (!starts && event->cause != GC_CAUSE_NONE) state.last_cause = event->cause;
    if (ends) {
        PauseKind kind = event->work & WORK_FULL    ? FULL_PAUSES
                         : event->work & WORK_MINOR ? YOUNG_PAUSES
                                                    : CONCURRENT_PAUSES;
        state.pause_count[kind]++;
        state.pause_nanos[kind] += event->duration;
        state.heap = *event->heap;
    }
    pthread_mutex_unlock(&lock);
}

// ---- All else. ----

static void note_loading(const VmEvent *event) {
    __atomic_add_fetch(&loaded_bytes, event->class->file->length, __ATOMIC_RELAXED);
    __atomic_add_fetch(&loading_nanos, event->nanos, __ATOMIC_RELAXED);
}

static void note_unloading(const VmEvent *event) {
    for (const Class *class = event->class; class; class = class->next)
        if (class->file) __atomic_add_fetch(&unloaded_bytes, class->file->length, __ATOMIC_RELAXED);
}

static void publish_census(void) {
    Census census = census_read();
    set_usage("metaspace", metaspace_usage());
    set(UNIT_EVENTS, census.classes_loaded, "java.cls.loadedClasses");
    set(UNIT_EVENTS, census.classes_unloaded, "java.cls.unloadedClasses");
    set(UNIT_BYTES, (int64_t)LOAD_RELAXED(&loaded_bytes), "sun.cls.loadedBytes");
    set(UNIT_BYTES, (int64_t)LOAD_RELAXED(&unloaded_bytes), "sun.cls.unloadedBytes");
    set(UNIT_TICKS, LOAD_RELAXED(&loading_nanos), "sun.cls.time");
    set(UNIT_NONE, census.live, "java.threads.live");
    set(UNIT_NONE, census.peak, "java.threads.livePeak");
    set(UNIT_NONE, census.daemons, "java.threads.daemon");
    set(UNIT_EVENTS, census.started, "java.threads.started");
    set(UNIT_TICKS, log_uptime(), "sun.os.hrt.ticks");
}

static void set_fixed_text(const char *name, const char *text) {
    counters_file_set_text(name, text ? text : "", text ? MIN(strlen(text), LONGEST_TEXT) + 1 : 1);
}

static void publish_constants(void) {
    static const char *const properties[] = {"java.vm.name", "java.vm.vendor", "java.vm.version",
                                             "java.vm.info", "java.home",      "java.class.path"};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        AUTO_FREE char *name = text_format("java.property.%s", properties[i]);
        set_fixed_text(name, options_property(properties[i]));
    }
    AUTO_FREE char *arguments = options_joined_arguments();
    set_fixed_text("java.property.java.version", options.jdk_version);
    set_fixed_text("java.rt.vmArgs", arguments);
    set_fixed_text("java.rt.vmFlags", "");
    set_fixed_text("sun.rt.javaCommand", options_property("sun.java.command"));
    set_fixed_text("sun.rt.jvmCapabilities", options.tools.attach_is_disabled ? "00" : "10");
    set(UNIT_HERTZ, NANOS_PER_SECOND, "sun.os.hrt.frequency");
    set(UNIT_NONE, (clock_wall() - log_uptime()) / NANOS_PER_MILLI, "sun.rt.createVmBeginTime");
    set_usage("compressedclassspace", (HeapUsage){0});
    // jstat adds the classes of HotSpot's shared archive to the others.
    set(UNIT_EVENTS, 0, "java.cls.sharedLoadedClasses");
    set(UNIT_EVENTS, 0, "java.cls.sharedUnloadedClasses");
    set(UNIT_BYTES, 0, "sun.cls.sharedLoadedBytes");
    set(UNIT_BYTES, 0, "sun.cls.sharedUnloadedBytes");
}

// ---- The thread. It also makes the file, so that the program's start does not wait for the disk. ----

// The thread that holds it may be the one that exits, if memory runs out.
static pthread_mutex_t file_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void *run_sampler(UNUSED void *argument) {
    pthread_mutex_lock(&file_lock);
    bool has_file = counters_file_create();
    pthread_mutex_unlock(&file_lock);
    if (!has_file) return NULL;
    publish_constants();
    for (;; usleep(PERIOD_MICROS)) {
        publish_census();
        pthread_mutex_lock(&lock);
        if (!state.is_in_pause) state.heap = gc_collector->snapshot();
        shown = state;
        pthread_mutex_unlock(&lock);
        publish_heap();
        counters_file_open_to_readers();
    }
}

// Whoever finds the file may send SIGQUIT, so it must not exist before the VM handles that.
static void start(UNUSED const VmEvent *event) { background_thread_start("Counters", run_sampler, NULL); }

static void listen_to_collector(UNUSED const VmEvent *event) {
    state.heap = gc_collector->snapshot();
    events_listen(note_pause);
}

// The lock stays taken, so that no file is made afterwards.
static void stop(void) {
    pthread_mutex_lock(&file_lock);
    counters_file_remove();
}

void counters_attach(void) {
    vm_listen(VM_START, listen_to_collector);
    vm_listen(VM_CLASS_LOADED, note_loading);
    vm_listen(VM_CLASSES_UNLOADED, note_unloading);
    vm_listen(VM_READY, start);
    atexit(stop);
    at_quick_exit(stop);
}
