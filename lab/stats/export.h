// Summaries for other programs to read.
#pragma once

#include "lab/rows.h"
#include "lab/stats/summary.h"

// What is not logged is null.
json_t *export_row(const Summary *summary);

// A row with the same keys that says nothing: its lists are empty, and the rest is null.
json_t *export_blank_row(void);

// An object with the keys of a row's figures, all of them null.
json_t *export_figures(void);

// For each log, a row for all pauses and one for each kind.
void export_csv(FILE *out, const Summary *summaries, size_t count);
