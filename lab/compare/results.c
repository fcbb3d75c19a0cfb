#include "lab/compare/results.h"

#include "lab/compare/verdict.h"
#include "lab/stats/words.h"
#include "support/printable.h"

// ---- The first table: one run of each row ----

// The program's line comes last, so that the figures stay aligned however long it is.
static const Column run_columns[] = {{"Collector", .is_text = true},
                                     {.title = "Wall s"},
                                     {.title = "CPU s"},
                                     {.title = "GC CPU"},
                                     {.title = "Peak MB"},
                                     {.title = "Pauses"},
                                     {.title = "Mean ms"},
                                     {.title = "p99 ms"},
                                     {"Max ms", .has_bar = true},
                                     {"Total ms", .has_bar = true},
                                     {.title = "Stalls"},
                                     {"Last line of output", .is_text = true}};

static PRINTF_LIKE(3) void add_cell(Table *table, double value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_vformat(format, arguments);
    va_end(arguments);
    table_cell(table, value, isnan(value) ? "-" : text);
}

static void add_run(Table *table, const Outcome *outcome) {
    table_row(table, outcome->label);
    if (!outcome->run) {
        AUTO_FREE char *text = text_format("failed: %s", outcome->contender->failure);
        table_cell(table, NAN, text);
        return;
    }
    const Trial *trial = &outcome->run->trial;
    const Spread *all = &outcome->summary.all;
    const double times[] = {all->mean, all->p99, all->max, all->total};
    AUTO_FREE char *stalls = words_stalls(&outcome->summary);
    add_cell(table, trial->wall_time, "%.2f", trial->wall_time / SECOND);
    add_cell(table, trial->cpu_time, "%.2f", trial->cpu_time / SECOND);
    add_cell(table, outcome->collector_cpu, "%.0f%%", outcome->collector_cpu / trial->cpu_time * 100);
    table_cell(table, trial->peak_memory, words_count(rint(trial->peak_memory / (double)MB)).text);
    table_cell(table, all->count, words_count(all->count).text);
    for (size_t i = 0; i < COUNT_OF(times); i++) words_time_cell(table, all, times[i]);
    table_cell(table, outcome->run->log.stall_count, stalls);
    table_cell(table, NAN, trial->last_line);
}

// ---- The second: all runs ----

static const Column cost_columns[] = {
    {"Collector", .is_text = true}, {"Time overhead", .has_bar = true}, {"CPU overhead", .has_bar = true}};
static const Column noise_columns[] = {{.title = "Mean wall s"}, {.title = "Mean CPU s"},
                                       {.title = "Mean max ms"}, {.title = "Wall range"},
                                       {.title = "Max range"},   {"Wall time cannot be told from", .is_text = true}};

static void add_interval(Table *table, Estimate estimate, double unit) {
    double mean = estimate.mean / unit;
    int decimals = mean >= 100 ? 0 : mean >= 10 ? 1 : mean >= 1 ? 2 : 3;
    add_cell(table, estimate.mean + estimate.margin, "%.*f ±%.*f", decimals, mean, decimals, estimate.margin / unit);
}

static void add_cost(Table *table, const Outcomes *outcomes, const Outcome *outcome, bool has_noise) {
    table_row(table, outcome->label);
    add_cell(table, outcome->wall_overhead, "%.0f%%", outcome->wall_overhead * 100);
    add_cell(table, outcome->cpu_overhead, "%.0f%%", outcome->cpu_overhead * 100);
    if (!has_noise) return;
    Estimate wall = outcome->estimates[MEASURE_WALL], longest = outcome->estimates[MEASURE_MAX_PAUSE];
    AUTO_FREE char *ties = outcomes_name_ties(outcomes, outcome, MEASURE_WALL, NULL);
    add_interval(table, wall, SECOND);
    add_interval(table, outcome->estimates[MEASURE_CPU], SECOND);
    add_interval(table, longest, MILLISECOND);
    add_cell(table, wall.least, "%.2f-%.2f", wall.least / SECOND, wall.most / SECOND);
    add_cell(table, longest.most, "%s-%s", words_milliseconds(longest.least).text,
             words_milliseconds(longest.most).text);
    table_cell(table, NAN, ties);
}

static char *method_of(const Outcomes *outcomes) {
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < outcomes->count; i++) {
        if (!outcomes->items[i].run) continue;
        fewest = MIN(fewest, outcomes->items[i].contender->runs.count);
        most = MAX(most, outcomes->items[i].contender->runs.count);
    }
    AUTO_FREE char *noise =
        text_format("\nThe first table has the run with the median wall time, of %s%zu. The second covers "
                    "all, with 95%% confidence intervals.",
                    fewest < most ? "up to " : "", most);
    return text_format(
        "An overhead is a lower bound: what a row costs above the cheapest of its JVM without the collector's work.%s",
        most > 1 ? noise : "");
}

// ---- The page's curves against the heap's size ----

static json_t *estimate_json(Estimate estimate) {
    return json_pack("[o? o?]", json_real(estimate.mean / MILLISECOND), json_real(estimate.margin / MILLISECOND));
}

static json_t *point_json(const Outcome *outcome) {
    AUTO_FREE char *name = contender_name(outcome->contender);
    return json_pack("{ss sf so so so}", "curve", name, "heap", outcome->heap / (double)MB, "wall",
                     estimate_json(outcome->estimates[MEASURE_WALL]), "cpu",
                     estimate_json(outcome->estimates[MEASURE_CPU]), "wait",
                     estimate_json(outcome->estimates[MEASURE_WAIT]));
}

Report results_report(const Outcomes *outcomes, const Comparison *comparison) {
    AUTO_FREE char *words = text_join(" ", (const char *const *)comparison->arguments);
    Report report = {.heading = "Collectors compared",
                     .subject = printable_text(words),
                     .method = method_of(outcomes),
                     .verdict = verdict_of(outcomes, comparison)};
    bool has_noise = comparison->rounds > 1;
    table_columns(&report.table, run_columns, COUNT_OF(run_columns));
    table_columns(&report.costs, cost_columns, COUNT_OF(cost_columns));
    if (has_noise) table_columns(&report.costs, noise_columns, COUNT_OF(noise_columns));
    for (size_t row = 0; row < outcomes->count; row++) {
        const Outcome *outcome = &outcomes->items[row];
        const Contender *contender = outcome->contender;
        add_run(&report.table, outcome);
        if (!outcome->run) continue;
        add_cost(&report.costs, outcomes, outcome, has_noise);
        VECTOR_PUSH(&report.logs, (ReportLog){outcome->label, outcome->summary, row, contender->hue, contender->is_peer,
                                              contender->heap ? point_json(outcome) : NULL});
    }
    return report;
}
