// Reads files into logs. Each file is first read alone, to see which stretch of a run it covers. Files that continue
// each other are then read again as one text, because a record can start in one part and end in the next.
#include "lab/log/gc_log.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/log/reader.h"
#include "lab/log/rotation.h"
#include "support/printable.h"

#define LEFT_OUT "Warning: %s is left out. It %s\n"

static char *shown_name(const char *path) { return printable_text(text_equals(path, "-") ? "standard input" : path); }

static void finish_part(Part *part, Reader *reader) {
    part->log = reader_finish(reader);
    part->log.name = shown_name(part->name);
    part->extent = reader->builder.extent;
}

// Reads the input's current member as a log of its own. Returns false if it is not even text.
static bool read_alone(Part *part, Input *input) {
    Reader reader = {.builder = builder_start()};
    VECTOR_PUSH(&reader.builder.log.files, shown_name(part->name));
    const char *problem = reader_read(&reader, input, reader.builder.log.files.items[0]);
    finish_part(part, &reader);
    part->problem = problem ? problem : reader_why_no_log(&reader);
    return !problem;
}

// Reads a part and those after it again, into the part's log.
static void read_together(Part *first) {
    Reader reader = {.builder = builder_start()};
    Names *files = &reader.builder.log.files;
    for (Part *part = first; part; part = part->next) VECTOR_PUSH(files, shown_name(part->name));
    size_t index = 0;
    for (Part *part = first; part; part = part->next, index++) {
        Input input;
        input_open(&input, part->path);
        size_t found = 0;
        while (found <= part->member && input_next_member(&input)) found++;
        const char *problem = found > part->member ? reader_read(&reader, &input, files->items[index])
                              : input.problem      ? input.problem
                                                   : "has changed while it was read";
        input_close(&input);
        if (problem) fail("%s %s", files->items[index], problem);
    }
    finish_part(first, &reader);
    if (!reader_why_no_log(&reader)) first->problem = NULL;
}

const char *gc_log_read(const char *path, GcLog *log) {
    Part part = {.name = path, .problem = NO_RECORDS};
    Input input;
    input_open(&input, path);
    if (input_next_member(&input)) read_alone(&part, &input);
    input_close(&input);
    *log = part.log;
    return input.problem ? input.problem : part.problem;
}

void gc_log_add_up(GcLog *log) {
    Readings *totals = log->totals;
    for (size_t kind = 0; kind < READING_KINDS; kind++) totals[kind] = (Readings){0, NAN, NAN, NAN};
    for (size_t i = 0; i < log->readings.count; i++) {
        Readings *sum = &totals[log->readings.items[i].kind];
        double value = log->readings.items[i].value;
        *sum = (Readings){sum->count + 1, fmax(sum->total, 0) + value, fmax(sum->most, value), value};
    }
    double failures = fmax(totals[READING_ALLOCATION_FAILED].count, totals[READING_CYCLE_CANCELLED].count);
    if (!isnan(log->stall_count)) log->stall_count = fmax((double)log->stalls.count, failures);
}

void gc_log_start_late(GcLog *log) {
    if (log->heap.count == 0) return;
    log->allocating_since = log->heap.items[0].time;
    log->heap.items[0].allocated = 0;
    log->heap.items[0].promoted = NAN;
}

Moment gc_log_moment(const GcLog *log, double time) {
    if (log->clocks.count == 0) return (Moment){NAN, NAN, NAN, NAN};
    size_t low = 0, high = log->clocks.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(log->clocks.items[middle].time <= time ? &low : &high) = middle;
    }
    Moment known = log->clocks.items[low];
    return (Moment){time, known.uptime + (time - known.time), known.date + (time - known.time), known.zone};
}

void gc_log_warn(const GcLog *log) {
    for (size_t i = 0; i < log->warnings.count; i++)
        fprintf(stderr, "Warning: %s: %s\n", log->name, log->warnings.items[i]);
}

static void join_parts(Part *first) {
    assert(first);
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
        free(part->log.stops.items);
        free(part->log.readings.items);
    }
    read_together(first);
    Span stem = one_stem ? rotation_stem(first->name) : span_of(first->name);
    AUTO_FREE char *name = text_format("%.*s (%zu parts)", (int)stem.length, stem.start, first->log.files.count);
    first->log.name = printable_text(name);
    if (gap) VECTOR_PUSH(&first->log.warnings, gap);
}

static int by_position(const void *a, const void *b) {
    return compare_numbers((double)((const Part *)a)->position, (double)((const Part *)b)->position);
}

typedef VECTOR(Part) Parts;

// An archive may hold other files beside the logs. They are left out, with a warning.
static void add_parts(Parts *parts, const char *path) {
    struct stat status = {0};
    bool is_regular = !text_equals(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const char *problem = NULL;
    bool has_log = false;
    Input input;
    input_open(&input, path);
    for (size_t member = 0; input_next_member(&input); member++) {
        Part part = {path,
                     member,
                     input.member_name ? text_format("%s/%s", path, input.member_name) : path,
                     .position = parts->count,
                     .is_regular = is_regular,
                     .written = status.st_mtim};
        bool is_text = read_alone(&part, &input);
        has_log |= !input.member_name || !part.problem;
        if (is_text)
            VECTOR_PUSH(parts, part);
        else if (!input.member_name || input.problem)
            problem = part.problem;
        else
            fprintf(stderr, LEFT_OUT, part.log.name, part.problem);
    }
    input_close(&input);
    if (!problem) problem = input.problem ? input.problem : has_log ? NULL : "is an archive without a GC log";
    if (problem) fail("%s %s", shown_name(path), problem);
}

GcLogs gc_logs_read(char *const *paths, size_t count) {
    static char *const standard_input[] = {"-"};
    if (count == 0) {
        if (isatty(STDIN_FILENO)) fail("name a GC log, or pipe one in");
        paths = standard_input;
        count = 1;
    }
    Parts all = {0};
    for (size_t i = 0; i < count; i++) add_parts(&all, paths[i]);
    AUTO_FREE Part *parts = all.items;
    count = all.count;
    rotation_link(parts, count);
    for (Part *part = parts; part < parts + count; part++) {
        if (!part->previous && part->next) join_parts(part);
    }

    qsort(parts, count, sizeof *parts, by_position);
    GcLogs logs = {0};
    for (Part *part = parts; part < parts + count; part++) {
        if (part->previous) continue;
        bool is_member = part->name != part->path;
        if (!part->problem)
            VECTOR_PUSH(&logs, part->log);
        else if (is_member)
            fprintf(stderr, LEFT_OUT, part->log.name, part->problem);
        else
            fail("%s %s", part->log.name, part->problem);
    }
    return logs;
}
