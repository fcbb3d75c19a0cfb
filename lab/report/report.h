// The page that shows logs side by side.
#pragma once

#include "lab/stats/findings.h"
#include "lab/table.h"

typedef struct {
    const char *label;
    Summary summary;
    size_t row;    // Of the report's table. A row may have no log.
    size_t hue;    // Logs with the same number get the same colour.
    bool is_peer;  // It is the second JVM's, beside the first's of the same hue.
    json_t *point; // In a sweep of heap sizes, its place on the curves, as report.js describes. Otherwise NULL.
} ReportLog;

typedef struct {
    const char *heading, *subject;
    Table table;
    Table costs;        // In a comparison, another with a row for each log.
    const char *method; // A note under that.
    Findings verdict;
    VECTOR(ReportLog) logs;
} Report;

void report_write(const char *path, const Report *report);
