#include "lab/compare/export.h"

#include "lab/stats/export.h"
#include "support/printable.h"

json_t *export_contender(const Contender *contender, const char *label) {
    AUTO_FREE char *flags = printable_text(contender->flags);
    return json_pack("{ss ss ss ss ss?}", "name", label, "vm", contender->jvm->name, "collector",
                     collector_names[contender_collector(contender)].name, "flags", flags, "failure",
                     contender->failure);
}

static json_t *add_figures(json_t *row, const Outcome *outcome) {
    const Trial *trial = outcome->run ? &outcome->run->trial : &(Trial){0};
    const Estimate *estimates = outcome->estimates;
    Field fields[] = {
        field_rounded("wall_ms", trial->wall_time / MILLISECOND),
        field_rounded("cpu_ms", trial->cpu_time / MILLISECOND),
        field_rounded("gc_cpu_ms", outcome->collector_cpu / MILLISECOND),
        field_rounded("cpu_wait_ms", trial->starved / MILLISECOND),
        field_rounded("peak_mb", trial->peak_memory / (double)MB),
        field_rounded("wall_overhead_percent", outcome->wall_overhead * 100),
        field_rounded("cpu_overhead_percent", outcome->cpu_overhead * 100),
        {"runs", outcome->run ? (double)outcome->contender->runs.count : 0, FIELD_COUNT},
        {"runs_lacking_cpu", (double)outcome->starved_runs, FIELD_COUNT},
        field_rounded("wall_mean_ms", estimates[MEASURE_WALL].mean / MILLISECOND),
        field_rounded("wall_margin_ms", estimates[MEASURE_WALL].margin / MILLISECOND),
        field_rounded("cpu_mean_ms", estimates[MEASURE_CPU].mean / MILLISECOND),
        field_rounded("cpu_margin_ms", estimates[MEASURE_CPU].margin / MILLISECOND),
        field_rounded("max_mean_ms", estimates[MEASURE_MAX_PAUSE].mean / MILLISECOND),
        field_rounded("max_margin_ms", estimates[MEASURE_MAX_PAUSE].margin / MILLISECOND),
    };
    for (size_t i = 0; !outcome->run && i < COUNT_OF(fields); i++) fields[i].value = NAN;
    Field heap = field_rounded("heap_mb", outcome->heap / (double)MB);
    if (heap.value == rint(heap.value)) heap.type = FIELD_COUNT;
    return row_add(row_add(row, &heap, 1), fields, COUNT_OF(fields));
}

json_t *export_outcome_figures(void) { return add_figures(export_figures(), &(Outcome){0}); }

json_t *export_outcomes(const Outcomes *outcomes) {
    json_t *rows = json_array();
    for (const Outcome *outcome = outcomes->items; outcome < outcomes->items + outcomes->count; outcome++) {
        const Contender *contender = outcome->contender;
        json_t *row = add_figures(export_contender(contender, outcome->label), outcome), *ties = json_array();
        json_object_update_missing_new(row, outcome->run ? export_row(&outcome->summary) : export_blank_row());
        for (size_t i = 0; i < outcomes->count; i++) {
            if (outcomes_tie(outcome, &outcomes->items[i], MEASURE_WALL))
                json_array_append_new(ties, json_string(outcomes->items[i].label));
        }
        json_object_set_new(row, "wall_ties", ties);
        json_object_set_new(row, "last_line", json_pack("s?", outcome->run ? outcome->run->trial.last_line : NULL));
        json_array_append_new(rows, row);
    }
    return rows;
}
