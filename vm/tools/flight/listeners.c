// From the events of the VM and of the collector to those of a recording.
#include "gc/events.h"
#include "support/clock.h"
#include "vm/events.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"
#include "vm/stack/backtrace.h"
#include "vm/tools/flight/chunk.h"
#include "vm/tools/flight/flight.h"

// What a span is if there is none.
#define ABSENT INT64_MIN

static bool begin_span(FlightType type, int64_t start, int64_t duration, Thread *thread) {
    if (!event_begin(type, start)) return false;
    event_number(duration);
    event_thread(thread);
    return true;
}

// ---- Waits. Short ones are left out, as they are many and explain little. ----

// Zero if the wait began before the first recording. Object.wait never announces that it contends.
static __thread int64_t wait_start;

static void note_wait(UNUSED const VmEvent *event) { wait_start = flight_is_on() ? clock_monotonic() : 0; }

static void write_wait(const VmEvent *event) {
    const FlightSettings *settings = flight_is_on();
    int64_t start = wait_start, duration = settings && start ? clock_monotonic() - start : 0;
    if (!settings || duration < settings->shortest_wait) return;
    Thread *thread = event->thread;
    HANDLE_SCOPE(thread);
    FlightType type = event->kind == VM_MONITOR_ENTERED  ? FLIGHT_MONITOR_ENTER
                      : event->kind == VM_MONITOR_WAITED ? FLIGHT_MONITOR_WAIT
                      : event->kind == VM_THREAD_SLEPT   ? FLIGHT_SLEEP
                                                         : FLIGHT_PARK;
    Object *lock =
        handle_get(type == FLIGHT_PARK ? field_get_ref(thread, handle_new(thread, thread->current), "parkBlocker")
                                       : event->object);
    Trace trace;
    trace_record(&trace, frames_of(thread));
    if (!begin_span(type, start, duration, thread)) return;
    event_trace(&trace);
    if (type != FLIGHT_SLEEP) event_class(lock ? object_class(lock) : NULL);
    if (type != FLIGHT_MONITOR_ENTER) {
        int64_t none = type == FLIGHT_MONITOR_WAIT ? 0 : ABSENT;
        event_number(event->deadline == NO_DEADLINE ? none : MAX(event->deadline - start, 0));
    }
    if (type == FLIGHT_MONITOR_WAIT) event_number(event->has_timed_out);
    if (type != FLIGHT_SLEEP) event_number((intptr_t)lock);
    event_end();
}

// ---- The compiler. ----

static void write_compilation(const VmEvent *event) {
    enum { HIGHEST_TIER = 4 };
    if (!flight_is_on() ||
        !begin_span(FLIGHT_COMPILATION, clock_monotonic() - event->nanos, event->nanos, event->thread))
        return;
    event_number(event->id);
    event_text("gari");
    event_method(event->method);
    event_number(HIGHEST_TIER);
    event_number(event->size > 0);
    event_number(event->is_for_loop);
    event_number((int64_t)event->size);
    event_end();
}

static void write_deoptimization(const VmEvent *event) {
    if (!flight_is_on()) return;
    JavaFrame top = frames_of(event->thread);
    Trace trace;
    trace_record(&trace, top);
    if (!event_begin(FLIGHT_DEOPTIMIZATION, clock_monotonic())) return;
    event_thread(event->thread);
    event_trace(&trace);
    event_number(event->id);
    event_text("gari");
    event_method(top.method);
    event_number((uint32_t)MAX(backtrace_line(backtrace_entry(top.method, frame_bci(&top))), -1));
    event_number(frame_bci(&top));
    event_text(event->text);
    event_end();
}

// ---- Collections. A concurrent one has several pauses; any other pause is a collection by itself. ----

typedef struct {
    bool is_open;
    unsigned id;
    int64_t pauses, longest_pause;
} Cycle;

// A minor collection may run beside a major one.
static Cycle cycles[4];
static pthread_mutex_t cycles_lock = PTHREAD_MUTEX_INITIALIZER;

static Cycle *find_cycle(bool is_open, unsigned id) {
    for (Cycle *cycle = cycles; cycle < cycles + COUNT_OF(cycles); cycle++)
        if (cycle->is_open == is_open && (!is_open || cycle->id == id)) return cycle;
    return NULL;
}

// HotSpot's names, and for a collector that it lacks, the collector's own.
static const char *name_of_collection(Work work) {
    static const char *const names[][4] = {{"Serial", "DefNew", "SerialOld", "SerialOld"},
                                           {"Parallel", "ParallelScavenge", "ParallelOld", "ParallelOld"},
                                           {"ConcMarkSweep", "ParNew", "ConcurrentMarkSweep", "SerialOld"},
                                           {"G1", "G1New", "G1Old", "G1Full"},
                                           {"Z", "ZGC Minor", "ZGC Major", "ZGC Major"}};
    const char *collector = gc_collector_name(options.gc.collector);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equals(names[i][0], collector)) return names[i][work & WORK_FULL ? 3 : work & WORK_MINOR ? 1 : 2];
    return collector;
}

static void write_heap(int64_t time, unsigned id, const char *when, HeapUsage usage) {
    if (!event_begin(FLIGHT_HEAP_SUMMARY, time)) return;
    event_number(id);
    event_text(when);
    event_number((int64_t)usage.committed);
    event_number((int64_t)usage.max);
    event_number((int64_t)usage.used);
    event_end();
}

static bool begin_collector_event(FlightType type, int64_t end, const Event *event) {
    if (!begin_span(type, end - event->duration, event->duration, NULL)) return false;
    event_number(event->id);
    return true;
}

static void write_collection(int64_t end, const Event *event, Cycle cycle) {
    write_heap(end - event->duration, event->id, "Before GC", event->before->total);
    write_heap(end, event->id, "After GC", event->heap->total);
    bool is_young = (event->work & (WORK_MINOR | WORK_FULL)) == WORK_MINOR;
    if (begin_collector_event(is_young ? FLIGHT_YOUNG_COLLECTION : FLIGHT_OLD_COLLECTION, end, event)) event_end();
    if (!begin_collector_event(FLIGHT_COLLECTION, end, event)) return;
    event_text(name_of_collection(event->work));
    event_text(events_cause_name(event->cause));
    event_number(cycle.pauses);
    event_number(cycle.longest_pause);
    event_end();
}

// Cycles are followed even while nothing is recorded, so that one which a recording joins midway is still whole.
static void hear_collector(const Event *event) {
    EventKind kind = event->kind;
    bool starts = kind == EVENT_COLLECTION_START || (kind == EVENT_CONCURRENT_START && event->work & WORK_CYCLE);
    bool ends = kind == EVENT_COLLECTION_END || (kind == EVENT_CONCURRENT_END && event->work & WORK_CYCLE);
    bool is_pause = kind == EVENT_PAUSE_END || kind == EVENT_BRIEF_PAUSE_END;
    if (!starts && !ends && !is_pause) return;
    pthread_mutex_lock(&cycles_lock);
    Cycle alone = {0}, *cycle = find_cycle(!starts, event->id);
    if (!cycle) cycle = &alone;
    if (starts) *cycle = (Cycle){true, .id = event->id};
    if (is_pause) cycle->pauses += event->duration;
    if (is_pause) cycle->longest_pause = MAX(cycle->longest_pause, event->duration);
    if (ends) cycle->is_open = false;
    Cycle seen = *cycle;
    pthread_mutex_unlock(&cycles_lock);

    int64_t now = flight_is_on() ? clock_monotonic() : 0;
    if (now && is_pause && begin_collector_event(FLIGHT_PAUSE, now, event)) {
        event_text(event->name);
        event_end();
    }
    if (now && !seen.is_open) write_collection(now, event, seen);
}

static void forget_classes(UNUSED const VmEvent *event) { chunk_forget_classes(); }

void listeners_start(void) {
    static const VmEventKind waits[] = {VM_MONITOR_CONTENDED, VM_MONITOR_WAIT, VM_THREAD_SLEEPS, VM_THREAD_PARKS};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        vm_listen(waits[i], note_wait);
        vm_listen(waits[i] + 1, write_wait);
    }
    vm_listen(VM_METHOD_COMPILED, write_compilation);
    vm_listen(VM_DEOPTIMIZED, write_deoptimization);
    vm_listen(VM_CLASSES_UNLOADED, forget_classes);
}

static void listen_to_collector(UNUSED const VmEvent *event) { events_listen(hear_collector); }

void listeners_attach(void) { vm_listen(VM_START, listen_to_collector); }
