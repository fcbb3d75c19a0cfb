#include "lab/stats/words.h"

static PRINTF_LIKE(1) Figure figure_of(const char *format, ...) {
    Figure figure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure.text, sizeof figure.text, format, arguments);
    va_end(arguments);
    return figure;
}

// Three significant digits, or all before the point.
static Figure number_of(double value) {
    if (value >= 999.5) return figure_count((uint64_t)fmin(rint(value), 1e18));
    return figure_of("%.*f", value == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3, value);
}

static Figure with_unit(const char *prefix, double value, const char *unit) {
    return isnan(value) ? figure_of(NOT_LOGGED) : figure_of("%s%s%s", prefix, number_of(value).text, unit);
}

Figure words_milliseconds(double time) { return with_unit("", time / MILLISECOND, ""); }

Figure words_time(double time) {
    if (time >= 7200 * SECOND) return with_unit("", time / (3600 * SECOND), " h");
    return time >= SECOND ? with_unit("", time / SECOND, " s") : with_unit("", time / MILLISECOND, " ms");
}

Figure words_count(double count) { return isnan(count) ? figure_of(NOT_LOGGED) : figure_count((uint64_t)count); }

Figure words_share(double share) {
    return share > 0 && share < 1e-5 ? figure_of("<0.001%%") : with_unit("", share * 100, "%");
}

Figure words_allocation_rate(const Summary *summary) {
    return with_unit(summary->log->misses_allocation ? "at least " : "", summary->allocation_rate / (double)MB,
                     " MB/s");
}

char *words_stalls(const Summary *summary) {
    const GcLog *log = summary->log;
    AUTO_FREE char *stalls = summary->stall_total > 0 ? text_format("%s (%s)", words_count(log->stall_count).text,
                                                                    words_time(summary->stall_total).text)
                                                      : text_format("%s", words_count(log->stall_count).text);
    return log->pacing > 0 ? text_format("%s, paced %s", stalls, words_time(log->pacing).text)
                           : text_format("%s", stalls);
}

void words_time_cell(Table *table, const Spread *spread, double time) {
    table_cell(table, time, spread->count == 0 && isnan(time) ? "-" : words_milliseconds(time).text);
}

void words_spread_columns(Table *table) {
    static const Column columns[] = {{.title = "Pauses"},        {.title = "Total ms"}, {.title = "Mean ms"},
                                     {.title = "p50 ms"},        {.title = "p95 ms"},   {.title = "p99 ms"},
                                     {"Max ms", .has_bar = true}};
    table_columns(table, columns, COUNT_OF(columns));
}

void words_spread_cells(Table *table, const Spread *spread) {
    const double times[] = {spread->total, spread->mean, spread->p50, spread->p95, spread->p99, spread->max};
    table_cell(table, spread->count, words_count(spread->count).text);
    for (size_t i = 0; i < COUNT_OF(times); i++) words_time_cell(table, spread, times[i]);
}

Table words_kind_table(const Summary *summary) {
    Table table = {0};
    table_columns(&table, &(Column){"Kind", .is_text = true}, 1);
    words_spread_columns(&table);
    for (size_t i = 0; i <= summary->kinds.count; i++) {
        const Spread *spread = i == 0 ? &summary->all : &summary->kinds.items[i - 1];
        table_row(&table, spread->kind);
        words_spread_cells(&table, spread);
    }
    return table;
}
