// One run of a JVM, watched from outside.
#pragma once

#include "support/base.h"

typedef struct {
    double wall_time;   // In nanoseconds.
    double peak_memory; // The most bytes of the process that were in RAM.
    char *last_line;    // Of its standard output, fit to be shown.
    char *failure;      // Why it failed, or NULL.
} Trial;

// Runs the command with no input, and keeps its output in STEM.out and STEM.err. It is killed after `time_limit`
// seconds, unless that is 0.
Trial trial_run(char *const *command, const char *stem, uint64_t time_limit);
