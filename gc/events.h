// Collectors do not print. They report what happens as events, and whoever wants to know listens: the log, the
// management beans, the heap recorder. So a collector need know none of them, and all tell the same story.
//
// An event's name is only for people to read. A listener decides by its `kind` and its `work`.
#pragma once

#include "gc/gc.h"

enum { SNAPSHOT_MAX_SPACES = 4 };

// The heap's figures at one moment. Each collector has its own order of spaces.
typedef struct {
    HeapUsage total;
    size_t space_count;
    struct SpaceSnapshot {
        uintptr_t start;
        HeapUsage usage;
        size_t regions;            // In a heap of regions, how many it has.
        const struct Space *space; // In any other heap.
    } spaces[SNAPSHOT_MAX_SPACES];
    size_t allocated; // By the program since its start. Only the region heap counts it.
} HeapSnapshot;

// What a pause, a phase or a collection is for. Several of these may hold at once.
enum {
    WORK_MINOR = 1 << 0,      // It belongs to a collection that leaves out what is old.
    WORK_MAJOR = 1 << 1,      // It belongs to a concurrent collection that does not.
    WORK_FULL = 1 << 2,       // It is a pause that collects the whole heap in one go.
    WORK_OLD = 1 << 3,        // It is the old generation's share of a major collection.
    WORK_CYCLE = 1 << 4,      // It is a whole concurrent cycle, whose phases are reported too.
    WORK_MARK_START = 1 << 5, // It is the pause that starts a concurrent marking,
    WORK_MARK_END = 1 << 6,   // or the one that ends it.
    WORK_RECLAIM = 1 << 7,    // It is a phase that frees whole regions.
    WORK_BRIEF = 1 << 8,      // It is a pause that only changes phase, and so moves and frees nothing.
};

typedef unsigned Work;

// Each kind that ends in START is followed by its END.
typedef enum {
    EVENT_INITIALIZED, // heap

    // Intervals. Both events have id, work, name, cause and heap. The END also has before, duration and note.
    EVENT_PAUSE_START,
    EVENT_PAUSE_END,
    EVENT_BRIEF_PAUSE_START, // A pause with WORK_BRIEF
    EVENT_BRIEF_PAUSE_END,
    EVENT_CONCURRENT_START, // Work beside the program
    EVENT_CONCURRENT_END,
    EVENT_COLLECTION_START, // All that a collector does for one request, if it does that on the driver's thread
    EVENT_COLLECTION_END,
    EVENT_GENERATION_START, // One generation's part in that
    EVENT_GENERATION_END,
    EVENT_VERIFY_START,
    EVENT_VERIFY_END,

    // Within a pause. Each has its id.
    EVENT_ROOTS,       // name of the pause; the roots that the collection starts from are as it will find them
    EVENT_WORKERS,     // name of the task, count
    EVENT_PHASE_START, // name
    EVENT_PHASE_END,   // name, duration
    EVENT_STEP_END,    // name, duration; a phase that has no event for its start
    EVENT_WORK_SHARED, // shared
    EVENT_PROMOTION_FAILED,
    EVENT_CYCLE_ABORTED, // name
    EVENT_COUNTED,       // counting

    EVENT_AGES,            // id, ages
    EVENT_FRAGMENTATION,   // id, fragmentation
    EVENT_CYCLE_OUTCOME,   // id, heap, before; after a cycle of the old generation, whole or aborted
    EVENT_HANDSHAKES,      // id, handshakes; after a cycle that has no pauses
    EVENT_STALL,           // stall, duration; on the thread that has waited
    EVENT_OCCUPANCY,       // heap; from a collector that has no pauses to report it with
    EVENT_REQUEST_IGNORED, // cause
    EVENT_CPU_TIME,        // duration; just before the exit
    EVENT_EXIT,            // heap
} EventKind;

// What a thread has waited for, outside any pause.
typedef enum {
    STALL_FOR_MEMORY,
    STALL_FOR_RELOCATION, // In a load barrier, for an object that is moving.
    STALL_FOR_REFERENCE,  // In a weak load, for the collector to find out whether a finalizer revives the referent.
} StallKind;

// The free memory of a space that does not compact.
typedef struct {
    size_t holes, in_holes; // How many there are, and their bytes.
    size_t above_top, largest;
} Fragmentation;

// What a pause of reference counting has done.
typedef struct {
    size_t new_objects, changed_slots, freed_objects;
    size_t copied, kept_in_place,
        defragmented; // In bytes: new objects that have survived, and old ones that were moved.
} CountingWork;

// How a pause was shared among workers, in the units of gc/schedule/workers.h.
typedef struct {
    unsigned workers;
    size_t serial, parallel; // Outside the workers' tasks, and within them.
    size_t longest;          // The sum over the tasks of what the busiest worker did.
} SharedWork;

// What the rounds of handshakes of one cycle have cost. The times are in nanoseconds.
typedef struct {
    unsigned rounds;
    int64_t longest_answer;          // By any one thread.
    int64_t longest_round;           // For the collector, which waits for all.
    size_t pages_chosen, pages_kept; // For relocation; and of those, the ones that were in use too early to move.
} HandshakeCost;

// The comments above tell which members each kind sets. The pointers are good only during the call.
typedef struct {
    EventKind kind;
    unsigned id; // The number of the collection, from 0.
    Work work;
    const char *name;
    GcCause cause;
    int64_t duration; // In nanoseconds.
    const HeapSnapshot *heap, *before;
    const struct AgeTable *ages;
    const Fragmentation *fragmentation;
    const CountingWork *counting;
    const SharedWork *shared;
    const HandshakeCost *handshakes;
    const char *note; // What went wrong in a pause, or NULL.
    unsigned count;
    StallKind stall;
} Event;

// Runs on the collecting thread, often in a pause, so it must not use the heap. The events of concurrent work come from
// another thread, and may overlap those of a pause.
typedef void EventListener(const Event *event);

// Listeners are called in the order in which they were added. Add them before a second thread uses the heap.
void events_listen(EventListener *listener);

void events_emit(const Event *event);

// Something that takes time, and is reported with the heap's figures before and after it.
typedef struct {
    Event event;
    int64_t start; // On the monotonic clock.
    HeapSnapshot before;
} Interval;

// `kind` is one that ends in START. The name must last until the end.
Interval interval_begin(EventKind kind, unsigned id, Work work, const char *name, GcCause cause);
void interval_end(const Interval *interval);

// Emits an event that carries only the heap's present figures.
void events_emit_heap(EventKind kind);

// Reports that the calling thread has waited since `start`, on the monotonic clock.
void events_emit_stall(StallKind kind, int64_t start);

// HotSpot's words for the cause.
const char *events_cause_name(GcCause cause);
