// One row of a comparison: a JVM, a collector and some flags, and how the program ran with them.
#pragma once

#include "lab/compare/trial.h"
#include "lab/report/report.h"

typedef struct {
    Trial trial;
    char *log_path;
    GcLog log;
} Run;

typedef struct {
    bool is_hotspot;
    CollectorId collector; // If it is unknown, the flags or the JVM choose.
    const char *flags;     // As they were typed, or "".
    size_t hue;
    VECTOR(Run) runs;
    char *failure; // Of its last run, after which it is not run again.
} Contender;

typedef struct {
    VECTOR(Contender) contenders;
    char *const *arguments; // For every JVM. NULL ends them.
    uint64_t rounds, time_limit;
    char *folder; // For the logs and the output.
} Comparison;

// "HotSpot G1 NewRatio=1". To be freed.
char *contender_label(const Contender *contender);

void contender_run(Contender *contender, const Comparison *comparison);

// Reads the logs of its runs. A JVM's peak memory would include ours at its launch, so this waits until all have run.
void contender_read_logs(Contender *contender);
