// A concurrent cycle is a list of steps, which a plan writes down in order: phases that run beside the program, and
// pauses. The functions here time each step and report it. They run on the driver's thread.
//
// Once a cycle has been aborted, they skip its remaining steps. And within one of its pauses they just call the step,
// so a plan can finish a cycle with the world stopped by running the same list.
#pragma once

#include "gc/schedule/driver.h"
#include "gc/schedule/pause.h"

struct Cycle {
    Driver *driver;
    unsigned id;
    Request request;
    Work work;          // Is added to each step's.
    const char *prefix; // Of each step's name.
    Pause *pause;       // The pause that is under way, if any.
};

typedef void CycleStep(Cycle *cycle);

// If other threads may start pauses, a long step must call cycle_yield often.
void cycle_phase(Cycle *cycle, const char *name, CycleStep *step);

// `operation` names the safepoint in the log. Collectors that have no names of their own for them use this one.
#define CYCLE_OPERATION "ConcurrentCyclePause"
void cycle_pause(Cycle *cycle, Work work, const char *name, const char *operation, CycleStep *step);

// For a step that begins and ends its pauses by itself.
void cycle_stop_world(Cycle *cycle, const char *operation, CycleStep *step);

static inline bool cycle_is_aborted(const Cycle *cycle) { return cycle->driver->aborted; }

// Lets a waiting pause run. Returns false if the cycle has been aborted, and must touch nothing more.
bool cycle_yield(Cycle *cycle);

// Is set while a pause waits for a yield. Workers watch it, since only the driver can yield.
static inline const bool *cycle_yield_flag(const Cycle *cycle) { return &cycle->driver->suspended; }

// Yields until this time on the monotonic clock.
void cycle_sleep_until(Cycle *cycle, int64_t time);
