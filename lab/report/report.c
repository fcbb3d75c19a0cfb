#include "lab/report/report.h"

#include "lab/page/page.h"
#include "lab/report/series.h"
#include "lab/stats/findings.h"
#include "lab/stats/words.h"

PAGE_ASSET(report_body, "lab/report/report.html");
PAGE_ASSET(report_style, "lab/report/report.css");
PAGE_ASSET(report_chart_library, CHART_JS); // The Makefile gives its path.
PAGE_ASSET(report_plots, "lab/report/plots.js");
PAGE_ASSET(report_timeline, "lab/report/timeline.js");
PAGE_ASSET(report_sweep, "lab/report/sweep.js");
PAGE_ASSET(report_charts, "lab/report/charts.js");
PAGE_ASSET(report_script, "lab/report/report.js");

static json_t *finding_json(Finding finding) {
    return json_pack("{ss ss sb}", "topic", finding.topic, "text", finding.text, "isTrouble", finding.is_trouble);
}

static json_t *findings_json(const Summary *summary) {
    json_t *array = json_array();
    const Names *warnings = &summary->log->warnings;
    for (size_t i = 0; i < warnings->count; i++)
        json_array_append_new(array, finding_json((Finding){"Warning", warnings->items[i], true, NULL}));
    Findings findings = findings_of(summary);
    for (size_t i = 0; i < findings.count; i++) json_array_append_new(array, finding_json(findings.items[i]));
    return array;
}

static json_t *log_json(const ReportLog *log) {
    const Summary *summary = &log->summary;
    Table kinds = words_kind_table(summary), causes = words_cause_table(summary), stops = words_stop_table(summary);
    json_t *object =
        json_pack("{ss sI sI sb sO? so so so so}", "label", log->label, "row", (json_int_t)log->row, "hue",
                  (json_int_t)log->hue, "isPeer", log->is_peer, "point", log->point, "findings", findings_json(summary),
                  "kindTable", table_json(&kinds), "causeTable", table_json(&causes), "stopTable", table_json(&stops));
    AUTO_FREE char *memory =
        text_format("Allocation rate: %s. Promotion rate: %s. Metaspace: %s.", words_allocation_rate(summary).text,
                    words_promotion_rate(summary).text, words_size(summary->log->totals[READING_METASPACE].most).text);
    json_object_set_new(object, "memory", json_string(memory));
    json_object_update_new(object, series_json(summary));
    return object;
}

void report_write(const char *path, const Report *report) {
    json_t *logs = json_array(), *verdict = json_array();
    for (size_t i = 0; i < report->verdict.count; i++)
        json_array_append_new(verdict, finding_json(report->verdict.items[i]));
    for (size_t i = 0; i < report->logs.count; i++) json_array_append_new(logs, log_json(&report->logs.items[i]));
    const char *const scripts[] = {report_chart_library, report_plots, report_timeline, report_charts, report_sweep,
                                   report_script,        NULL};
    json_t *data = json_pack("{ss ss ss so so so so}", "heading", report->heading, "subject", report->subject, "method",
                             report->method, "table", table_json(&report->table), "costs", table_json(&report->costs),
                             "verdict", verdict, "logs", logs);
    page_write(path, &(Page){"gari-lab report", report_style, report_body, scripts, data, .is_private = false});
    json_decref(data);
}
