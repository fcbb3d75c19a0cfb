// gari-lab min-heap: the least heap in which a program completes, under each collector.
#include "lab/command.h"

#include "lab/compare/export.h"
#include "lab/compare/request.h"
#include "lab/compare/search.h"
#include "lab/compare/verdict.h"
#include "lab/table.h"
#include "support/figure.h"
#include "support/printable.h"

static void add_row(Table *table, json_t *rows, const LeastHeap *least) {
    AUTO_FREE char *label = contender_label(&least->first);
    Field heap = {"min_heap_mb", least->heap ? (double)least->heap / MB : NAN, FIELD_COUNT};
    json_array_append_new(rows, row_add(export_contender(&least->first, label), &heap, 1));
    table_row(table, label);
    if (least->heap) table_cell(table, heap.value, figure_count(least->heap / MB).text);
    AUTO_FREE char *why = !least->heap ? text_format("failed: %s", least->first.failure)
                          : least->why ? text_format("%s MB: %s", figure_count(least->too_small / MB).text, least->why)
                                       : text_format("none");
    table_cell(table, NAN, why);
}

static int run(int argc, char **argv) {
    static const Column columns[] = {
        {"Collector", .is_text = true}, {.title = "Least heap MB"}, {"Largest heap that failed", .is_text = true}};
    Request request = request_read(argc, argv, NULL);
    Comparison *comparison = &request.comparison;
    Table table = {0};
    table_columns(&table, columns, COUNT_OF(columns));
    json_t *rows = json_array();
    bool has_result = false;
    for (size_t i = 0, count = comparison->contenders.count; i < count; i++) {
        LeastHeap least = search_least_heap(&comparison->contenders.items[i], comparison, count - i - 1);
        if (least.heap || least.first.failure) add_row(&table, rows, &least);
        has_result |= least.heap != 0;
    }
    fputc('\n', stderr);
    if (request.format == FORMAT_TEXT)
        table_print(stdout, &table);
    else
        rows_print(stdout, rows, request.format);
    Findings caveat = verdict_on_jvms(comparison);
    if (has_result && caveat.count) {
        FILE *out = request.format == FORMAT_TEXT ? stdout : stderr;
        fputc('\n', out);
        findings_print(out, &caveat);
    }
    fflush(stdout);
    fprintf(stderr, "\nThe logs and the output are in %s\n", printable_text(comparison->folder));
    trials_finish();
    if (!has_result) fail("every run failed");
    return 0;
}

const Command min_heap_command = {
    .name = "min-heap",
    .arguments = "[OPTION...] -- JAVA-ARGUMENTS",
    .summary = "Finds the least heap in which a program completes, under each collector.",
    .details =
        "It searches downwards from the -Xmx of JAVA-ARGUMENTS, or else from the JVM's default, to within 2% or 1 MB.\n"
        "That takes about ten runs for each row.\n\n" CONTENDERS_HELP
        "  --runs N        count a heap only if N runs complete in it\n"
        "  --timeout S     count a run as failed after S seconds (20 times the first run, and at least 20)\n",
    .run = run,
};
