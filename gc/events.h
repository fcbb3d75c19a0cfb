// Collectors do not print. They report what happens as events, and the log is one of the listeners.
#pragma once

#include "gc/gc.h"
#include "gc/heap/ages.h"
#include "gc/heap/space.h"

enum { SNAPSHOT_MAX_SPACES = 4 };

// The heap's figures at one moment. Each collector has its own order of spaces.
typedef struct {
    HeapUsage total;
    size_t space_count;
    struct SpaceSnapshot {
        uintptr_t start;
        HeapUsage usage;
        size_t regions;     // In a heap of regions, how many it has.
        const Space *space; // In any other heap.
    } spaces[SNAPSHOT_MAX_SPACES];
    size_t allocated; // By the program since its start. Only the region heap counts it.
} HeapSnapshot;

// Appends a space, and adds it to the total.
void snapshot_add(HeapSnapshot *snapshot, const Space *space);

typedef enum {
    EVENT_INITIALIZED,   // heap
    EVENT_PAUSE_START,   // id, name, cause, heap
    EVENT_PAUSE_END,     // id, name, cause, heap, before, duration, note
    EVENT_ROOTS,         // id, name of the pause; the roots that the collection starts from are as it will find them
    EVENT_WORKERS,       // id, name of the task, count
    EVENT_STEP_END,      // id, name, duration; a part of a pause that has no line for its start
    EVENT_CYCLE_START,   // id, name; concurrent work
    EVENT_CYCLE_END,     // id, name, duration
    EVENT_MARKING_START, // id, name; a part of that
    EVENT_MARKING_END,   // id, name, duration
    EVENT_CYCLE_ABORTED, // id, name
    EVENT_CYCLE_OUTCOME, // id, heap, before; after a mostly concurrent cycle, whole or aborted
    EVENT_BRIEF_PAUSE_START, // As EVENT_PAUSE_START; a pause of a director's cycle, which moves and frees nothing
    EVENT_BRIEF_PAUSE_END,   // As EVENT_PAUSE_END
    EVENT_COLLECTION_START,  // id, name, cause, heap; all that a director's collector does for one request
    EVENT_COLLECTION_END,    // id, name, cause, heap, before, duration
    EVENT_GENERATION_START,  // The same, for one generation's part in that
    EVENT_GENERATION_END,
    EVENT_CONCURRENT_START, // The same, for one phase
    EVENT_CONCURRENT_END,
    EVENT_STALL,            // stall, duration; on the thread that has waited
    EVENT_FRAGMENTATION,    // id, fragmentation
    EVENT_COUNTED,          // id, counting
    EVENT_PHASE_START,      // id, name
    EVENT_PHASE_END,        // id, name, duration
    EVENT_VERIFY_START,     // id, name
    EVENT_VERIFY_END,       // id, name, duration
    EVENT_AGES,             // id, ages
    EVENT_PROMOTION_FAILED, // id
    EVENT_OCCUPANCY,        // heap; from a collector that has no pauses to report it with
    EVENT_REQUEST_IGNORED,  // cause
    EVENT_EXIT,             // heap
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
} CountingWork;

// The comments above tell which members each kind sets. The pointers are good only during the call.
typedef struct {
    EventKind kind;
    unsigned id; // The number of the collection, from 0.
    const char *name;
    GcCause cause;
    int64_t duration; // In nanoseconds.
    const HeapSnapshot *heap, *before;
    const AgeTable *ages;
    const Fragmentation *fragmentation;
    const CountingWork *counting;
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

// Emits an event that carries only the heap's present figures.
void events_emit_heap(EventKind kind);

// Reports that the calling thread has waited since `start`, on the monotonic clock.
void events_emit_stall(StallKind kind, int64_t start);

// HotSpot's words for the cause.
const char *events_cause_name(GcCause cause);
