// A log shipper promises to deliver each line at least once, and exports can overlap. So a line, or a stretch of lines,
// may come twice. It is known by its time and a hash of its text.
#pragma once

#include "lab/log/heading.h"

typedef struct {
    double place; // The latest that the run had reached with this line. So lines are sorted by it.
    uint64_t hash;
} SeenLine;

// A zeroed one is empty; release it with free(seen.items).
typedef struct {
    VECTOR(SeenLine) seen;
    bool has_times;      // If not, GC numbers serve as places.
    bool has_repeats;    // A record with sizes, which no JVM prints twice, has come twice.
    bool marks_on;       // ZGC has gone on marking since it last tried to end that.
    double place;        // Of the latest line that had one. The later lines of a legacy record share it.
    size_t newest;       // The first line in `seen` that has the place of the last.
    size_t after_repeat; // If the previous line was a repeat, the index behind its original. Otherwise 0.
} Repeats;

// Returns whether the line has come before, and else remembers it.
bool repeats_check(Repeats *repeats, const Heading *heading);
