// The figures of one log. As in the log, NAN is what cannot be known.
#pragma once

#include "lab/log/gc_log.h"

// Of a set of pauses. An empty set has a total and a maximum of 0, and no mean or percentiles.
typedef struct {
    const char *kind;
    double count, total, mean, p50, p95, p99, max;
} Spread;

// What a log lacks, and the option that would have logged it, or NULL if there is none.
typedef struct {
    const char *key, *subject, *flag;
} Lack;

typedef struct {
    const GcLog *log;
    Spread all;
    VECTOR(Spread) kinds; // In the order of their first pauses.
    double *sorted;       // The pauses' durations, the shortest first.
    double paused_share;  // Of the log's span, from 0 to 1.
    double longest_stop;  // With its time to safepoint.
    double stall_total, stall_max;
    double allocation_rate; // In bytes a second.
    VECTOR(Lack) lacks;
} Summary;

Summary summary_of(const GcLog *log);
