// Flight recordings: which methods take the time, what allocates, and where threads wait.
//
// A recording is a stream of small events, most with a stack trace, in the format that the JDK's `jfr` tool reads.
//
//     recordings.c   the commands that start, dump and stop recordings
//     sampler.c      where running threads are, and what they allocate
//     listeners.c    waits, collections and compilations, from the VM's events
//     chunk.c        events to bytes, in a bounded list of chunks
//     metadata.c     the description of each type, which every chunk carries
#pragma once

#include "support/base.h"
#include "vm/types.h"

// Prepares for recordings, and starts those of -XX:StartFlightRecording once the VM is ready.
void flight_attach(void);

// ---- Within the folder. ----

typedef struct {
    const char *name;
    int64_t sample_period, shortest_wait; // In nanoseconds.
    int allocation_samples;               // In a second, at most about so many.
} FlightSettings;

// The most detailed among the running recordings', or NULL if none runs.
extern const FlightSettings *flight_settings;

static inline const FlightSettings *flight_is_on(void) { return LOAD_ACQUIRE(&flight_settings); }

// The first adds listeners that cost something, and so waits for the first recording. The second precedes the VM.
void listeners_start(void);
void listeners_attach(void);

void sampler_start(void);

// One round of samples, by a thread that runs no Java.
void sampler_sample(Thread *thread, const FlightSettings *settings);
