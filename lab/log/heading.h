// What stands at the front of a line in either format, and places it in its run: the time and the GC number.
#pragma once

#include "lab/log/decorators.h"

typedef struct {
    Stamp stamp;           // Its time is NAN if the line has none that is surely the JVM's.
    double id;             // The 12 of "GC(12) ", or NAN.
    const char *text;      // What follows the two, or else the whole line.
    Decorators decorators; // Of a unified line.
} Heading;

// `is_legacy` says that the log has had only records of JDK 6 to 8, which saves the search for decorators.
Heading heading_of(const char *line, bool is_legacy);

// Where the line lies in its run: its time, or else its GC number, or NAN.
static inline double heading_place(const Heading *heading) {
    return isnan(heading->stamp.time) ? heading->id : heading->stamp.time;
}

// Up to JDK 8, a record may have "DATE: ", "UPTIME: " and "#NUMBER: " before it, in that order.
Stamp heading_stamp_before(const char *line, const char *record);

// The collector of a unified log's first message, "Using G1", or COLLECTOR_UNKNOWN if the text is another.
CollectorId heading_collector(const char *text);

// The kind of "Allocation Stall (main) 1.234ms" and the like, or STALL_NONE if the text is another.
StallKind heading_stall(const char *text);
