// --from and --to: the stretch of a log to look at.
#pragma once

#include "lab/log/gc_log.h"

#define RANGE_HELP                                                                                           \
    "  --from TIME     leave out what came before: an uptime such as 90s, 5m or 2h, a time of day such as\n" \
    "                  09:30:15, or a date such as 2025-03-11T09:30\n"                                       \
    "  --to TIME       leave out what came after\n"

typedef struct {
    enum { BOUND_NONE, BOUND_UPTIME, BOUND_TIME_OF_DAY, BOUND_DATE } form;
    double value;
    double zone; // NAN for that of the log.
    const char *option;
} Bound;

// A zeroed one is the whole log.
typedef struct {
    Bound from, to;
} Range;

// Bad input ends the process with a message.
Bound range_bound(const char *option, const char *text);

// Cuts each log down to the range, which is widened to hold whole pauses. A log that lies outside it is left out with
// a warning. If all do, or a log lacks the clock that the range needs, that ends the process with a message.
void range_apply(Range range, GcLogs *logs);
