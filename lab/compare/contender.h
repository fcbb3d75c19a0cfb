// One row of a comparison: a JVM, a collector, some flags and perhaps a heap size, and how the program ran with them.
#pragma once

#include "lab/compare/jvm.h"
#include "lab/compare/trial.h"

typedef struct {
    Trial trial;
    char *log_path;
    GcLog log;
} Run;

typedef struct {
    size_t number; // From 1. It keeps the names of files apart.
    const Jvm *jvm;
    CollectorId collector; // If it is unknown, the flags or the JVM choose.
    const char *flags;     // As they were typed, or "".
    uint64_t heap;         // The -Xmx that gari-lab sets, or 0.
    bool is_probe;         // Its runs serve the search for the least heap.
    size_t hue;
    bool is_peer; // It shares its hue with the same row of the first JVM.
    VECTOR(Run) runs;
    char *failure; // Of its last run, after which it is not run again.
} Contender;

typedef VECTOR(Contender) Contenders;

typedef struct {
    VECTOR(Jvm) jvms;
    Contenders contenders;
    char *const *arguments; // For every JVM. NULL ends them.
    uint64_t rounds, time_limit;
    char *folder; // For the logs and the output.

    // For the estimate of the time left.
    size_t runs_done, runs_left;
    double time_spent;
} Comparison;

// The one that was asked for, or else that of its log.
CollectorId contender_collector(const Contender *contender);

// "HotSpot G1 NewRatio=1", and the same with " at 96 MB" if the heap is set. To be freed.
char *contender_name(const Contender *contender);
char *contender_label(const Contender *contender);

// The -Xmx among its options, or else NAN.
double contender_heap_option(const Contender *contender, const Comparison *comparison);

// Runs it once, and says so on stderr. A run that is interrupted leaves no trace in the contender.
void contender_run(Contender *contender, Comparison *comparison);

// Reads the logs of its runs. A JVM's peak memory would include ours at its launch, so this waits until all have run.
void contender_read_logs(Contender *contender);
