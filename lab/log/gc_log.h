// What a GC log says, whatever its format. Times are in nanoseconds and sizes in bytes. They are doubles, which hold
// such whole numbers exactly, and NAN stands for what the log does not hold.
#pragma once

#include <math.h>

#include "lab/log/collectors.h"

#define MILLISECOND 1e6
#define SECOND 1e9

// The order of two such numbers, for qsort.
static inline int compare_numbers(double a, double b) { return (a > b) - (a < b); }

// One interval in which the world was stopped.
typedef struct {
    double start; // Since the log's start.
    double duration;
    uint8_t kind;  // An index into the log's `kinds`.
    uint8_t cause; // An index into its `causes`.
    bool is_full;  // It is a full collection, or one ran inside it.
} Pause;

typedef enum {
    SCOPE_OTHER,
    SCOPE_YOUNG, // A pause that collected the young generation and nothing else.
    SCOPE_OLD,   // The old generation has just been collected, so what is left is close to the live set.
} Scope;

// The heap in use around a pause, or around a concurrent phase.
typedef struct {
    double time; // At its end.
    double before, after;
    double allocated; // Since the previous sample.
    Scope scope;
} HeapSample;

typedef enum {
    STALL_NONE,
    STALL_ALLOCATION, // It waited for free memory.
    STALL_RELOCATION, // Its load barrier waited for the collector to move an object.
    STALL_REFERENCE,  // It read a weak reference whose fate the collector had yet to decide.
} StallKind;

// A thread waited for the collector while the others ran.
typedef struct {
    double start, duration;
    StallKind kind;
} Stall;

// A safepoint: from the request that all threads stop until they run again. A pause is the collector's part of one.
typedef struct {
    double end, duration;
    double reaching;    // The time to safepoint: how long the last thread took to stop.
    char operation[48]; // What it was for, or "".
} Stop;

typedef enum {
    TROUBLE_PROMOTION_FAILED,
    TROUBLE_EVACUATION_FAILED,
    TROUBLE_CONCURRENT_MODE_FAILED,
    TROUBLE_COUNT
} Trouble;

typedef VECTOR(char *) Names;

typedef struct {
    char *name;  // Fit to be shown.
    Names files; // More than one if the log was rotated; the oldest first.
    CollectorId collector;
    bool is_legacy;
    bool logs_details; // It has the header that -Xlog:gc* prints.
    bool is_mixed;     // It has lines of JVMs that ran at the same time, so it has no one time line or heap.
    double span;       // From the log's start to its last record.
    double origin;     // The JVM's uptime at the log's start: 0 unless the log begins later, as a rotated one does.

    bool logs_pauses; // If not, there may have been pauses that `pauses` lacks.
    VECTOR(Pause) pauses;
    Names kinds, causes;

    size_t stop_count; // 0 if safepoints are not logged, and then the next three mean nothing.
    double stop_total;
    Stop longest_stop, slowest_stop; // The slowest has the longest time to safepoint.

    VECTOR(HeapSample) heap;
    double allocating_since; // The time from which the samples account for allocation.
    bool misses_allocation;  // Memory was also freed between the samples, so their sum is too low.

    VECTOR(Stall) stalls; // Those whose length is known.
    double stall_count;
    double pacing; // The time for which Shenandoah slowed allocating threads down.

    size_t troubles[TROUBLE_COUNT];
    size_t humongous_regions; // The most at one time.

    size_t unread_lines; // They look like records, but were not understood.
    Names warnings;
} GcLog;

typedef VECTOR(GcLog) GcLogs;

// Reads the files, or standard input for "-" or no file at all. An archive stands for the logs in it, and the parts
// of a rotated log become one log. A file that is no GC log ends the process with a message. Logs live until the
// process ends.
GcLogs gc_logs_read(char *const *paths, size_t count);

// Reads one file. Returns NULL, or why it is no GC log.
const char *gc_log_read(const char *path, GcLog *log);

// Prints the log's warnings on stderr.
void gc_log_warn(const GcLog *log);
