#include "lab/stats/export.h"

#include "lab/stats/findings.h"
#include "lab/stats/words.h"

enum { SPREAD_FIELDS = 8, FIELDS = SPREAD_FIELDS + 13 };

typedef struct {
    Field items[FIELDS];
} Fields;

// Both formats have these, under the same names. The spread's come first, and the rest are of the whole log.
static Fields fields_of(const Summary *summary, const Spread *spread) {
    const GcLog *log = summary->log;
    return (Fields){{
        {"pauses", spread->count, FIELD_COUNT},
        field_milliseconds("total_ms", spread->total),
        field_milliseconds("mean_ms", spread->mean),
        field_milliseconds("p50_ms", spread->p50),
        field_milliseconds("p95_ms", spread->p95),
        field_milliseconds("p99_ms", spread->p99),
        field_milliseconds("max_ms", spread->max),
        field_milliseconds("span_ms", log->span),
        {"paused_percent", rint(summary->paused_share * 1e8) / 1e6, FIELD_REAL},
        {"stalls", log->stall_count, FIELD_COUNT},
        field_milliseconds("stall_total_ms", summary->stall_total),
        field_milliseconds("stall_max_ms", summary->stall_max),
        field_milliseconds("pacing_ms", log->collector == COLLECTOR_SHENANDOAH ? summary->pacing : 0),
        field_milliseconds("handshake_max_ms",
                           log->collector == COLLECTOR_PAUSELESS ? log->totals[READING_HANDSHAKE].most : 0),
        field_rounded("allocation_mb_per_s", summary->allocation_rate / (double)MB),
        {"allocation_is_lower_bound", log->misses_allocation, FIELD_TRUTH},
        {"unread_lines", (double)log->unread_lines, FIELD_COUNT},
        field_milliseconds("longest_stop_ms", summary->longest_stop),
        field_rounded("promotion_mb_per_s", summary->promotion_rate / (double)MB),
        field_rounded("metaspace_mb", log->totals[READING_METASPACE].most / (double)MB),
        field_milliseconds("start_uptime_ms", log->origin),
    }};
}

// ---- JSON ----

static json_t *names_json(const Names *names) {
    json_t *array = json_array();
    for (size_t i = 0; i < names->count; i++) json_array_append_new(array, json_string(names->items[i]));
    return array;
}

static json_t *spreads_json(const Summary *summary, const char *key, const Spread *spreads, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        Fields fields = fields_of(summary, &spreads[i]);
        json_array_append_new(array, row_add(json_pack("{ss}", key, spreads[i].kind), fields.items, SPREAD_FIELDS));
    }
    return array;
}

static json_t *text_or_null(const char *text) { return *text ? json_string(text) : json_null(); }

static json_t *date_json(const GcLog *log, double time) {
    return text_or_null(words_date(gc_log_moment(log, time), 'T').text);
}

static json_t *standstill_json(const GcLog *log, const Standstill *worst) {
    const Pause *pause = worst->pause;
    json_t *phases = json_array();
    for (size_t i = 0; pause && i < PAUSE_PHASES && pause->phases[i].duration > 0; i++) {
        Field length = field_rounded("ms", pause->phases[i].duration / MILLISECOND);
        json_array_append_new(
            phases, row_add(json_pack("{ss}", "phase", log->phases.items[pause->phases[i].name]), &length, 1));
    }
    const Field fields[] = {field_rounded("uptime_ms", gc_log_moment(log, worst->start).uptime / MILLISECOND),
                            field_milliseconds("stop_ms", worst->duration),
                            field_milliseconds("pause_ms", pause ? pause->duration : NAN),
                            field_milliseconds("to_safepoint_ms", worst->stop ? worst->stop->reaching : NAN),
                            field_rounded("cpu_ms", pause ? pause->cpu / MILLISECOND : NAN)};
    json_t *object =
        json_pack("{so ss so so}", "time", date_json(log, worst->start), "kind", words_standstill_kind(log, worst),
                  "cause", text_or_null(pause ? log->causes.items[pause->cause] : ""), "phases", phases);
    return row_add(object, fields, COUNT_OF(fields));
}

static json_t *findings_json(const Summary *summary) {
    json_t *array = json_array();
    Findings findings = findings_of(summary);
    for (const Finding *finding = findings.items; finding < findings.items + findings.count; finding++)
        json_array_append_new(
            array, json_pack("{ss ss ss?}", "topic", finding->topic, "text", finding->text, "flag", finding->flag));
    return array;
}

json_t *export_figures(void) {
    GcLog log = {0};
    Summary summary = {.log = &log};
    Fields fields = fields_of(&summary, &summary.all);
    for (size_t i = 0; i < FIELDS; i++) fields.items[i].value = NAN;
    return row_add(json_object(), fields.items, FIELDS);
}

json_t *export_row(const Summary *summary) {
    const GcLog *log = summary->log;
    json_t *lacks = json_object(), *stops = json_array();
    for (const Lack *lack = summary->lacks.items; lack < summary->lacks.items + summary->lacks.count; lack++)
        json_object_set_new(lacks, lack->key, json_pack("s?", lack->flag));
    for (size_t i = 0; i < summary->worst_count; i++)
        json_array_append_new(stops, standstill_json(log, &summary->worst[i]));

    json_t *row = json_pack("{ss so ss}", "log", log->name, "files", names_json(&log->files), "collector",
                            collector_names[log->collector].name);
    Fields fields = fields_of(summary, &summary->all);
    row_add(row, fields.items, FIELDS);
    json_object_set_new(row, "start_time", date_json(log, 0));
    json_object_set_new(row, "end_time", date_json(log, log->span));
    json_object_set_new(row, "kinds", spreads_json(summary, "kind", summary->kinds.items, summary->kinds.count));
    json_object_set_new(row, "causes", spreads_json(summary, "cause", summary->causes.items, summary->causes.count));
    json_object_set_new(row, "worst_stops", stops);
    json_object_set_new(row, "not_logged", lacks);
    json_object_set_new(row, "findings", findings_json(summary));
    json_object_set_new(row, "warnings", names_json(&log->warnings));
    return row;
}

json_t *export_blank_row(void) {
    GcLog log = {.name = ""};
    json_t *row = export_row(&(Summary){.log = &log}), *value;
    const char *key;
    json_object_foreach(row, key, value) {
        if (json_is_array(value)) json_array_clear(value);
        if (!json_is_array(value) && !json_is_object(value)) json_object_set_new(row, key, json_null());
    }
    return row;
}

// ---- CSV ----

static void print_csv_row(FILE *out, const Summary *summary, const Spread *spread) {
    csv_print_text(out, summary->log->name);
    fprintf(out, ",%s,", collector_names[summary->log->collector].name);
    csv_print_text(out, spread->kind);
    Fields fields = fields_of(summary, spread);
    for (size_t i = 0; i < FIELDS; i++) {
        double value = fields.items[i].value;
        if (i < SPREAD_FIELDS ? isnan(value) && spread->count == 0 : spread != &summary->all)
            fputc(',', out);
        else if (isnan(value))
            fputs("," NOT_LOGGED, out);
        else
            fprintf(out, ",%.15g", value);
    }
    fputc('\n', out);
}

void export_csv(FILE *out, const Summary *summaries, size_t count) {
    Fields fields = fields_of(summaries, &summaries->all);
    fputs("log,collector,kind", out);
    for (size_t i = 0; i < FIELDS; i++) fprintf(out, ",%s", fields.items[i].key);
    fputc('\n', out);
    for (const Summary *summary = summaries; summary < summaries + count; summary++) {
        print_csv_row(out, summary, &summary->all);
        for (size_t i = 0; i < summary->kinds.count; i++) print_csv_row(out, summary, &summary->kinds.items[i]);
    }
}
