#include "lab/report/report.h"

#include "lab/page/page.h"
#include "lab/report/series.h"
#include "lab/stats/findings.h"
#include "lab/stats/words.h"

PAGE_ASSET(report_body, "lab/report/report.html");
PAGE_ASSET(report_style, "lab/report/report.css");
PAGE_ASSET(report_chart_library, CHART_JS); // The Makefile gives its path.
PAGE_ASSET(report_charts, "lab/report/charts.js");
PAGE_ASSET(report_script, "lab/report/report.js");

static json_t *finding_json(Finding finding) {
    return json_pack("{ss ss sb}", "topic", finding.topic, "text", finding.text, "isTrouble", finding.is_trouble);
}

static json_t *findings_json(const Summary *summary) {
    json_t *array = json_array();
    const Names *warnings = &summary->log->warnings;
    for (size_t i = 0; i < warnings->count; i++)
        json_array_append_new(array, finding_json((Finding){"Warning", warnings->items[i], true}));
    Findings findings = findings_of(summary);
    for (size_t i = 0; i < findings.count; i++) json_array_append_new(array, finding_json(findings.items[i]));
    return array;
}

static json_t *log_json(const ReportLog *log) {
    Table kinds = words_kind_table(&log->summary);
    json_t *object =
        json_pack("{ss sI sI sb so so}", "label", log->label, "row", (json_int_t)log->row, "hue", (json_int_t)log->hue,
                  "isPeer", log->is_peer, "findings", findings_json(&log->summary), "kindTable", table_json(&kinds));
    json_object_update_new(object, series_json(&log->summary));
    return object;
}

void report_write(const char *path, const Report *report) {
    json_t *logs = json_array();
    for (size_t i = 0; i < report->logs.count; i++) json_array_append_new(logs, log_json(&report->logs.items[i]));
    const char *const scripts[] = {report_chart_library, report_charts, report_script, NULL};
    json_t *data = json_pack("{ss ss ss so so}", "heading", report->heading, "subject", report->subject, "method",
                             report->method, "table", table_json(&report->table), "logs", logs);
    page_write(path, &(Page){"gari-lab report", report_style, report_body, scripts, data, .is_private = false});
    json_decref(data);
}
