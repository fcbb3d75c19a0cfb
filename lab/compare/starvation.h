// How long a process's threads were ready to run, but had no processor. Linux counts that for each thread, and forgets
// it when the thread ends, so it is sampled while the process runs.
#pragma once

#include <sys/types.h>

#include "support/map.h"

// A zeroed one is ready.
typedef struct {
    Map waits; // From a thread's id to its wait at the latest sample.
    double total;
} Starvation;

void starvation_sample(Starvation *starvation, pid_t process);

// The sum over all threads in nanoseconds, or NAN if the kernel does not count it.
double starvation_finish(Starvation *starvation);
