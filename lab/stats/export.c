#include "lab/stats/export.h"

#include "lab/stats/findings.h"
#include "lab/stats/words.h"

typedef struct {
    const char *key;
    double value;
    enum { FIELD_REAL, FIELD_COUNT, FIELD_TRUTH } type;
} Field;

enum { SPREAD_FIELDS = 7, FIELDS = SPREAD_FIELDS + 10 };

typedef struct {
    Field items[FIELDS];
} Fields;

static Field time_field(const char *key, double time) { return (Field){key, rint(time) / MILLISECOND, FIELD_REAL}; }

// Both formats have these, under the same names. The spread's come first, and the rest are of the whole log.
static Fields fields_of(const Summary *summary, const Spread *spread) {
    const GcLog *log = summary->log;
    return (Fields){{
        {"pauses", spread->count, FIELD_COUNT},
        time_field("total_ms", spread->total),
        time_field("mean_ms", spread->mean),
        time_field("p50_ms", spread->p50),
        time_field("p95_ms", spread->p95),
        time_field("p99_ms", spread->p99),
        time_field("max_ms", spread->max),
        time_field("span_ms", log->span),
        {"paused_percent", rint(summary->paused_share * 1e8) / 1e6, FIELD_REAL},
        {"stalls", log->stall_count, FIELD_COUNT},
        time_field("stall_total_ms", summary->stall_total),
        time_field("stall_max_ms", summary->stall_max),
        time_field("pacing_ms", log->collector == COLLECTOR_SHENANDOAH ? log->pacing : 0),
        {"allocation_mb_per_s", rint(summary->allocation_rate / (double)MB * 1e3) / 1e3, FIELD_REAL},
        {"allocation_is_lower_bound", log->misses_allocation, FIELD_TRUTH},
        {"unread_lines", (double)log->unread_lines, FIELD_COUNT},
        time_field("longest_stop_ms", summary->longest_stop),
    }};
}

// ---- JSON ----

static json_t *with_fields(json_t *object, Fields fields, size_t count) {
    for (const Field *field = fields.items; field < fields.items + count; field++)
        json_object_set_new(object, field->key,
                            !isfinite(field->value)      ? json_null()
                            : field->type == FIELD_TRUTH ? json_boolean(field->value != 0)
                            : field->type == FIELD_COUNT ? json_integer((json_int_t)field->value)
                                                         : json_real(field->value));
    return object;
}

static json_t *names_json(const Names *names) {
    json_t *array = json_array();
    for (size_t i = 0; i < names->count; i++) json_array_append_new(array, json_string(names->items[i]));
    return array;
}

static json_t *summary_json(const Summary *summary) {
    const GcLog *log = summary->log;
    json_t *kinds = json_array(), *lacks = json_object(), *sentences = json_array();
    for (const Spread *kind = summary->kinds.items; kind < summary->kinds.items + summary->kinds.count; kind++)
        json_array_append_new(
            kinds, with_fields(json_pack("{ss}", "kind", kind->kind), fields_of(summary, kind), SPREAD_FIELDS));
    for (const Lack *lack = summary->lacks.items; lack < summary->lacks.items + summary->lacks.count; lack++)
        json_object_set_new(lacks, lack->key, json_pack("s?", lack->flag));
    Findings findings = findings_of(summary);
    for (const Finding *finding = findings.items; finding < findings.items + findings.count; finding++)
        json_array_append_new(sentences, json_pack("{ss ss}", "topic", finding->topic, "text", finding->text));

    json_t *object = json_pack("{ss so ss}", "log", log->name, "files", names_json(&log->files), "collector",
                               collector_names[log->collector].name);
    with_fields(object, fields_of(summary, &summary->all), FIELDS);
    json_object_update_new(object, json_pack("{so so so so}", "kinds", kinds, "not_logged", lacks, "findings",
                                             sentences, "warnings", names_json(&log->warnings)));
    return object;
}

void export_json(FILE *out, const Summary *summaries, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(array, summary_json(&summaries[i]));
    json_dumpf(array, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    json_decref(array);
}

// ---- CSV ----

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
static void print_csv_text(FILE *out, const char *text) {
    const char *first = text + strspn(text, " ");
    fputs(*first && strchr("=+-@", *first) ? "\"'" : "\"", out);
    for (; *text; text++) {
        if (*text == '"') fputc('"', out);
        fputc(*text, out);
    }
    fputc('"', out);
}

static void print_csv_row(FILE *out, const Summary *summary, const Spread *spread) {
    print_csv_text(out, summary->log->name);
    fprintf(out, ",%s,", collector_names[summary->log->collector].name);
    print_csv_text(out, spread->kind);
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
