#include "support/heap/report.h"

#include "support/figure.h"

static Figure share_of(const HeapAnalysis *analysis, uint64_t bytes) {
    return figure_decimal(bytes * 100, analysis->reachable.bytes, "%");
}

static void print_suspect(FILE *out, const HeapAnalysis *analysis, size_t index) {
    const HeapSuspect *suspect = &analysis->suspects[index];
    const HeapTally *holder = &suspect->holder;
    bool many = holder->count > 1;
    fprintf(out, "\nSuspect %zu: %s %s %s %s (%s)\n  The most of that:\n", index + 1,
            many ? figure_count(holder->count).text : "one", holder->name, many ? "objects retain" : "retains",
            figure_size(holder->bytes).text, share_of(analysis, holder->bytes).text);
    for (const HeapTally *row = suspect->contents; row < suspect->contents + suspect->content_count; row++)
        fprintf(out, "    %s in %s %s\n", figure_size(row->bytes).text, figure_count(row->count).text, row->name);
    fprintf(out, "  The path from a root%s:\n", many ? " into the largest" : "");
    heap_path_print(out, &suspect->path, "    ");
}

static void print_loaders(FILE *out, const HeapLoaders *loaders) {
    bool many = loaders->loader_count > 1;
    fprintf(out, "\nClass loaders: %s %s %s alive, with %s %s\n",
            many ? figure_count(loaders->loader_count).text : "one", loaders->name, many ? "objects are" : "is",
            figure_count(loaders->class_count).text, loaders->class_count > 1 ? "classes" : "class");
    if (loaders->copies > 1)
        fprintf(out, "  %s is loaded %s times.\n", loaders->repeated_class, figure_count(loaders->copies).text);
    fprintf(out, "  The path from a root%s:\n", many ? " to one of them" : "");
    heap_path_print(out, &loaders->path, "    ");
}

static void print_tables(FILE *out, const HeapAnalysis *analysis) {
    fprintf(out, "\n%12s %7s %13s  %s\n", "Own size", "Share", "Objects", "Class");
    for (size_t i = 0; i < analysis->histogram.count; i++) {
        const HeapTally *row = &analysis->histogram.items[i];
        fprintf(out, "%12s %7s %13s  %s\n", figure_size(row->bytes).text, share_of(analysis, row->bytes).text,
                figure_count(row->count).text, row->name);
    }
    fprintf(out, "\n%12s %7s  %s\n", "Retained", "Share", "Object at the top of the dominator tree");
    for (size_t i = 0; i < analysis->dominators.count; i++) {
        const HeapTally *row = &analysis->dominators.items[i];
        fprintf(out, "%12s %7s  %s\n", figure_size(row->bytes).text, share_of(analysis, row->bytes).text, row->name);
    }
}

void heap_report_print(FILE *out, const HeapAnalysis *analysis, bool metaspace_is_full) {
    fprintf(out, "Strongly reachable: %s in %s objects\n", figure_size(analysis->reachable.bytes).text,
            figure_count(analysis->reachable.count).text);
    if (analysis->unreachable.count > 0)
        fprintf(out, "Weakly reachable or dead, and not counted below: %s in %s objects\n",
                figure_size(analysis->unreachable.bytes).text, figure_count(analysis->unreachable.count).text);
    if (analysis->loaders.name && (analysis->loaders.suspicious || metaspace_is_full))
        print_loaders(out, &analysis->loaders);
    if (metaspace_is_full) return;
    for (size_t i = 0; i < analysis->suspect_count; i++) print_suspect(out, analysis, i);
    if (analysis->suspect_count == 0) fputs("\nNo suspect: no object or class retains a tenth of the heap.\n", out);
    print_tables(out, analysis);
}
