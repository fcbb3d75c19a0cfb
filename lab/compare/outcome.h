// The figures of a comparison's rows, from their runs.
#pragma once

#include "lab/compare/contender.h"
#include "lab/compare/estimate.h"
#include "lab/stats/summary.h"

typedef enum {
    MEASURE_WALL,
    MEASURE_CPU,
    MEASURE_WAIT, // The longest pause or stall.
    MEASURE_MEMORY,
    MEASURE_MAX_PAUSE,
    MEASURE_OWN_WALL, // These two are without what the log shows to be the collector's.
    MEASURE_OWN_CPU,
    MEASURE_COUNT
} Measure;

typedef struct {
    const Contender *contender;
    char *label;
    double heap; // Its limit, or NAN.

    // The row shows one real run, so that its figures agree with each other, with the charts and with a log. That is
    // the one with the median wall time. If the contender failed it is NULL, and the rest means nothing.
    const Run *run;
    Summary summary;
    double collector_cpu;

    Estimate estimates[MEASURE_COUNT];  // Over all runs.
    double wall_overhead, cpu_overhead; // Lower bounds, as a share of the program's own cost.
    size_t starved_runs;                // Those that lacked CPU.
} Outcome;

typedef VECTOR(Outcome) Outcomes;

// One for each contender that has run.
Outcomes outcomes_of(Comparison *comparison);

// Whether the runs cannot tell two different rows apart by that measure.
static inline bool outcomes_tie(const Outcome *a, const Outcome *b, Measure measure) {
    return a != b && a->run && b->run && estimates_tie(a->estimates[measure], b->estimates[measure]);
}

// "G1, ZGC and 3 more": the rows that tie with one, the nearest first. With a `jvm`, only its rows count. To be freed.
char *outcomes_name_ties(const Outcomes *outcomes, const Outcome *outcome, Measure measure, const Jvm *jvm);
