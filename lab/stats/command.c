// gari-lab stats: the figures of GC logs.
#include "lab/command.h"

#include <getopt.h>

#include "lab/stats/export.h"
#include "lab/stats/findings.h"
#include "lab/stats/words.h"

enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

static void print_text(FILE *out, const Summary *summary) {
    const GcLog *log = summary->log;
    AUTO_FREE char *stalls = words_stalls(summary);
    fprintf(out, "%s\n\n", log->name);
    fprintf(out, "Collector          %s\n", collector_names[log->collector].name);
    fprintf(out, "Time covered       %s\n", words_time(log->span).text);
    fprintf(out, "Time paused        %s\n", log->is_mixed ? "unknown" : words_share(summary->paused_share).text);
    if (log->stop_count)
        fprintf(out, "Longest stop       %s\n", words_time(summary->longest_stop).text);
    else
        fprintf(out, "Longest stop       " NOT_LOGGED "; %s would log it\n",
                log->is_legacy ? "-XX:+PrintGCApplicationStoppedTime" : "-Xlog:safepoint");
    fprintf(out, "Stalls             %s\n", stalls);
    fprintf(out, "Allocation rate    %s\n\n", log->is_mixed ? "unknown" : words_allocation_rate(summary).text);
    if (log->pauses.count) {
        Table table = words_kind_table(summary);
        table_print(out, &table);
        fputc('\n', out);
    }
    Findings findings = findings_of(summary);
    for (size_t i = 0; i < findings.count; i++)
        fprintf(out, "%s: %s\n", findings.items[i].topic, findings.items[i].text);
}

static void run(int argc, char **argv) {
    static const struct option known[] = {
        {"json", no_argument, NULL, FORMAT_JSON}, {"csv", no_argument, NULL, FORMAT_CSV}, {0}};
    int format = FORMAT_TEXT;
    for (int option; (option = getopt_long(argc, argv, ":", known, NULL)) != -1; format = option) {
        if (option != FORMAT_JSON && option != FORMAT_CSV) command_fail_option(option, argv);
        if (format != FORMAT_TEXT && format != option) fail("give --json or --csv, not both");
    }

    GcLogs logs = gc_logs_read(argv + optind, (size_t)(argc - optind));
    AUTO_FREE Summary *summaries = allocate_zeroed(logs.count, sizeof *summaries);
    for (size_t i = 0; i < logs.count; i++) {
        gc_log_warn(&logs.items[i]);
        summaries[i] = summary_of(&logs.items[i]);
    }
    if (format == FORMAT_JSON) export_json(stdout, summaries, logs.count);
    if (format == FORMAT_CSV) export_csv(stdout, summaries, logs.count);
    for (size_t i = 0; format == FORMAT_TEXT && i < logs.count; i++) {
        if (i > 0) fputs("\n\n", stdout);
        print_text(stdout, &summaries[i]);
    }
}

const Command stats_command = {
    .name = "stats",
    .arguments = "[--json | --csv] LOG...",
    .summary = "Sums up the pauses in GC logs of gari or HotSpot.",
    .details = "It reads unified logs (-Xlog:gc*) and those of JDK 6 to 8. With - or no LOG it reads standard input.\n"
               "A LOG may be compressed, or an archive of logs. The parts of a rotated log count as one.\n\n"
               "  --json    print an array with an object for each log\n"
               "  --csv     print a row for each log and kind of pause\n",
    .run = run,
};
