// Gathers a GcLog from what the parsers find. What does not depend on the format is decided here: the time line,
// the collector, and the sum of allocation.
#pragma once

#include "lab/log/gc_log.h"
#include "lab/log/scan.h"

// How surely a line names the collector. The surest clue wins.
typedef enum {
    CLUE_NONE,
    CLUE_LIKELY,  // Another collector can print the same, as CMS can print "DefNew".
    CLUE_CERTAIN, // Only one collector prints it.
    CLUE_HEADER,
} Clue;

typedef struct {
    double time; // As printed, or NAN.
    bool is_uptime;
    Date date; // A line can have both clocks.
} Stamp;

// The stretch of a run that a file covers, in the log's own time stamps and GC numbers. NAN where it has none.
typedef struct {
    double first_stamp, last_stamp;
    double first_id, highest_id;
    bool has_header, has_records;
} Extent;

typedef struct {
    GcLog log;
    Extent extent;
    Clue clue;
    bool has_two_collectors; // Headers name different ones.
    const char *file;        // With `line`, the place that is being read.
    size_t line;
    char *first_unread, *first_step_back; // Such places.

    bool is_unified;      // A line had decorators or a GC number.
    const char *other_vm; // The VM whose kind of log it seems to be, if gari-lab cannot read that.

    // One JVM's pauses follow each other, and those of one kind have rising GC numbers. A pause that breaks this order
    // starts another run, or a part that is out of place. If many do, they are of JVMs that ran side by side.
    double ids[UINT8_MAX + 1]; // One more than the latest GC number, for each kind.
    double cycle_ids[2];       // Of the latest minor and major cycle of ZGC.
    double last_start, last_end;
    bool has_new_run, has_stepped_back; // Since the latest pause.
    size_t breaks;

    bool has_uptime;
    double shift; // What turns a stamp into a time since the first one.
    double now;   // The latest such time.

    HeapChange young;       // The young generation in the pause that is being read, or NANs.
    double young_after;     // Its use after the previous one.
    double allocated_aside; // What ZGC says was allocated during the cycle that is being read.
    bool logs_allocation;   // One of those two has been seen.

    bool shows_collection; // A legacy log tells of one in other lines than those of its pause.
    bool logs_cycles;      // It has ZGC's lines with the tag gc alone, so it would have the stalls.

    Phase phases[PAUSE_PHASES]; // Of the pause that is being read.
    double promoted;            // By that pause, or NAN.
} Builder;

// One pause, as a parser found it.
typedef struct {
    Span kind, cause;
    double start, duration;
    bool is_full;
    double id; // Its GC number, or NAN.
} PauseRecord;

Builder builder_start(void);
GcLog builder_finish(Builder *builder);

// Whether all records so far were in the format of JDK 6 to 8.
static inline bool builder_is_legacy(const Builder *builder) {
    return builder->log.is_legacy && isnan(builder->extent.first_id);
}

// Each of these tells of the line that is being read.
void builder_clue(Builder *builder, CollectorId collector, Clue clue);
void builder_header(Builder *builder, CollectorId collector);
void builder_stamp(Builder *builder, Stamp stamp);
void builder_id(Builder *builder, double id);
void builder_cycle(Builder *builder, double id, bool is_major); // Its end.
void builder_pause(Builder *builder, PauseRecord record);
void builder_stop(Builder *builder, Span operation, double duration, double reaching); // Its end.
void builder_reading(Builder *builder, ReadingKind kind, double value);
void builder_heap(Builder *builder, double time, HeapChange change, Scope scope);

// Adds a step to `phases`, which are the builder's own or those of a pause that has ended.
void builder_phase(Builder *builder, Phase *phases, Span name, double duration);

// The latest pause, of which there is one.
static inline Pause *builder_last_pause(Builder *builder) {
    assert(builder->log.pauses.count > 0);
    return &builder->log.pauses.items[builder->log.pauses.count - 1];
}

// Counts a record that starts on that line and was not understood.
void builder_unread(Builder *builder, size_t line);
