// Reads files into logs, and finds the files that are parts of one rotated log.
//
// Names alone cannot tell: a JVM that starts also renames the previous run's gc.log to gc.log.0, and the numbers of the
// parts go round in a circle. So each file is first read alone, to see which stretch of a run it covers. Files that
// continue each other are then read again as one text, because a record can start in one part and end in the next.
#include "lab/log/gc_log.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/log/legacy.h"
#include "lab/log/lines.h"
#include "lab/log/unified.h"
#include "support/printable.h"

#define NO_RECORDS "holds no GC records: a JVM writes them with -Xlog:gc*, or up to JDK 8 with -XX:+PrintGCDetails"

typedef struct {
    Builder builder;
    UnifiedParser unified;
    LegacyParser legacy;
} Reader;

typedef struct Part {
    const char *path;
    size_t position;   // On the command line.
    bool is_regular;   // It can be read again.
    bool has_namesake; // Another file has the same stem.
    struct timespec written;
    Extent extent;
    GcLog log; // Of this part alone.
    struct Part *previous, *next;
} Part;

static char *shown_name(const char *path) { return printable_text(text_equals(path, "-") ? "standard input" : path); }

static void read_line(void *context, const char *line, size_t number) {
    Reader *reader = context;
    reader->builder.line = number;
    if (!unified_read(&reader->unified, &reader->builder, line)) legacy_read(&reader->legacy, &reader->builder, line);
}

// Reads a part and those after it into the part's log. Returns NULL, or what is wrong with one of the files.
static const char *read_parts(Part *first) {
    Reader reader = {.builder = builder_start()};
    Builder *builder = &reader.builder;
    for (Part *part = first; part; part = part->next) VECTOR_PUSH(&builder->log.files, shown_name(part->path));
    size_t index = 0;
    for (Part *part = first; part; part = part->next) {
        builder->file = builder->log.files.items[index++];
        const char *problem = lines_read(part->path, read_line, &reader);
        if (problem) return problem;
    }
    legacy_abandon(&reader.legacy, builder);
    first->log = builder_finish(builder);
    first->log.name = shown_name(first->path);
    first->extent = builder->extent;
    return NULL;
}

static bool is_log(const Part *part) { return part->extent.has_records || part->extent.has_header; }

static const char *why_no_log(const Part *part) {
    return part->log.unread_lines ? text_format("holds no whole GC record. %s", part->log.warnings.items[0])
                                  : NO_RECORDS;
}

const char *gc_log_read(const char *path, GcLog *log) {
    Part part = {.path = path};
    const char *problem = read_parts(&part);
    *log = part.log;
    return problem ? problem : is_log(&part) ? NULL : why_no_log(&part);
}

void gc_log_warn(const GcLog *log) {
    for (size_t i = 0; i < log->warnings.count; i++)
        fprintf(stderr, "Warning: %s: %s\n", log->name, log->warnings.items[i]);
}

// ---- Rotation ----

// The path without ".3" or ".3.current".
static Span stem_of(const char *path) {
    const char *end = path + strlen(path);
    if (end - path > 8 && text_equals(end - 8, ".current")) end -= 8;
    const char *digits = end;
    while (digits > path && is_digit(digits[-1])) digits--;
    if (digits < end && digits > path && digits[-1] == '.') end = digits - 1;
    return (Span){path, (size_t)(end - path)};
}

static bool share_stem(const Part *a, const Part *b) {
    Span first = stem_of(a->path), second = stem_of(b->path);
    return first.length == second.length && memcmp(first.start, second.start, first.length) == 0;
}

// Every comparison with NAN is false, so what a log does not hold speaks neither for nor against.
static bool continues(const Part *earlier, const Part *later) {
    const Extent *a = &earlier->extent, *b = &later->extent;
    const double disorder = 100 * MILLISECOND; // A thread takes its stamp before it queues for the log.
    CollectorId first = earlier->log.collector, second = later->log.collector;
    if (!earlier->is_regular || !later->is_regular || text_equals(earlier->path, later->path)) return false;
    if (b->has_header && (a->has_header || a->has_records)) return false;
    if (b->first_stamp < a->last_stamp - disorder) return false;
    if (isnan(b->first_stamp) && b->first_id == 0 && a->highest_id > 1) return false;
    if (share_stem(earlier, later)) return true;
    // Parts that were renamed are known by their GC numbers.
    if (earlier->has_namesake || later->has_namesake || b->first_stamp < a->last_stamp) return false;
    bool same_collector = first == second || first == COLLECTOR_UNKNOWN || second == COLLECTOR_UNKNOWN;
    return same_collector && b->first_id > 0 && fabs(b->first_id - a->highest_id) <= 1;
}

static int compare(double a, double b) { return (a > b) - (a < b); }

static int by_age(const void *first, const void *second) {
    const Part *a = first, *b = second;
    const double keys[][2] = {
        {fmax(a->extent.first_stamp, -1), fmax(b->extent.first_stamp, -1)},
        {fmax(a->extent.last_stamp, -1), fmax(b->extent.last_stamp, -1)},
        {fmax(a->extent.highest_id, -1), fmax(b->extent.highest_id, -1)},
        {fmax(a->extent.first_id, -1), fmax(b->extent.first_id, -1)},
        {(double)a->written.tv_sec, (double)b->written.tv_sec},
        {(double)a->written.tv_nsec, (double)b->written.tv_nsec},
        {(double)a->position, (double)b->position},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) return compare(keys[i][0], keys[i][1]);
    }
    return 0;
}

// Each part joins the chain that it continues and that ends last.
static void link_parts(Part *parts, size_t count) {
    qsort(parts, count, sizeof *parts, by_age);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) parts[i].has_namesake |= i != j && share_stem(&parts[i], &parts[j]);
    }
    for (Part *part = parts; part < parts + count; part++) {
        for (Part *earlier = parts; earlier < part; earlier++) {
            if (earlier->next || !continues(earlier, part)) continue;
            if (!part->previous || !(earlier->extent.last_stamp < part->previous->extent.last_stamp))
                part->previous = earlier;
        }
        if (part->previous) part->previous->next = part;
    }
}

static void join_parts(Part *first) {
    char *gap = NULL;
    double highest = NAN;
    bool one_stem = true;
    for (Part *part = first; part; part = part->next) {
        if (!gap && part->extent.first_id > highest + 2)
            gap = text_format("A part is missing between GC(%.0f) and GC(%.0f), so the share of time paused and the "
                              "allocation rate are too low.",
                              highest, part->extent.first_id);
        highest = fmax(highest, part->extent.highest_id);
        one_stem &= share_stem(first, part);
        first->position = MIN(first->position, part->position);
        free(part->log.pauses.items);
        free(part->log.heap.items);
    }
    const char *problem = read_parts(first);
    if (problem) fail("a part of %s %s", shown_name(first->path), problem);
    Span stem = one_stem ? stem_of(first->path) : span_of(first->path);
    AUTO_FREE char *name = text_format("%.*s (%zu parts)", (int)stem.length, stem.start, first->log.files.count);
    first->log.name = printable_text(name);
    if (gap) VECTOR_PUSH(&first->log.warnings, gap);
}

static int by_position(const void *a, const void *b) {
    return compare((double)((const Part *)a)->position, (double)((const Part *)b)->position);
}

GcLogs gc_logs_read(char *const *paths, size_t count) {
    static char *const standard_input[] = {"-"};
    if (count == 0) {
        if (isatty(STDIN_FILENO)) fail("name a GC log, or pipe one in");
        paths = standard_input;
        count = 1;
    }
    AUTO_FREE Part *parts = allocate_zeroed(count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        struct stat status = {0};
        bool is_regular = !text_equals(paths[i], "-") && stat(paths[i], &status) == 0 && S_ISREG(status.st_mode);
        parts[i] = (Part){.path = paths[i], .position = i, .is_regular = is_regular, .written = status.st_mtim};
        const char *problem = read_parts(&parts[i]);
        if (problem) fail("%s %s", shown_name(paths[i]), problem);
    }
    link_parts(parts, count);
    for (Part *part = parts; part < parts + count; part++) {
        if (!part->previous && part->next) join_parts(part);
    }

    qsort(parts, count, sizeof *parts, by_position);
    GcLogs logs = {0};
    for (Part *part = parts; part < parts + count; part++) {
        if (part->previous) continue;
        if (!is_log(part)) fail("%s %s", part->log.name, why_no_log(part));
        VECTOR_PUSH(&logs, part->log);
    }
    return logs;
}
