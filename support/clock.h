// The system's clocks, in nanoseconds.
#pragma once

#include <stdint.h>
#include <time.h>

#define NANOS_PER_SECOND INT64_C(1000000000)
#define NANOS_PER_MILLI INT64_C(1000000)

static inline int64_t clock_read(clockid_t clock) {
    struct timespec now = {0}; // The clock of a thread that has ended cannot be read.
    clock_gettime(clock, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

// Never goes back; its origin has no meaning.
static inline int64_t clock_monotonic(void) { return clock_read(CLOCK_MONOTONIC); }

// Since 1970.
static inline int64_t clock_wall(void) { return clock_read(CLOCK_REALTIME); }
