// One run of a JVM, watched from outside.
#pragma once

#include "support/base.h"

// Times are in nanoseconds.
typedef struct {
    double wall_time;
    double cpu_time;    // User and system, of all threads.
    double starved;     // What its threads waited for a processor, in all, or NAN.
    double peak_memory; // The most bytes of the process that were in RAM.
    char *last_line;    // Of its standard output, fit to be shown.
    char *failure;      // Why it failed, or NULL.
} Trial;

// Runs the command with no input, and keeps its output in the two files. It is killed after `time_limit` seconds,
// unless that is 0.
Trial trial_run(char *const *command, const char *output, const char *errors, uint64_t time_limit);

// From the first trial on, a signal that would end gari-lab ends only the JVM, so that the results so far can be saved.
// After that no trial means anything.
bool trials_interrupted(void);

// Call this when the results are saved. If such a signal came, it now ends the process.
void trials_finish(void);
