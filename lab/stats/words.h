// A summary's figures as people read them, for the terminal and the page alike.
#pragma once

#include "lab/stats/summary.h"
#include "lab/table.h"
#include "support/figure.h"

#define NOT_LOGGED "not logged"

// In milliseconds without the unit, so that a column is easy to compare: "0.016", "12.3", "1,520".
Figure words_milliseconds(double time);

// With a unit that suits it: "12.3 ms", "5.20 s".
Figure words_time(double time);

Figure words_count(double count);
Figure words_share(double share);
Figure words_allocation_rate(const Summary *summary);

// "0", "12 (340 ms)", or "0, paced 68 ms". To be freed.
char *words_stalls(const Summary *summary);

// Adds a cell with one of a spread's times.
void words_time_cell(Table *table, const Spread *spread, double time);

// The columns from "Pauses" to "Max ms", and a spread's cells in them.
void words_spread_columns(Table *table);
void words_spread_cells(Table *table, const Spread *spread);

// A row for all pauses, and one for each kind.
Table words_kind_table(const Summary *summary);
