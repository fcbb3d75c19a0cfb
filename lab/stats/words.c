#include "lab/stats/words.h"

#include <time.h>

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

Figure words_date(Moment moment, char separator) {
    double local = rint((moment.date + (isnan(moment.zone) ? 0 : moment.zone)) / MILLISECOND);
    struct tm fields;
    char day[16], time[16];
    if (!(local >= 0 && local < 1e15) || !gmtime_r(&(time_t){(time_t)(local / 1000)}, &fields)) return (Figure){""};
    strftime(day, sizeof day, "%F", &fields);
    strftime(time, sizeof time, "%T", &fields);
    Figure date = figure_of("%s%c%s.%03.0f", day, separator, time, fmod(local, 1000));
    if (isnan(moment.zone)) return date;
    int minutes = (int)(fabs(moment.zone) / (60 * SECOND));
    return figure_of("%s%c%02d:%02d", date.text, moment.zone < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

Figure words_moment(const GcLog *log, double time) {
    Moment moment = gc_log_moment(log, time);
    if (isnan(moment.time)) return figure_of(NOT_LOGGED);
    if (!isnan(moment.date)) return words_date(moment, ' ');
    return isnan(moment.uptime) ? figure_of("%.3f s into the log", fmax(time, 0) / SECOND)
                                : figure_of("uptime %.3f s", fmax(moment.uptime, 0) / SECOND);
}

Figure words_size(double bytes) {
    return isnan(bytes) ? figure_of(NOT_LOGGED) : figure_size((uint64_t)fmin(bytes, 1e18));
}

Figure words_count(double count) { return isnan(count) ? figure_of(NOT_LOGGED) : figure_count((uint64_t)count); }

Figure words_share(double share) {
    return share > 0 && share < 1e-5 ? figure_of("<0.001%%") : with_unit("", share * 100, "%");
}

Figure words_paused(const Summary *summary) {
    return summary->log->is_mixed ? figure_of("unknown") : words_share(summary->paused_share);
}

Figure words_promotion_rate(const Summary *summary) {
    return summary->log->is_mixed ? figure_of("unknown") : with_unit("", summary->promotion_rate / (double)MB, " MB/s");
}

Figure words_allocation_rate(const Summary *summary) {
    if (summary->log->is_mixed) return figure_of("unknown");
    return with_unit(summary->log->misses_allocation ? "at least " : "", summary->allocation_rate / (double)MB,
                     " MB/s");
}

char *words_list(const Names *names) {
    char **items = names->items;
    switch (names->count) {
    case 0: return text_format("%s", "");
    case 1: return text_format("%s", items[0]);
    case 2: return text_format("%s and %s", items[0], items[1]);
    case 3: return text_format("%s, %s and %s", items[0], items[1], items[2]);
    default: return text_format("%s, %s and %zu more", items[0], items[1], names->count - 2);
    }
}

const char *words_stall_kind(StallKind kind) {
    return kind == STALL_ALLOCATION   ? "Allocation stall"
           : kind == STALL_RELOCATION ? "Relocation stall"
                                      : "Reference stall";
}

char *words_stalls(const Summary *summary) {
    const GcLog *log = summary->log;
    AUTO_FREE char *stalls = summary->stall_total > 0 ? text_format("%s (%s)", words_count(log->stall_count).text,
                                                                    words_time(summary->stall_total).text)
                                                      : text_format("%s", words_count(log->stall_count).text);
    return summary->pacing > 0 ? text_format("%s, paced %s", stalls, words_time(summary->pacing).text)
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

Table words_cause_table(const Summary *summary) {
    static const Column columns[] = {
        {"Cause", .is_text = true}, {.title = "Pauses"}, {"Total ms", .has_bar = true}, {.title = "Max ms"}};
    Table table = {0};
    table_columns(&table, columns, COUNT_OF(columns));
    for (size_t i = 0; i < summary->causes.count; i++) {
        const Spread *spread = &summary->causes.items[i];
        table_row(&table, spread->kind);
        table_cell(&table, spread->count, words_count(spread->count).text);
        words_time_cell(&table, spread, spread->total);
        words_time_cell(&table, spread, spread->max);
    }
    return table;
}

const char *words_standstill_kind(const GcLog *log, const Standstill *standstill) {
    if (standstill->pause) return log->kinds.items[standstill->pause->kind];
    assert(standstill->stop);
    const char *operation = log->operations.items[standstill->stop->operation];
    return *operation ? operation : "Safepoint";
}

// "Mark live objects 49.3, Move objects 10.3": the longest, without the numbers that HotSpot gives them. To be freed.
static char *phases_of(const GcLog *log, const Pause *pause) {
    enum { SHOWN = 3 };
    char *text = text_format("%s", "");
    for (size_t i = 0; pause && i < SHOWN && pause->phases[i].duration > 0; i++) {
        const char *name = log->phases.items[pause->phases[i].name], *colon = strstr(name, ": ");
        AUTO_FREE char *before = text;
        text = text_format("%s%s%s %s", before, i ? ", " : "", colon ? colon + strlen(": ") : name,
                           words_milliseconds(pause->phases[i].duration).text);
    }
    return text;
}

static void add_optional_time(Table *table, double time) {
    table_cell(table, time, isnan(time) ? "" : words_milliseconds(time).text);
}

Table words_stop_table(const Summary *summary) {
    static const Column columns[] = {{"Start", .is_text = true},
                                     {"Stop ms", .has_bar = true},
                                     {.title = "To safepoint"},
                                     {.title = "CPU ms"},
                                     {"Kind", .is_text = true},
                                     {"Cause", .is_text = true},
                                     {"Longest phases, in ms", .is_text = true}};
    const GcLog *log = summary->log;
    Table table = {0};
    table_columns(&table, columns, COUNT_OF(columns));
    for (const Standstill *worst = summary->worst; worst < summary->worst + summary->worst_count; worst++) {
        AUTO_FREE char *phases = phases_of(log, worst->pause);
        table_row(&table, words_moment(log, worst->start).text);
        add_optional_time(&table, worst->duration);
        add_optional_time(&table, worst->stop ? worst->stop->reaching : NAN);
        add_optional_time(&table, worst->pause ? worst->pause->cpu : NAN);
        table_cell(&table, NAN, words_standstill_kind(log, worst));
        table_cell(&table, NAN, worst->pause ? log->causes.items[worst->pause->cause] : "");
        table_cell(&table, NAN, phases);
    }
    table_drop_empty_columns(&table);
    return table;
}
