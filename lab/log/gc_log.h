// What a GC log says, whatever its format. Times are in nanoseconds and sizes in bytes. They are doubles, which hold
// such whole numbers exactly, and NAN stands for what the log does not hold.
#pragma once

#include <math.h>

#include "lab/log/collectors.h"

#define MILLISECOND 1e6
#define SECOND 1e9

// The order of two such numbers, for qsort.
static inline int compare_numbers(double a, double b) { return (a > b) - (a < b); }

// A step of a pause. There can be millions of pauses, so their lesser figures are floats.
typedef struct {
    float duration; // 0 in a place that is not in use.
    uint8_t name;   // An index into the log's `phases`.
} Phase;

enum { PAUSE_PHASES = 4 };

// One interval in which the world was stopped.
typedef struct {
    double start; // Since the log's start.
    double duration;
    uint8_t kind;               // An index into the log's `kinds`.
    uint8_t cause;              // An index into its `causes`.
    bool is_full;               // It is a full collection, or one ran inside it.
    bool has_stop;              // The safepoint around it is one of the log's `stops`.
    float cpu, real;            // The CPU time of all threads, and the time over which the JVM measured it.
    Phase phases[PAUSE_PHASES]; // Its longest, and the longest first.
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
    double promoted;  // What this collection moved into the old generation.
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

#define NO_PAUSE SIZE_MAX

// A safepoint: from the request that all threads stop until they run again. A pause is the collector's part of one.
typedef struct {
    double start, duration;
    double reaching;   // The time to safepoint: how long the last thread took to stop.
    size_t pause;      // The index of the longest pause in it, or NO_PAUSE.
    uint8_t operation; // An index into the log's `operations`.
} Stop;

typedef enum {
    READING_PROMOTION_FAILED,
    READING_EVACUATION_FAILED,
    READING_CONCURRENT_MODE_FAILED,
    READING_ALLOCATION_FAILED, // Shenandoah logs this or the next, or both, for a stall.
    READING_CYCLE_CANCELLED,
    READING_PACING,    // The time for which Shenandoah slowed allocating threads down.
    READING_HANDSHAKE, // The longest time that a thread spent in one, during a cycle of the pauseless collector.
    READING_HUMONGOUS_REGIONS,
    READING_METASPACE, // Its use after a collection.
    READING_KINDS
} ReadingKind;

// Any other thing that the log tells of one moment. A failure has the value 1.
typedef struct {
    double time, value;
    ReadingKind kind;
} Reading;

// Of the readings of one kind. Without any, all but the count are NAN.
typedef struct {
    double count, total, most, last;
} Readings;

// What the JVM's clocks showed at one time of the log. They move on evenly until the next such moment, which comes
// where another run starts or the wall clock jumps.
typedef struct {
    double time;
    double uptime;
    double date; // Since 1970.
    double zone; // What local time is ahead of UTC. If the log does not say, `date` is in local time.
} Moment;

typedef VECTOR(char *) Names;

typedef struct {
    char *name;  // Fit to be shown.
    Names files; // More than one if the log was rotated; the oldest first.
    CollectorId collector;
    bool is_legacy; // It has the format of JDK 6 to 8.
    bool is_openj9;
    bool logs_details; // It has the header that -Xlog:gc* prints.
    bool is_mixed;     // It has lines of JVMs that ran at the same time, so it has no one time line or heap.
    double span;       // From the log's start to its last record.
    double origin;     // The JVM's uptime at the log's start: 0 unless the log begins later, as a rotated one does.
    VECTOR(Moment) clocks;
    double heap_limit;    // -Xmx, as the JVM rounded it.
    double collector_cpu; // Of the whole run, with concurrent work. gari logs it at exit.

    bool logs_pauses; // If not, there may have been pauses that `pauses` lacks.
    VECTOR(Pause) pauses;
    Names kinds, causes, phases;

    VECTOR(Stop) stops; // None if safepoints are not logged.
    Names operations;

    VECTOR(HeapSample) heap;
    double allocating_since; // The time from which the samples account for allocation.
    bool misses_allocation;  // Memory was also freed between the samples, so their sum is too low.

    VECTOR(Stall) stalls; // Those whose length is known.
    double stall_count;

    VECTOR(Reading) readings;
    Readings totals[READING_KINDS];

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

// Works `totals` and `stall_count` out from the lists.
void gc_log_add_up(GcLog *log);

// For a log that does not start with its JVM: nothing tells since when the first sample's bytes were allocated.
void gc_log_start_late(GcLog *log);

// The clocks at a time since the log's start.
Moment gc_log_moment(const GcLog *log, double time);

// Prints the log's warnings on stderr.
void gc_log_warn(const GcLog *log);
