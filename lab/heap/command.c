// gari-lab heap: what fills a heap dump and what keeps it, or what grew since an earlier one.
#include "lab/command.h"

#include <getopt.h>

#include "lab/heap/dump_graph.h"
#include "lab/heap/growth_report.h"
#include "lab/heap/json.h"
#include "lab/heap/tree.h"
#include "lab/page/page.h"
#include "lab/progress.h"
#include "support/heap/report.h"
#include "support/printable.h"
#include "support/quantity.h"

PAGE_ASSET(heap_body, "lab/heap/heap.html");
PAGE_ASSET(heap_style, "lab/heap/heap.css");
PAGE_ASSET(heap_script, "lab/heap/heap.js");

enum { OPTION_JSON = 1, OPTION_TOP };

typedef struct {
    bool json;
    uint64_t rows;
    const char *page;
    const char *earlier, *dump; // `earlier` may be NULL.
} Options;

static Options parse(int argc, char **argv) {
    static const struct option known[] = {{"json", no_argument, NULL, OPTION_JSON},
                                          {"top", required_argument, NULL, OPTION_TOP},
                                          {"output", required_argument, NULL, 'o'},
                                          {0}};
    Options options = {.rows = 10};
    for (int option; (option = getopt_long(argc, argv, ":o:", known, NULL)) != -1;) {
        if (option == OPTION_JSON)
            options.json = true;
        else if (option == 'o')
            options.page = optarg;
        else if (option != OPTION_TOP)
            command_fail_option(option, argv);
        else if (!quantity_parse(optarg, &options.rows) || options.rows == 0)
            fail("--top needs a whole number from 1 up, not %s", optarg);
    }
    if (optind == argc || argc - optind > 2) fail("name one heap dump, or two to compare; see gari-lab heap --help");
    options.earlier = argc - optind == 2 ? argv[optind] : NULL;
    options.dump = argv[argc - 1];
    if (options.page) page_check_path(options.page);
    return options;
}

// With a `growth`, the dump is added to that.
static HeapAnalysis analyze(const char *path, HeapGraph *graph, size_t rows, Growth *growth, Dump dump) {
    progress_show("Reading objects", 0, 0);
    dump_graph_read(path, graph);
    progress_show("Finding what retains what", 0, 0);
    HeapAnalysis analysis = heap_analyze(graph, rows);
    if (growth) growth_add(growth, dump, graph, &analysis);
    progress_clear();
    return analysis;
}

static void write_page(const Options *options, HeapGraph *graph, const HeapAnalysis *analysis, const Growth *growth) {
    AUTO_FREE char *name = printable_text(options->dump), *shown_page = printable_text(options->page);
    json_t *data =
        json_pack("{ss so so}", "subject", name, "analysis", heap_json(analysis), "tree", heap_tree_json(graph));
    if (growth) {
        AUTO_FREE char *summary = growth_summary(growth), *earlier = printable_text(options->earlier);
        Table holders = growth_holder_table(growth), classes = growth_class_table(growth);
        json_object_set_new(data, "growth",
                            json_pack("{ss ss s[oo]}", "earlier", earlier, "summary", summary, "tables",
                                      table_json(&holders), table_json(&classes)));
    }
    bool is_private = page_source_is_private(options->dump) || (growth && page_source_is_private(options->earlier));
    page_write(options->page, &(Page){"gari-lab heap", heap_style, heap_body, (const char *const[]){heap_script, NULL},
                                      data, is_private});
    json_decref(data);
    fprintf(stderr, "Wrote %s\n", shown_page);
}

static void print(const Options *options, const HeapAnalysis *analysis, const Growth *growth) {
    if (options->json) {
        json_t *object = growth ? growth_json(growth) : heap_json(analysis);
        json_dumpf(object, stdout, JSON_INDENT(2));
        putchar('\n');
        json_decref(object);
    } else if (growth) {
        growth_print(stdout, growth);
    } else {
        heap_report_print(stdout, analysis, false);
    }
    fflush(stdout);
}

static int run(int argc, char **argv) {
    Options options = parse(argc, argv);
    Growth *growth = options.earlier ? &(Growth){0} : NULL;
    HeapGraph graph;
    if (growth) {
        HeapAnalysis earlier = analyze(options.earlier, &graph, options.rows, growth, DUMP_BEFORE);
        heap_analysis_release(&earlier);
        heap_graph_release(&graph);
    }
    HeapAnalysis analysis = analyze(options.dump, &graph, options.rows, growth, DUMP_AFTER);
    if (growth) growth_finish(growth, options.rows);
    print(&options, &analysis, growth);
    if (options.page) write_page(&options, &graph, &analysis, growth);
    heap_analysis_release(&analysis);
    heap_graph_release(&graph);
    return 0;
}

const Command heap_command = {
    .name = "heap",
    .arguments = "DUMP [LATER-DUMP] [OPTION...]",
    .summary = "Finds the leak in an HPROF heap dump of gari or HotSpot, or what grew between two.",
    .details =
        "For one dump it prints the objects that retain the most, each with its path from a root, and a histogram of\n"
        "classes. For two it prints the holders and the classes that grew.\n"
        "A JVM writes a dump with -XX:+HeapDumpOnOutOfMemoryError. It may be compressed.\n\n"
        "  --json     print JSON\n"
        "  --top N    the number of rows in each table (10)\n"
        "  -o PAGE    also write a page with the dominator tree and the paths to roots\n",
    .run = run,
};
