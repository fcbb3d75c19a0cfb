// The page that shows logs side by side.
#pragma once

#include "lab/stats/summary.h"
#include "lab/table.h"

typedef struct {
    const char *label;
    Summary summary;
    size_t row;   // Of the report's table. A row may have no log.
    size_t hue;   // Logs with the same number get the same colour.
    bool is_peer; // It is HotSpot's, beside gari's of the same hue.
} ReportLog;

typedef struct {
    const char *heading, *subject;
    const char *method; // A note under the table.
    Table table;
    VECTOR(ReportLog) logs;
} Report;

void report_write(const char *path, const Report *report);
