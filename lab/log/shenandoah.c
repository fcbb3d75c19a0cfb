#include "lab/log/shenandoah.h"

// "68 of 214 ms ( 31.8%): <total>"
static void read_pacing(Builder *builder, const char *line, const char *total) {
    const char *at = total;
    while (at > line && !begins(at, " of ")) at--;
    at = number_start(line, at);
    double delay;
    if (scan_number(&at, MILLISECOND, &delay)) builder_reading(builder, READING_PACING, delay);
}

static void read_failure(Builder *builder, const char *line) {
    if (strstr(line, "Failed to allocate TLAB, ") || strstr(line, "Failed to allocate Shared, "))
        builder_reading(builder, READING_ALLOCATION_FAILED, 1);
    if (strstr(line, "Cancelling GC: Allocation Failure")) builder_reading(builder, READING_CYCLE_CANCELLED, 1);
}

// A log that is cut at the front can have a failure before anything names its collector.
void shenandoah_read(Builder *builder, const char *line) {
    bool is_known = builder->log.collector == COLLECTOR_SHENANDOAH;
    if (!is_known && (builder->clue != CLUE_NONE || builder->log.is_legacy)) return;
    if (strstr(line, "Fail")) read_failure(builder, line);
    const char *total = is_known ? strstr(line, "%): <total>") : NULL;
    if (total) read_pacing(builder, line, total);
}
