#include "support/heap/report.h"

// A number in words, returned by value so that one call of printf can take several.
typedef struct {
    char text[32];
} Figure;

static Figure count_of(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%lu", count);
    Figure figure = {0};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) figure.text[at++] = ',';
        figure.text[at++] = digits[i];
    }
    return figure;
}

// The JDK sets the user's locale, in which printf's %f may write a comma.
static Figure decimal_of(uint64_t numerator, uint64_t denominator, const char *unit) {
    uint64_t tenths = (numerator * 10 + denominator / 2) / MAX(denominator, 1);
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%lu.%lu%s", tenths / 10, tenths % 10, unit);
    return figure;
}

static Figure size_of(uint64_t bytes) {
    if (bytes >= GB) return decimal_of(bytes, GB, " GB");
    if (bytes >= MB) return decimal_of(bytes, MB, " MB");
    if (bytes >= KB) return decimal_of(bytes, KB, " KB");
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%lu B", bytes);
    return figure;
}

static Figure share_of(const HeapAnalysis *analysis, uint64_t bytes) {
    return decimal_of(bytes * 100, analysis->reachable.bytes, "%");
}

static void print_path(FILE *out, const HeapPath *path) {
    fprintf(out, "    %s%s", text_equals(path->root_kind, "static") ? "static " : "", path->root);
    if (path->thread) fprintf(out, ", in thread \"%s\"", path->thread);
    fputc('\n', out);
    for (const HeapStep *step = path->steps; step < path->steps + path->step_count; step++) {
        if (step->skipped) fprintf(out, "      ... %s more steps ...\n", count_of(step->skipped).text);
        fprintf(out, "      %s%s-> %s", step->via ? step->via : "", step->via ? " " : "", step->object);
        if (step->repeats > 1) fprintf(out, " (%s times)", count_of(step->repeats).text);
        fputc('\n', out);
    }
}

static void print_suspect(FILE *out, const HeapAnalysis *analysis, size_t index) {
    const HeapSuspect *suspect = &analysis->suspects[index];
    const HeapTally *holder = &suspect->holder;
    bool many = holder->count > 1;
    fprintf(out, "\nSuspect %zu: %s %s %s %s (%s)\n  The most of that:\n", index + 1,
            many ? count_of(holder->count).text : "one", holder->name, many ? "objects retain" : "retains",
            size_of(holder->bytes).text, share_of(analysis, holder->bytes).text);
    for (const HeapTally *row = suspect->contents; row < suspect->contents + suspect->content_count; row++)
        fprintf(out, "    %s in %s %s\n", size_of(row->bytes).text, count_of(row->count).text, row->name);
    fprintf(out, "  The path from a root%s:\n", many ? " into the largest" : "");
    print_path(out, &suspect->path);
}

static void print_loaders(FILE *out, const HeapLoaders *loaders) {
    bool many = loaders->loader_count > 1;
    fprintf(out, "\nClass loaders: %s %s %s alive, with %s %s\n", many ? count_of(loaders->loader_count).text : "one",
            loaders->name, many ? "objects are" : "is", count_of(loaders->class_count).text,
            loaders->class_count > 1 ? "classes" : "class");
    if (loaders->copies > 1)
        fprintf(out, "  %s is loaded %s times.\n", loaders->repeated_class, count_of(loaders->copies).text);
    fprintf(out, "  The path from a root%s:\n", many ? " to one of them" : "");
    print_path(out, &loaders->path);
}

static void print_tables(FILE *out, const HeapAnalysis *analysis) {
    fprintf(out, "\n%12s %7s %13s  %s\n", "Own size", "Share", "Objects", "Class");
    for (size_t i = 0; i < analysis->histogram.count; i++) {
        const HeapTally *row = &analysis->histogram.items[i];
        fprintf(out, "%12s %7s %13s  %s\n", size_of(row->bytes).text, share_of(analysis, row->bytes).text,
                count_of(row->count).text, row->name);
    }
    fprintf(out, "\n%12s %7s  %s\n", "Retained", "Share", "Object at the top of the dominator tree");
    for (size_t i = 0; i < analysis->dominators.count; i++) {
        const HeapTally *row = &analysis->dominators.items[i];
        fprintf(out, "%12s %7s  %s\n", size_of(row->bytes).text, share_of(analysis, row->bytes).text, row->name);
    }
}

void heap_report_print(FILE *out, const HeapAnalysis *analysis, bool metaspace_is_full) {
    fprintf(out, "Strongly reachable: %s in %s objects\n", size_of(analysis->reachable.bytes).text,
            count_of(analysis->reachable.count).text);
    if (analysis->unreachable.count > 0)
        fprintf(out, "Weakly reachable or dead, and not counted below: %s in %s objects\n",
                size_of(analysis->unreachable.bytes).text, count_of(analysis->unreachable.count).text);
    if (analysis->loaders.name && (analysis->loaders.suspicious || metaspace_is_full))
        print_loaders(out, &analysis->loaders);
    if (metaspace_is_full) return;
    for (size_t i = 0; i < analysis->suspect_count; i++) print_suspect(out, analysis, i);
    if (analysis->suspect_count == 0) fputs("\nNo suspect: no object or class retains a tenth of the heap.\n", out);
    print_tables(out, analysis);
}
