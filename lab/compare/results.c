#include "lab/compare/results.h"

#include "lab/stats/words.h"
#include "support/printable.h"

// The program's line comes last, so that the figures stay aligned however long it is.
static void add_columns(Table *table, bool has_ranges) {
    static const Column figures[] = {{"Collector", .is_text = true},
                                     {.title = "Wall s"},
                                     {.title = "Peak MB"},
                                     {.title = "Pauses"},
                                     {.title = "Mean ms"},
                                     {.title = "p99 ms"},
                                     {"Max ms", .has_bar = true},
                                     {"Total ms", .has_bar = true},
                                     {.title = "Stalls"}};
    static const Column ranges[] = {{.title = "Wall range"}, {.title = "Max range"}};
    table_columns(table, figures, COUNT_OF(figures));
    if (has_ranges) table_columns(table, ranges, COUNT_OF(ranges));
    table_columns(table, &(Column){"Last line of output", .is_text = true}, 1);
}

static void add_figures(Table *table, const Trial *trial, const Summary *summary) {
    const Spread *all = &summary->all;
    const double times[] = {all->mean, all->p99, all->max, all->total};
    AUTO_FREE char *wall = text_format("%.2f", trial->wall_time / SECOND), *stalls = words_stalls(summary);
    table_cell(table, trial->wall_time, wall);
    table_cell(table, trial->peak_memory, words_count(rint(trial->peak_memory / (double)MB)).text);
    table_cell(table, all->count, words_count(all->count).text);
    for (size_t i = 0; i < COUNT_OF(times); i++) words_time_cell(table, all, times[i]);
    table_cell(table, summary->log->stall_count, stalls);
}

// The runs are sorted by wall time.
static void add_ranges(Table *table, const Run *runs, size_t count) {
    double least = NAN, most = NAN;
    for (const Run *run = runs; run < runs + count; run++) {
        Summary summary = summary_of(&run->log);
        least = fmin(least, summary.all.max);
        most = fmax(most, summary.all.max);
    }
    AUTO_FREE char *wall =
        text_format("%.2f-%.2f", runs[0].trial.wall_time / SECOND, runs[count - 1].trial.wall_time / SECOND);
    AUTO_FREE char *longest = text_format("%s-%s", words_milliseconds(least).text, words_milliseconds(most).text);
    table_cell(table, runs[0].trial.wall_time, wall);
    table_cell(table, most, isnan(most) ? NOT_LOGGED : longest);
}

static int by_wall_time(const void *first, const void *second) {
    return compare_numbers(((const Run *)first)->trial.wall_time, ((const Run *)second)->trial.wall_time);
}

// A row shows one real run, so that its figures agree with each other, with the charts and with a log.
static void add_row(Report *report, Contender *contender) {
    Table *table = &report->table;
    char *label = contender_label(contender);
    table_row(table, label);
    if (contender->failure) {
        AUTO_FREE char *text = text_format("failed: %s", contender->failure);
        table_cell(table, NAN, text);
        return;
    }
    Run *runs = contender->runs.items;
    size_t count = contender->runs.count;
    qsort(runs, count, sizeof *runs, by_wall_time);
    const Run *median = &runs[count / 2];
    ReportLog log = {label, summary_of(&median->log), table->rows.count - 1, contender->hue, contender->is_hotspot};
    VECTOR_PUSH(&report->logs, log);
    add_figures(table, &median->trial, &log.summary);
    if (count > 1) add_ranges(table, runs, count);
    table_cell(table, NAN, median->trial.last_line);
}

static char *subject_of(const Comparison *comparison) {
    AUTO_FREE char *words = text_join(" ", (const char *const *)comparison->arguments);
    return printable_text(words);
}

Report results_report(Comparison *comparison) {
    Report report = {.heading = "Collectors compared", .subject = subject_of(comparison), .method = ""};
    if (comparison->rounds > 1)
        report.method = text_format("Each row is the run with the median wall time, of %lu. The ranges cover all runs.",
                                    comparison->rounds);
    add_columns(&report.table, comparison->rounds > 1);
    for (size_t i = 0; i < comparison->contenders.count; i++) add_row(&report, &comparison->contenders.items[i]);
    return report;
}
