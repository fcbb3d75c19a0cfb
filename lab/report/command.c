// gari-lab report: a page of charts from GC logs, or from a flight recording.
#include "lab/command.h"

#include <getopt.h>

#include "lab/flight/flight.h"
#include "lab/page/page.h"
#include "lab/report/report.h"
#include "lab/stats/range.h"
#include "lab/stats/words.h"
#include "support/printable.h"

// The folders that all the logs' names start with. The page shows them once.
static char *common_folder(const GcLogs *logs) {
    const char *first = logs->items[0].name;
    size_t length = strlen(first);
    for (size_t i = 1; i < logs->count; i++) {
        while (strncmp(first, logs->items[i].name, length) != 0) length--;
    }
    while (length > 0 && first[length - 1] != '/') length--;
    return text_format("%.*s", (int)length, first);
}

static void add_columns(Table *table) {
    static const Column before[] = {{"Log", .is_text = true}, {.title = "Collector"}, {.title = "Covers"}};
    static const Column after[] = {{"Paused", .has_bar = true}, {.title = "Stalls"}, {.title = "Allocation"}};
    table_columns(table, before, COUNT_OF(before));
    words_spread_columns(table);
    table_columns(table, after, COUNT_OF(after));
}

static void add_row(Table *table, const ReportLog *entry) {
    const Summary *summary = &entry->summary;
    const GcLog *log = summary->log;
    AUTO_FREE char *stalls = words_stalls(summary);
    table_row(table, entry->label);
    CollectorId collector =
        log->is_mixed ? COLLECTOR_UNKNOWN : log->collector; // Not every JVM's lines need name theirs.
    table_cell(table, collector == COLLECTOR_UNKNOWN ? NAN : 0, collector_names[collector].name);
    table_cell(table, log->span, words_time(log->span).text);
    words_spread_cells(table, &summary->all);
    table_cell(table, summary->paused_share, words_paused(summary).text);
    table_cell(table, log->stall_count, stalls);
    table_cell(table, summary->allocation_rate, words_allocation_rate(summary).text);
}

static void report_logs(char **paths, size_t count, Range range, const char *page) {
    GcLogs logs = gc_logs_read(paths, count);
    range_apply(range, &logs);
    AUTO_FREE char *folder = common_folder(&logs);
    Report report = {.heading = "Garbage collection report", .subject = folder, .method = ""};
    add_columns(&report.table);
    for (size_t i = 0; i < logs.count; i++) {
        const GcLog *log = &logs.items[i];
        gc_log_warn(log);
        VECTOR_PUSH(&report.logs, (ReportLog){log->name + strlen(folder), summary_of(log), .row = i, .hue = i});
        add_row(&report.table, &report.logs.items[i]);
    }
    report_write(page, &report);
}

static int run(int argc, char **argv) {
    enum { OPTION_FROM = 1, OPTION_TO };
    static const struct option known[] = {{"output", required_argument, NULL, 'o'},
                                          {"from", required_argument, NULL, OPTION_FROM},
                                          {"to", required_argument, NULL, OPTION_TO},
                                          {0}};
    const char *page = NULL;
    Range range = {0};
    bool has_range = false;
    for (int option; (option = getopt_long(argc, argv, ":o:", known, NULL)) != -1;) {
        has_range |= option != 'o';
        switch (option) {
        case 'o': page = optarg; break;
        case OPTION_FROM: range.from = range_bound("--from", optarg); break;
        case OPTION_TO: range.to = range_bound("--to", optarg); break;
        default: command_fail_option(option, argv);
        }
    }
    if (!page) fail("name the page with -o PAGE.html; see gari-lab report --help");
    page_check_path(page);

    const char *recording = NULL;
    for (int i = optind; i < argc; i++)
        if (flight_is_recording(argv[i])) recording = argv[i];
    if (recording && (argc - optind > 1 || has_range))
        fail("%s is a flight recording, which is drawn alone and whole", printable_text(recording));
    if (recording)
        flight_write_page(recording, page);
    else
        report_logs(argv + optind, (size_t)(argc - optind), range, page);
    AUTO_FREE char *shown = printable_text(page);
    fprintf(stderr, "Wrote %s\n", shown);
    return 0;
}

const Command report_command = {
    .name = "report",
    .arguments = "[OPTION...] LOG... -o PAGE",
    .summary = "Draws GC logs side by side, or a flight recording, in one HTML page that works offline.",
    .details =
        "It reads the logs that stats reads. The page has their figures, what they show, and charts of the pauses,\n"
        "the heap, the percentiles and the minimum mutator utilisation.\n"
        "In place of the logs it takes one flight recording (.jfr) of gari or HotSpot, and draws flame graphs of time\n"
        "and of allocation, the pauses and the waits.\n\n"
        "  -o PAGE         the file to write\n" RANGE_HELP,
    .run = run,
};
