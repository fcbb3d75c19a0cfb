// The thread that runs a collector's cycle while the program goes on.
//
// It works in small steps, and a pause waits for it to finish the current one. So a pause and the thread never touch
// the collector's data at the same time, and that data needs no further lock.
#pragma once

#include "gc/events.h"

// Names the function that runs one cycle.
void concurrent_initialize(void (*cycle)(unsigned id));

// ---- For pauses ----

void concurrent_suspend(void);
void concurrent_resume(void);

// Has the thread run a cycle with this number. None may be under way.
void concurrent_start(unsigned id);

// From concurrent_start until the cycle's function has returned.
bool concurrent_is_running(void);

// Makes the cycle's next yield fail. Returns whether there was a cycle to abort. The caller clears up after it.
bool concurrent_abort(void);

// Starts, once, a thread that asks for the next cycle as soon as one has ended.
void concurrent_start_stress(void);

// ---- For the cycle. Each returns false if it has been aborted, and must then touch nothing more. ----

// Calls `step` until it says that there is no more to do, between two events that start with `start`.
bool concurrent_phase(EventKind start, const char *name, bool (*step)(void));

// Stops the world, not before `time` on the monotonic clock, and calls `pause`.
bool concurrent_pause(int64_t time, void (*pause)(unsigned id));

// ---- When to start ----

// A cycle has to end before the memory that it is to free runs out. This learns how much is used up during one.
typedef struct {
    size_t consumed; // By the program since the start.
    size_t consumed_at_start, per_cycle;
} Pacer;

// Any thread may call this, and pacer_is_due.
static inline void pacer_consume(Pacer *pacer, size_t size) {
    __atomic_add_fetch(&pacer->consumed, size, __ATOMIC_RELAXED);
}

static inline void pacer_cycle_started(Pacer *pacer) { pacer->consumed_at_start = pacer->consumed; }

static inline void pacer_cycle_ended(Pacer *pacer) {
    size_t sample = LOAD_RELAXED(&pacer->consumed) - pacer->consumed_at_start;
    STORE_RELAXED(&pacer->per_cycle, MAX(sample, (3 * pacer->per_cycle + sample) / 4));
}

// Whether to start now: because `used` has passed a share of the capacity, or because `free` would not last.
static inline bool pacer_is_due(const Pacer *pacer, size_t used, size_t capacity, uint64_t percent, size_t free) {
    return used >= capacity / 100 * percent || free < 2 * LOAD_RELAXED(&pacer->per_cycle);
}
