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

// A date in the log's own zone, as "2025-03-11T09:00:06.597+01:00" or with another character for the T. Or "".
Figure words_date(Moment moment, char separator);

// A time since the log's start, by the log's best clock: its date, "uptime 5.916 s", or "5.916 s into the log".
Figure words_moment(const GcLog *log, double time);

Figure words_size(double bytes);
Figure words_count(double count);
Figure words_share(double share);

// What needs one time line is "unknown" in a mixed log.
Figure words_paused(const Summary *summary);
Figure words_allocation_rate(const Summary *summary);
Figure words_promotion_rate(const Summary *summary);

// "A", "A and B", "A, B and C", or "A, B and 3 more". To be freed.
char *words_list(const Names *names);

const char *words_stall_kind(StallKind kind);

// "0", "12 (340 ms)", or "0, paced 68 ms". To be freed.
char *words_stalls(const Summary *summary);

// Adds a cell with one of a spread's times.
void words_time_cell(Table *table, const Spread *spread, double time);

// The columns from "Pauses" to "Max ms", and a spread's cells in them.
void words_spread_columns(Table *table);
void words_spread_cells(Table *table, const Spread *spread);

// A row for all pauses, and one for each kind.
Table words_kind_table(const Summary *summary);

Table words_cause_table(const Summary *summary);

// The longest stops. A column is left out if the log has nothing for it.
Table words_stop_table(const Summary *summary);

// A pause's kind, or else the operation of the safepoint.
const char *words_standstill_kind(const GcLog *log, const Standstill *standstill);
