// Reads files into logs. Each file is first read alone, to see which stretch of a run it covers. Files that continue
// each other are then read again as one text, because a record can start in one part and end in the next.
#include "lab/log/gc_log.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/log/legacy.h"
#include "lab/log/lines.h"
#include "lab/log/rotation.h"
#include "lab/log/shenandoah.h"
#include "lab/log/unified.h"
#include "support/printable.h"

#define NO_RECORDS "holds no GC records: a JVM writes them with -Xlog:gc*, or up to JDK 8 with -XX:+PrintGCDetails"

typedef struct {
    Builder builder;
    UnifiedParser unified;
    LegacyParser legacy;
} Reader;

static char *shown_name(const char *path) { return printable_text(text_equals(path, "-") ? "standard input" : path); }

static void read_line(void *context, const char *line, size_t number) {
    Reader *reader = context;
    reader->builder.line = number;
    if (!unified_read(&reader->unified, &reader->builder, line)) legacy_read(&reader->legacy, &reader->builder, line);
    shenandoah_read(&reader->builder, line);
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
        one_stem &= rotation_share_stem(first, part);
        first->position = MIN(first->position, part->position);
        free(part->log.pauses.items);
        free(part->log.heap.items);
    }
    const char *problem = read_parts(first);
    if (problem) fail("a part of %s %s", shown_name(first->path), problem);
    Span stem = one_stem ? rotation_stem(first->path) : span_of(first->path);
    AUTO_FREE char *name = text_format("%.*s (%zu parts)", (int)stem.length, stem.start, first->log.files.count);
    first->log.name = printable_text(name);
    if (gap) VECTOR_PUSH(&first->log.warnings, gap);
}

static int by_position(const void *a, const void *b) {
    return compare_numbers((double)((const Part *)a)->position, (double)((const Part *)b)->position);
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
    rotation_link(parts, count);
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
