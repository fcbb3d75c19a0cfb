// A pause is a piece of collecting for which the world is stopped: no thread of the program runs, so nothing changes
// under the collector's hands. This is the frame around every one. It numbers and times the pause and its phases, takes
// the TLABs away, and verifies the heap if asked to. All of that counts in the pause's time.
#pragma once

#include "gc/events.h"

typedef struct {
    unsigned id;
    Interval whole;
    const char *phase;
    int64_t phase_start;
    bool has_failed; // The plan sets it if it leaves the heap for the next pause to repair, and so unfit to verify.
} Pause;

static inline GcCause pause_cause(const Pause *pause) { return pause->whole.event.cause; }

// The heap's lock is held to collect, and for any allocation that is more than bumping a pointer. In these functions
// `mutator` is NULL for a thread of the collector's own.
void pause_lock_heap(Mutator *mutator);
void pause_unlock_heap(void);

// Holds the driver and the program, for one or more pauses. The caller has the heap's lock. The collector's name and
// `operation` name the safepoint in the log.
void pause_stop_world(Mutator *mutator, const char *operation);
void pause_resume_world(void);

// In a stopped world: the processor time that the program's threads have spent on running pauses, in nanoseconds.
int64_t pause_cpu_time(void);

// The number for a new collection.
unsigned pause_next_id(void);

Pause pause_begin(Work work, const char *name, GcCause cause);

// A pause that is part of a concurrent cycle, and has its number.
Pause pause_begin_in_cycle(unsigned id, Work work, const char *name);

// Not each phase of a cycle leaves the heap fit to verify. So a pause with WORK_BRIEF is verified only before it starts
// a marking, and where it calls this. It does nothing in other pauses, or if the user has not asked for it.
void pause_verify_after(const Pause *pause);

// Reports how many workers share a task.
void pause_workers(const Pause *pause, unsigned count, const char *task);

// Reports the time since the last step, or since the pause began, and returns it.
int64_t pause_step_done(Pause *pause, const char *name);

// Ends the current phase, if there is one, and starts the next.
void pause_phase(Pause *pause, const char *name);

void pause_end(Pause *pause);
