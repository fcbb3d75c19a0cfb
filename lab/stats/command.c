// gari-lab stats: the figures of GC logs.
#include "lab/command.h"

#include <getopt.h>

#include "lab/gate.h"
#include "lab/stats/export.h"
#include "lab/stats/range.h"
#include "lab/stats/text.h"

enum { OPTION_JSON = 1, OPTION_CSV, OPTION_FROM, OPTION_TO, OPTION_FAIL_IF };

typedef struct {
    Format format;
    Range range;
    Gate gate;
} Options;

static Options parse(int argc, char **argv) {
    static const struct option known[] = {{"json", no_argument, NULL, OPTION_JSON},
                                          {"csv", no_argument, NULL, OPTION_CSV},
                                          {"from", required_argument, NULL, OPTION_FROM},
                                          {"to", required_argument, NULL, OPTION_TO},
                                          {"fail-if", required_argument, NULL, OPTION_FAIL_IF},
                                          {0}};
    Options options = {0};
    for (int option; (option = getopt_long(argc, argv, ":", known, NULL)) != -1;) {
        switch (option) {
        case OPTION_JSON: format_choose(&options.format, FORMAT_JSON); break;
        case OPTION_CSV: format_choose(&options.format, FORMAT_CSV); break;
        case OPTION_FROM: options.range.from = range_bound("--from", optarg); break;
        case OPTION_TO: options.range.to = range_bound("--to", optarg); break;
        case OPTION_FAIL_IF: gate_add(&options.gate, optarg, export_figures()); break;
        default: command_fail_option(option, argv);
        }
    }
    return options;
}

static int run(int argc, char **argv) {
    Options options = parse(argc, argv);
    GcLogs logs = gc_logs_read(argv + optind, (size_t)(argc - optind));
    range_apply(options.range, &logs);
    AUTO_FREE Summary *summaries = allocate_zeroed(logs.count, sizeof *summaries);
    json_t *rows = json_array();
    for (size_t i = 0; i < logs.count; i++) {
        gc_log_warn(&logs.items[i]);
        summaries[i] = summary_of(&logs.items[i]);
        json_array_append_new(rows, export_row(&summaries[i]));
    }
    if (options.format == FORMAT_JSON) rows_print(stdout, rows, FORMAT_JSON);
    if (options.format == FORMAT_CSV) export_csv(stdout, summaries, logs.count);
    for (size_t i = 0; options.format == FORMAT_TEXT && i < logs.count; i++) {
        if (i > 0) fputs("\n\n", stdout);
        summary_print(stdout, &summaries[i]);
    }
    fflush(stdout);
    bool passes = true;
    for (size_t i = 0; i < logs.count; i++)
        passes &= gate_passes(&options.gate, logs.items[i].name, json_array_get(rows, i));
    json_decref(rows);
    return passes ? 0 : GATE_FAILED;
}

const Command stats_command = {
    .name = "stats",
    .arguments = "[OPTION...] LOG...",
    .summary = "Sums up the pauses in GC logs of gari, HotSpot or OpenJ9.",
    .details =
        "It reads unified logs (-Xlog:gc*), those of JDK 6 to 8, and OpenJ9's verbosegc. With - or no LOG it reads\n"
        "standard input. A LOG may be compressed, or an archive of logs. The parts of a rotated log count as one.\n\n"
        "  --json          print an array with an object for each log\n"
        "  --csv           print a row for each log and kind of pause\n" RANGE_HELP GATE_HELP,
    .run = run,
};
