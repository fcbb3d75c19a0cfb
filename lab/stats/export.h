// Summaries for other programs to read.
#pragma once

#include <stdio.h>

#include "lab/stats/summary.h"

// An array with an object for each log. What is not logged is null.
void export_json(FILE *out, const Summary *summaries, size_t count);

// For each log, a row for all pauses and one for each kind.
void export_csv(FILE *out, const Summary *summaries, size_t count);
