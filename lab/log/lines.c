#include "lab/log/lines.h"

#include "support/heap/hprof.h"

#define CHUNK_SIZE (256 * KB)

// A record has under 1 KB, but the program's own output may stand between the records.
#define LONGEST_LINE (16 * MB)

// A log that was truncated while the JVM had it open starts with as many zero bytes as it had lost. A file has an end,
// so it may have any number. A pipe or a device may have none.
#define MOST_PIPED_ZEROS (256 * MB)

// No encoding puts more zero bytes than this between two characters of ASCII.
#define ZEROS_IN_TEXT 3

typedef struct {
    LineVisitor *visit;
    void *context;
    size_t number;
    size_t zeros; // How many zero bytes have come since the last other one.
} Lines;

// GC records are ASCII, and in UTF-16 of either byte order that is the same bytes with zeros between them. So dropping
// the zeros reads it, even where a file changes its encoding halfway. A longer run of them is a hole in the file, and
// one zero is kept to end the line there. Returns the new end.
static char *drop_zeros(Lines *lines, char *start, char *end) {
    size_t size = (size_t)(end - start);
    if (!memchr(start, 0, size)) {
        lines->zeros = 0;
        return end;
    }
    if (lines->zeros > ZEROS_IN_TEXT && memcmp(start, start + 1, size - 1) == 0) {
        lines->zeros += size;
        return start;
    }
    char *kept = start;
    for (const char *at = start; at < end; at++) {
        lines->zeros = *at ? 0 : lines->zeros + 1;
        if (*at || lines->zeros == ZEROS_IN_TEXT + 1) *kept++ = *at;
    }
    return kept;
}

// Visits the whole lines, and returns where the unfinished one starts. A line ends at LF, CRLF, CR or a hole.
static char *visit_lines(Lines *lines, char *line, char *end) {
    for (*end = '\0';;) {
        char *stop = line + strcspn(line, "\r\n");
        if (stop == end || (*stop == '\r' && stop + 1 == end)) return line;
        char ending = *stop;
        *stop = '\0';
        if (*line) lines->visit(lines->context, line, lines->number);
        lines->number += ending != '\0';
        line = stop + (ending == '\r' && stop[1] == '\n' ? 2 : 1);
    }
}

// A byte-order mark needs no care: like a container's prefix, it is something that stands before a record.
const char *lines_pull(ByteSource source, LineVisitor *visit, void *context) {
    Lines lines = {visit, context, .number = 1};
    AUTO_FREE char *buffer = allocate_zeroed(LONGEST_LINE + sizeof "\r\n", 1);
    for (size_t kept = 0;;) {
        if (kept > LONGEST_LINE && buffer[LONGEST_LINE] != '\r')
            return text_format("is no GC log: line %zu is longer than the limit of %zu MB", lines.number,
                               LONGEST_LINE / MB);
        if (lines.zeros > MOST_PIPED_ZEROS && source.may_not_end)
            return text_format("is no GC log: line %zu has more zero bytes than the limit of %zu MB for a pipe or a "
                               "device",
                               lines.number, MOST_PIPED_ZEROS / MB);
        char *end = buffer + kept;
        size_t count = source.read(source.context, end, MIN(CHUNK_SIZE, MAX(LONGEST_LINE + 1 - kept, 1)));
        end = drop_zeros(&lines, end, end + count);
        if (count > 0 && end == buffer + kept) continue;
        if (count == 0) *end++ = '\n';
        char *rest = visit_lines(&lines, buffer, end);
        if (count == 0) return NULL;
        kept = (size_t)(end - rest);
        memmove(buffer, rest, kept);
    }
}

static size_t read_member(void *input, char *buffer, size_t size) {
    input_show_progress(input, "Reading");
    return input_read(input, buffer, size);
}

const char *lines_read(Input *input, LineVisitor *visit, void *context) {
    if (input_starts_with(input, HPROF_MAGIC)) return "is a heap dump: read it with gari-lab heap";
    const char *problem = lines_pull((ByteSource){read_member, input, input->size == 0}, visit, context);
    return input->problem ? input->problem : problem;
}
