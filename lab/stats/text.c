#include "lab/stats/text.h"

#include "lab/stats/findings.h"
#include "lab/stats/words.h"

static void print_period(FILE *out, const GcLog *log) {
    Moment start = gc_log_moment(log, 0);
    if (isnan(start.date) && !(start.uptime > 0)) return;
    fprintf(out, "From               %s", words_moment(log, 0).text);
    if (!isnan(start.date) && isnan(start.zone)) fputs(", in the JVM's local time", out);
    if (log->origin == 0) fputs(", when the JVM started", out);
    if (log->origin > 0 && !isnan(start.date)) fprintf(out, ", at uptime %.3f s", log->origin / SECOND);
    fprintf(out, "\nTo                 %s\n", words_moment(log, log->span).text);
}

static bool has_young_collections(const GcLog *log) {
    for (size_t i = 0; i < log->heap.count; i++) {
        if (log->heap.items[i].scope == SCOPE_YOUNG) return true;
    }
    return false;
}

static void print_figures(FILE *out, const Summary *summary) {
    const GcLog *log = summary->log;
    AUTO_FREE char *stalls = words_stalls(summary);
    fprintf(out, "Collector          %s\n", collector_names[log->collector].name);
    print_period(out, log);
    fprintf(out, "Time covered       %s\n", words_time(log->span).text);
    fprintf(out, "Time paused        %s\n", words_paused(summary).text);
    if (log->stops.count)
        fprintf(out, "Longest stop       %s\n", words_time(summary->longest_stop).text);
    else if (!log->is_openj9 && log->operations.count == 0)
        fprintf(out, "Longest stop       " NOT_LOGGED "; %s would log it\n",
                log->is_legacy ? "-XX:+PrintGCApplicationStoppedTime" : "-Xlog:safepoint");
    fprintf(out, "Stalls             %s\n", stalls);
    fprintf(out, "Allocation rate    %s\n", words_allocation_rate(summary).text);
    bool lacks_details = !log->is_mixed && !isnan(log->span) && log->phases.count == 0 && !log->logs_details;
    if (isnan(summary->promotion_rate) && lacks_details && has_young_collections(log))
        fprintf(out, "Promotion rate     " NOT_LOGGED "; %s would log it\n", summary_details_flag(log));
    else if (!isnan(summary->promotion_rate) || has_young_collections(log))
        fprintf(out, "Promotion rate     %s\n", words_promotion_rate(summary).text);
    const Readings *metaspace = &log->totals[READING_METASPACE];
    if (metaspace->count)
        fprintf(out, "Metaspace          %s at the end, %s at most\n", words_size(metaspace->last).text,
                words_size(metaspace->most).text);
    fputc('\n', out);
}

static void print_table(FILE *out, const char *heading, Table table) {
    fputs(heading, out);
    table_print(out, &table);
    fputc('\n', out);
}

void summary_print(FILE *out, const Summary *summary) {
    fprintf(out, "%s\n\n", summary->log->name);
    print_figures(out, summary);
    if (summary->log->pauses.count) print_table(out, "", words_kind_table(summary));
    if (summary->causes.count) print_table(out, "", words_cause_table(summary));
    if (summary->worst_count) print_table(out, "The longest stops:\n", words_stop_table(summary));
    Findings findings = findings_of(summary);
    findings_print(out, &findings);
}
