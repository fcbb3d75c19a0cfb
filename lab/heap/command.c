// gari-lab heap: what fills a heap dump, and what keeps it.
#include "lab/command.h"

#include <getopt.h>

#include "lab/heap/dump_graph.h"
#include "lab/heap/json.h"
#include "lab/progress.h"
#include "support/heap/report.h"
#include "support/quantity.h"

enum { OPTION_JSON = 1, OPTION_TOP };

static void run(int argc, char **argv) {
    static const struct option known[] = {
        {"json", no_argument, NULL, OPTION_JSON}, {"top", required_argument, NULL, OPTION_TOP}, {0}};
    bool json = false;
    uint64_t rows = 10;
    for (int option; (option = getopt_long(argc, argv, ":", known, NULL)) != -1;) {
        if (option == OPTION_JSON)
            json = true;
        else if (option != OPTION_TOP)
            command_fail_option(option, argv);
        else if (!quantity_parse(optarg, &rows) || rows == 0)
            fail("--top needs a whole number from 1 up, not %s", optarg);
    }
    if (optind != argc - 1) fail("name one heap dump; see gari-lab heap --help");

    HeapGraph graph;
    progress_show("Reading objects", 0, 0);
    dump_graph_read(argv[optind], &graph);
    progress_show("Finding what retains what", 0, 0);
    HeapAnalysis analysis = heap_analyze(&graph, rows);
    progress_clear();
    if (json)
        heap_json_print(stdout, &analysis);
    else
        heap_report_print(stdout, &analysis, false);
    heap_analysis_release(&analysis);
    heap_graph_release(&graph);
}

const Command heap_command = {
    .name = "heap",
    .arguments = "DUMP [--json] [--top N]",
    .summary = "Finds the leak in an HPROF heap dump of gari or HotSpot.",
    .details =
        "It prints the objects that retain the most, each with its path from a root, and a histogram of classes.\n"
        "A JVM writes a dump with -XX:+HeapDumpOnOutOfMemoryError. It may be compressed.\n\n"
        "  --json     print JSON\n"
        "  --top N    the number of rows in each table (10)\n",
    .run = run,
};
