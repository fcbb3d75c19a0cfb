#include "lab/stepper/sources.h"

#include <sys/stat.h>
#include <unistd.h>

#include "lab/page/page.h"
#include "support/printable.h"

enum { LARGEST_SOURCE = 4 * MB, TAB_WIDTH = 4 };

void sources_add_place(SourcePlaces *places, const char *path) {
    if (access(path, R_OK) != 0) fail("cannot read the source %s: %m", printable_text(path));
    VECTOR_PUSH(places, path);
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// To be freed; NULL if it is not there.
static char *find_in(const char *place, const char *package, const char *name) {
    if (is_file(place)) return text_equals(basename(place), name) ? text_format("%s", place) : NULL;
    AUTO_FREE char *packaged = text_format("%s/%s/%s", place, package, name), *bare = text_format("%s/%s", place, name);
    const char *found = is_file(packaged) ? packaged : is_file(bare) ? bare : NULL;
    return found ? text_format("%s", found) : NULL;
}

// A recording may come from anybody, and must not lead to a file outside the places. `program` may be a source file
// that gari has launched.
static char *find(const SourcePlaces *places, const char *program, const char *package, const char *name) {
    const char *ending = strrchr(name, '.');
    if (!ending || !text_equals(ending, ".java") || strchr(name, '/') || strchr(package, '.')) return NULL;
    char *path = NULL;
    for (size_t i = 0; i < places->count && !path; i++) path = find_in(places->items[i], package, name);
    if (!path && is_file(program) && *program != '/' && !strstr(program, "..")) path = find_in(program, package, name);
    return path ? path : find_in(".", package, name);
}

// Lines end as javac counts them: in LF, CR or both. NULL if the file cannot be read, or is too large.
static json_t *read_lines(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) return NULL;
    AUTO_FREE char *bytes = allocate_zeroed(LARGEST_SOURCE + 2, 1);
    size_t size = fread(bytes, 1, LARGEST_SOURCE + 1, file);
    bool is_whole = !ferror(file) && size <= LARGEST_SOURCE && strlen(bytes) == size;
    fclose(file);
    if (!is_whole) return NULL;
    json_t *lines = json_array();
    for (const char *at = bytes + (text_starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0); *at;) {
        TextStream text;
        FILE *out = text_stream_open(&text);
        for (int column = 0; *at && *at != '\r' && *at != '\n'; at++)
            column += *at == '\t' ? fprintf(out, "%*s", TAB_WIDTH - column % TAB_WIDTH, "") : fprintf(out, "%c", *at);
        at += text_starts_with(at, "\r\n") ? 2 : *at != '\0';
        AUTO_FREE char *line = text_stream_finish(&text);
        json_array_append_new(lines, json_string(line));
    }
    return lines;
}

static const char *text_at(const json_t *record, size_t index) {
    return json_string_value(json_array_get(record, index));
}

json_t *sources_read(const json_t *records, const SourcePlaces *places, bool *is_private) {
    enum { PACKAGE = 5, FILE_NAME = 6 };
    const char *program = text_at(json_array_get(records, 0), 1);
    json_t *sources = json_object(), *record;
    size_t index;
    json_array_foreach(records, index, record) {
        if (!text_equals(text_at(record, 0), "method") || !*text_at(record, FILE_NAME)) continue;
        const char *package = text_at(record, PACKAGE), *name = text_at(record, FILE_NAME);
        AUTO_FREE char *key = text_format("%s%s%s", package, *package ? "/" : "", name);
        if (json_object_get(sources, key)) continue;
        AUTO_FREE char *path = find(places, program, package, name), *shown = printable_text(path ? path : key);
        json_t *lines = path ? read_lines(path) : NULL;
        json_object_set_new(sources, key, lines ? lines : json_null());
        if (lines)
            *is_private |= page_source_is_private(path);
        else if (path)
            fprintf(stderr, "Warning: %s is no readable UTF-8 text of up to 4 MB, so the page lacks it.\n", shown);
        else
            fprintf(stderr, "Warning: %s was not found, so the page lacks it. --source says where to look.\n", shown);
    }
    return sources;
}
