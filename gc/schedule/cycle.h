// The steps of a cycle that the director runs: brief pauses, and phases beside the program. Each is timed and reported.
#pragma once

#include "gc/schedule/pause.h"

typedef struct Cycle {
    unsigned id;
    const char *prefix; // Of each step's name.
    Pause *pause;       // The pause that is under way, if any. A step that starts within one is just a part of it.
} Cycle;

// `operation` names the safepoint. The pause's time includes all of `work`, whose result is returned.
bool cycle_pause(Cycle *cycle, const char *name, const char *operation, bool (*work)(Cycle *cycle));

void cycle_phase(Cycle *cycle, const char *name, void (*work)(Cycle *cycle));

// A stretch of a cycle that is reported with the heap's figures before and after it.
typedef struct {
    Event event;
    HeapSnapshot before;
    int64_t start;
} Stretch;

// The kind of event that follows `start` reports the end. The name must last until then.
Stretch cycle_begin_stretch(EventKind start, unsigned id, const char *name, GcCause cause);
void cycle_end_stretch(Stretch *stretch);
