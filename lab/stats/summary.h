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

enum { WORST_STOPS = 10 };

// An interval in which no thread ran. The log may have its safepoint, its pause, or both.
typedef struct {
    double start, duration;
    const Stop *stop;
    const Pause *pause;
} Standstill;

typedef struct {
    const GcLog *log;
    Spread all;
    VECTOR(Spread) kinds;  // In the order of their first pauses.
    VECTOR(Spread) causes; // Of the pauses that have one, with the largest total first.
    double *sorted;        // The pauses' durations, the shortest first.
    double paused_share;   // Of the log's span, from 0 to 1.
    double longest_stop;   // With its time to safepoint.
    double stall_total, stall_max;
    double allocation_rate, promotion_rate; // In bytes a second.
    double pacing;
    Standstill worst[WORST_STOPS]; // The longest first.
    size_t worst_count;
    VECTOR(Lack) lacks;
} Summary;

Summary summary_of(const GcLog *log);

// The option that makes that kind of JVM log the most.
static inline const char *summary_details_flag(const GcLog *log) {
    return log->is_openj9 ? "-Xverbosegclog" : log->is_legacy ? "-XX:+PrintGCDetails" : "-Xlog:gc*";
}
