#include "vm/tools/recorder/recorder.h"

#include "gc/collector.h"
#include "gc/heap/ages.h"
#include "gc/host.h"
#include "support/log.h"
#include "vm/events.h"
#include "vm/objects/handle.h"
#include "vm/options/command_line.h"
#include "vm/threads/safepoint.h"
#include "vm/tools/recorder/heap_map.h"
#include "vm/tools/recorder/program_objects.h"
#include "vm/tools/recorder/recording_file.h"

enum { NANOS_PER_MICRO = 1000 };

// Is never held across a safepoint.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// The events that are recorded, under the format's names.
static const char *const event_names[EVENT_EXIT + 1] = {
    [EVENT_INITIALIZED] = "start",
    [EVENT_PAUSE_START] = "pause",
    [EVENT_PAUSE_END] = "pause-end",
    [EVENT_BRIEF_PAUSE_START] = "brief-pause",
    [EVENT_PHASE_START] = "phase",
    [EVENT_CONCURRENT_START] = "concurrent",
    [EVENT_CONCURRENT_END] = "concurrent-end",
    [EVENT_COLLECTION_START] = "collection",
    [EVENT_COLLECTION_END] = "collection-end",
    [EVENT_CYCLE_ABORTED] = "aborted",
    [EVENT_PROMOTION_FAILED] = "promotion-failed",
    [EVENT_STALL] = "stall",
    [EVENT_OCCUPANCY] = "sample",
    [EVENT_REQUEST_IGNORED] = "ignored",
    [EVENT_EXIT] = "exit",
};

// Whether the world is stopped, no object is half moved, and a trace may be about to start.
static bool allows_census(const Event *event) {
    switch (event->kind) {
    case EVENT_PAUSE_START: return !gc_barriers.forwarding.active;
    case EVENT_BRIEF_PAUSE_START: return event->work & WORK_MARK_START;
    case EVENT_REQUEST_IGNORED: return true;
    case EVENT_EXIT: return !gc_cycle_is_running();
    default: return false;
    }
}

// A concurrent cycle may leave memory unswept from one pause to the next.
static bool allows_walk(const Event *event) {
    bool is_stopped = event->kind == EVENT_PAUSE_START || event->kind == EVENT_PAUSE_END || event->kind == EVENT_EXIT;
    return is_stopped && !gc_cycle_is_running();
}

// A stall is reported by a thread of the program, in the middle of whatever the collector is doing.
static void record(const Event *event) {
    bool follows_objects = watch_is_on && event->kind != EVENT_STALL;
    if (follows_objects) program_objects_record_changes(event->kind == EVENT_PAUSE_END);
    if (follows_objects && allows_census(event)) program_objects_record_census();
    heap_map_record(allows_walk(event));
    HeapUsage usage = gc_usage();
    recording_add("event", "snnssnnns", event_names[event->kind], (uint64_t)(log_uptime() / NANOS_PER_MICRO),
                  (uint64_t)event->id, event->kind == EVENT_STALL ? host_thread_name() : event->name,
                  event->cause == GC_CAUSE_NONE ? NULL : events_cause_name(event->cause),
                  (uint64_t)(event->duration / NANOS_PER_MICRO), usage.used, usage.committed, event->note);
    recording_flush();
    if (event->kind == EVENT_EXIT && recording_is_open()) recording_close();
    if (!recording_is_open()) watch_is_on = false;
}

// A collector that ignores a request has not stopped the world for it.
static void listen(const Event *event) {
    if (event->kind == EVENT_STALL && event->stall != STALL_FOR_MEMORY) return; // From inside a barrier.
    bool stops_world = event->kind == EVENT_REQUEST_IGNORED && watch_is_on;
    if (stops_world) safepoint_stop_world(current_thread, "RecordHeap");
    pthread_mutex_lock(&lock);
    if (recording_is_open() && event->kind == EVENT_AGES)
        recording_add("threshold", "n", (uint64_t)event->ages->threshold);
    if (recording_is_open() && event->kind < COUNT_OF(event_names) && event_names[event->kind]) record(event);
    pthread_mutex_unlock(&lock);
    if (stops_world) safepoint_resume_world();
}

static void note_allocation(const VmEvent *event) {
    if (!watch_is_on || !program_objects_are_made_by(event->thread)) return;
    pthread_mutex_lock(&lock);
    program_objects_note_new(event->thread, handle_get(event->object));
    pthread_mutex_unlock(&lock);
}

void recorder_start(void) {
    recording_open(&HEAP_RECORDING, options.record_heap, options.record_heap_limit, "-XX:RecordHeapLimit");
    recording_add("run", "ssnn", gc_collector->name, launch.target, gc_options.max_heap_size, layout_region_size());
    recording_add("threshold", "n", gc_options.max_tenuring_threshold);
    watch_is_on = true;
    vm_listen(VM_ALLOCATION, note_allocation);
    events_listen(listen);
    listen(&(Event){.kind = EVENT_INITIALIZED});
}

void recorder_note_program_found(void) {
    pthread_mutex_lock(&lock);
    if (recording_is_open()) {
        recording_begin();
        recording_flush();
    }
    if (!recording_is_open()) watch_is_on = false;
    pthread_mutex_unlock(&lock);
}
