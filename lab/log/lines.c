#include "lab/log/lines.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>

#include "lab/progress.h"
#include "support/heap/hprof.h"

#define CHUNK_SIZE MB

// A record has under 1 KB, but the program's own output may stand between the records.
#define LONGEST_LINE (16 * MB)

typedef struct {
    LineVisitor *visit;
    void *context;
    size_t number;
} Lines;

static bool starts_with(const char *bytes, size_t size, const char *magic) {
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool is_utf16(const char *bytes, size_t size) {
    if (starts_with(bytes, size, "\xFF\xFE") || starts_with(bytes, size, "\xFE\xFF")) return true;
    return size >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1];
}

static const char *why_not_text(const char *bytes, size_t size) {
    if (is_utf16(bytes, size)) return "is in UTF-16: convert it with `iconv -f UTF-16 -t UTF-8`";
    if (starts_with(bytes, size, "\x1F\x8B")) return "is compressed with gzip: unpack it, or pipe it in with zcat";
    if (starts_with(bytes, size, "PK\3\4")) return "is a zip archive: unpack it first";
    if (starts_with(bytes, size, HPROF_MAGIC)) return "is a heap dump: read it with gari-lab heap";
    return NULL;
}

// Docker and Fluent Bit keep each line of a container's output as a JSON object.
static void visit_line(const Lines *lines, const char *line) {
    json_t *wrapper = *line == '{' && strstr(line, "\"log\":") ? json_loads(line, 0, NULL) : NULL;
    const char *inner = json_string_value(json_object_get(wrapper, "log"));
    AUTO_FREE char *unwrapped = inner ? strndup(inner, strcspn(inner, "\r\n")) : NULL;
    lines->visit(lines->context, unwrapped ? unwrapped : line, lines->number);
    json_decref(wrapper);
}

// Visits the whole lines, and returns where the unfinished one starts. A line ends at LF, CRLF or CR. It also ends at a
// zero byte, because a log that was truncated while the JVM had it open starts with a run of those.
static char *visit_lines(Lines *lines, char *line, char *end) {
    for (*end = '\0';;) {
        while (line < end && !*line) line++;
        char *stop = line + strcspn(line, "\r\n");
        if (stop == end || (*stop == '\r' && stop + 1 == end)) return line;
        char ending = *stop;
        *stop = '\0';
        if (*line) visit_line(lines, line);
        lines->number += ending != '\0';
        line = stop + (ending == '\r' && stop[1] == '\n' ? 2 : 1);
    }
}

static const char *read_file(FILE *file, Lines *lines) {
    struct stat status;
    uint64_t size = fstat(fileno(file), &status) == 0 ? (uint64_t)status.st_size : 0, done = 0;
    AUTO_FREE char *buffer = allocate_zeroed(LONGEST_LINE + sizeof "\r\n", 1);
    for (size_t kept = 0;;) {
        if (kept > LONGEST_LINE && buffer[LONGEST_LINE] != '\r')
            return text_format("is no GC log: line %zu is longer than the limit of %zu MB", lines->number,
                               LONGEST_LINE / MB);
        size_t count = fread(buffer + kept, 1, MIN(CHUNK_SIZE, MAX(LONGEST_LINE + 1 - kept, 1)), file);
        if (ferror(file)) return errno == EISDIR ? "is a folder" : text_format("cannot be read: %s", strerror(errno));
        char *start = buffer, *end = buffer + kept + count;
        if (done == 0) {
            const char *problem = why_not_text(buffer, count);
            if (problem) return problem;
            if (starts_with(buffer, count, "\xEF\xBB\xBF")) start += 3;
        }
        if (count == 0) *end++ = '\n';
        char *rest = visit_lines(lines, start, end);
        if (count == 0 && feof(file)) return NULL;
        kept = (size_t)(end - rest);
        memmove(buffer, rest, kept);
        done += count;
        progress_show("Reading", MIN(done, size), size);
    }
}

const char *lines_read(const char *path, LineVisitor *visit, void *context) {
    FILE *file = text_equals(path, "-") ? stdin : fopen(path, "r");
    if (!file) return text_format("cannot be read: %s", strerror(errno));
    const char *problem = read_file(file, &(Lines){visit, context, 1});
    if (file != stdin) fclose(file);
    progress_clear();
    return problem;
}
