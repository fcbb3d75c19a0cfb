// The frame around a collection in a stopped world. It numbers and times the pause and its phases, takes the TLABs
// away, and verifies the heap if asked to. All of that counts in the pause's time.
#pragma once

#include "gc/parts/events.h"

typedef struct {
    unsigned id;
    const char *name, *phase;
    GcCause cause;
    int64_t start, phase_start;
    HeapSnapshot before;
} Pause;

Pause pause_begin(const char *name, GcCause cause);

// Ends the current phase, if there is one, and starts the next.
void pause_phase(Pause *pause, const char *name);

// `verifiable` is false if the collection failed, and leaves the heap for the next one to repair.
void pause_end(Pause *pause, bool verifiable);
