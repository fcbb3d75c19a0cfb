#include "lab/log/reader.h"

#include "lab/log/order.h"
#include "lab/log/shenandoah.h"
#include "lab/log/unwrap.h"

static void look_for_other_vm(Builder *builder, const char *line) {
    static const struct {
        const char *text, *vm;
    } signs[] = {{"[memory ]", "JRockit"}, {"[memdbg ]", "JRockit"}, {"[gcpause]", "JRockit"},
                 {"[YC#", "JRockit"},      {"[OC#", "JRockit"},      {"<af type=", "IBM J9 before version 2.6"}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strstr(line, signs[i].text)) builder->other_vm = signs[i].vm;
    }
}

static void parse(Reader *reader, const char *line, const Heading *heading, size_t number) {
    Builder *builder = &reader->builder;
    builder->line = number;
    if (!unified_read(&reader->unified, builder, line, heading)) legacy_read(&reader->legacy, builder, line, heading);
    shenandoah_read(builder, line);
    if (!builder->extent.has_records && !builder->is_unified && !builder->other_vm) look_for_other_vm(builder, line);
}

// Two runs can start with the very same lines. They were no repeats if the first new line does not go on from where
// the log had got to.
static void settle_repeated_header(Reader *reader, const Heading *next) {
    const Extent *extent = &reader->builder.extent;
    if (isnan(heading_place(next))) return;
    AUTO_FREE char *header = reader->repeated_header;
    reader->repeated_header = NULL;
    if (next->stamp.time < extent->last_stamp || (next->id == 0 && extent->highest_id > 1)) {
        Heading heading = heading_of(header, false);
        parse(reader, header, &heading, reader->repeated_header_line);
    }
}

static void read_line(Reader *reader, const char *line, size_t number) {
    reader->builder.line = number;
    if (openj9_read(&reader->openj9, &reader->builder, line)) return;
    Heading heading = heading_of(line, builder_is_legacy(&reader->builder));
    if (!repeats_check(&reader->repeats, &heading)) {
        if (reader->repeated_header) settle_repeated_header(reader, &heading);
        parse(reader, line, &heading, number);
    } else if (heading_collector(heading.text)) {
        free(reader->repeated_header);
        reader->repeated_header = text_format("%s", line);
        reader->repeated_header_line = number;
    }
}

// A string of JSON can hold a record of several lines, which keep their order when the log is turned.
static void read_text(void *reader, char *text, size_t number) {
    for (char *end; (end = strchr(text, '\n')); text = end + 1) {
        *end = '\0';
        if (end > text && end[-1] == '\r') end[-1] = '\0';
        read_line(reader, text, number);
    }
    if (*text) read_line(reader, text, number);
}

// Text that was copied from a web page or a chat has no-break spaces.
static void restore_spaces(char *line) {
    static const char no_break_space[] = "\xC2\xA0";
    char *kept = strstr(line, no_break_space);
    if (!kept) return;
    for (const char *at = kept; *at;) *kept++ = scan_text(&at, no_break_space) ? ' ' : *at++;
    *kept = '\0';
}

static void unwrap_into(void *order, char *line, size_t number) {
    restore_spaces(line);
    unwrap_line(line, number, order_add, order);
}

const char *reader_read(Reader *reader, Input *input, const char *shown_name) {
    Order order = {.visit = read_text, .context = reader};
    reader->builder.file = shown_name;
    const char *problem = lines_read(input, unwrap_into, &order);
    order_flush(&order);
    return problem;
}

const char *reader_follow(Reader *reader, ByteSource source) {
    Order forwards = {.visit = read_text, .context = reader, .is_decided = true};
    return lines_pull(source, unwrap_into, &forwards);
}

GcLog reader_finish(Reader *reader) {
    openj9_finish(&reader->openj9, &reader->builder);
    free(reader->repeats.seen.items);
    free(reader->repeated_header);
    legacy_abandon(&reader->legacy, &reader->builder);
    return builder_finish(&reader->builder);
}

const char *reader_why_no_log(const Reader *reader) {
    const Builder *builder = &reader->builder;
    const GcLog *log = &builder->log;
    bool is_log = builder->extent.has_records || builder->extent.has_header || log->stops.count;
    if (builder->other_vm && (!is_log || log->is_openj9))
        return text_format("is a log of %s, which is not supported", builder->other_vm);
    if (is_log) return NULL;
    return log->unread_lines ? text_format("holds no whole GC record. %s", log->warnings.items[0]) : NO_RECORDS;
}
