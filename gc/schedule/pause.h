// The frame around a collection in a stopped world. It numbers and times the pause and its phases, takes the TLABs
// away, and verifies the heap if asked to. All of that counts in the pause's time.
#pragma once

#include "gc/events.h"

typedef struct {
    unsigned id;
    const char *name, *phase, *note;
    GcCause cause;
    bool is_brief;
    int64_t start, phase_start;
    HeapSnapshot before;
} Pause;

// The heap's lock is held to collect, and for any allocation that is more than bumping a pointer. In these functions
// `mutator` is NULL for a thread of the collector's own.
void pause_lock_heap(Mutator *mutator);
void pause_unlock_heap(void);

// Holds the concurrent thread and the program, for one or more pauses. The caller has the heap's lock, or is the
// director. The collector's name and `operation` name the safepoint in the log.
void pause_stop_world(Mutator *mutator, const char *operation);
void pause_resume_world(void);

// The number for a new collection.
unsigned pause_next_id(void);

Pause pause_begin(const char *name, GcCause cause);

// A pause that is part of a concurrent cycle, and has its number.
Pause pause_begin_in_cycle(unsigned id, const char *name);

// A pause of a director's cycle. The heap is verified only in those that ask for it, and if the user has too.
Pause pause_begin_brief(unsigned id, const char *name);
void pause_verify_before(const Pause *pause);
void pause_verify_after(const Pause *pause);

// For the pause of a cycle in which a marking starts, before it changes anything. pause_begin does it by itself.
void pause_announce_roots(const Pause *pause);

// Reports how many workers share a task.
void pause_workers(const Pause *pause, unsigned count, const char *task);

// Reports the time since the last step, or since the pause began, and returns it.
int64_t pause_step_done(Pause *pause, const char *name);

// Ends the current phase, if there is one, and starts the next.
void pause_phase(Pause *pause, const char *name);

// `verifiable` is false if the collection failed, and leaves the heap for the next one to repair.
void pause_end(Pause *pause, bool verifiable);
