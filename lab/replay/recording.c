#include "lab/replay/recording.h"

#include "support/quantity.h"
#include "support/recording_format.h"

// JavaScript's numbers are exact up to here.
#define LARGEST_NUMBER ((uint64_t)1 << 53)

// A letter for each field: n for a number, s for a text, d for a text of digits, and p for the index of a part.
static const struct {
    const char *keyword, *fields;
} forms[] = {
    {"part", "psnnnnn"}, {"event", "snnssnnns"}, {"threshold", "n"}, {"object", "nssnnsns"}, {"edge", "nnss"},
    {"root", "nsss"},    {"census", "n"},        {"mark", "n"},      {"unmark", "n"},        {"move", "nsnsn"},
    {"free", "n"},       {"objects-end", "s"},   {"run", "ssnn"},    {"end", "s"},           {"holes", "d"},
    {"clear", "n"},      {"count", "nn"},
};

typedef struct {
    const char *at, *end;
    size_t line_number;
    uint64_t part_count;
} Reader;

// The next line that is not blank, without the spaces at its end; to be freed. NULL if no whole line is left. A zero
// byte becomes one that no field may hold.
static char *next_line(Reader *reader) {
    for (const char *newline; (newline = memchr(reader->at, '\n', (size_t)(reader->end - reader->at)));) {
        const char *start = reader->at;
        size_t length = (size_t)(newline - start);
        while (length > 0 && (start[length - 1] == '\r' || start[length - 1] == ' ')) length--;
        reader->at = newline + 1;
        reader->line_number++;
        if (length == 0) continue;
        char *line = allocate_zeroed(length + 1, 1);
        for (size_t i = 0; i < length; i++) line[i] = (char)(start[i] ? start[i] : 0xFF);
        return line;
    }
    return NULL;
}

static bool is_digits(const char *text) { return text[strspn(text, "0123456789")] == '\0'; }

static bool parse_number(const char *text, uint64_t *number) {
    return is_digits(text) && quantity_parse(text, number) && *number <= LARGEST_NUMBER;
}

// NULL if it is malformed. Parts are numbered without gaps.
static json_t *parse_field(Reader *reader, char type, const char *text) {
    if (type == 's') return json_string(text);
    if (type == 'd') return is_digits(text) ? json_string(text) : NULL;
    uint64_t number;
    if (!parse_number(text, &number) || (type == 'p' && number > reader->part_count)) return NULL;
    reader->part_count += type == 'p' && number == reader->part_count;
    return json_integer((json_int_t)number);
}

// Returns what is wrong with the line, or NULL.
static const char *parse_line(Reader *reader, char *line, json_t *record) {
    const char *keyword = strsep(&line, "\t"), *fields = NULL;
    for (size_t i = 0; i < COUNT_OF(forms) && !fields; i++) {
        if (text_equals(forms[i].keyword, keyword)) fields = forms[i].fields;
    }
    if (!fields) return "it starts with no known keyword";
    json_array_append_new(record, json_string(keyword));
    // An editor that trims lines takes the tab in front of an empty last text.
    for (; *fields && (line || text_equals(fields, "s")); fields++) {
        json_t *value = parse_field(reader, *fields, line ? strsep(&line, "\t") : "");
        if (!value) return *fields == 's' ? "a text is not in UTF-8" : "a number is malformed or out of range";
        json_array_append_new(record, value);
    }
    return *fields || line ? "it has the wrong number of fields" : NULL;
}

static bool skip(Reader *reader, const char *text) {
    bool matches = (size_t)(reader->end - reader->at) >= strlen(text) && memcmp(reader->at, text, strlen(text)) == 0;
    if (matches) reader->at += strlen(text);
    return matches;
}

// This and the next return why the recording is refused, or NULL.
static char *parse_header(Reader *reader) {
    skip(reader, "\xEF\xBB\xBF");
    size_t size = (size_t)(reader->end - reader->at);
    if (size == 0) return text_format("is empty");
    if (skip(reader, "\xFF\xFE") || skip(reader, "\xFE\xFF")) return text_format("is in UTF-16: save it as UTF-8");
    if (skip(reader, "JAVA PROFILE")) return text_format("is a heap dump and no recording: use gari-lab heap");
    if (memcmp(reader->at, RECORDING_MAGIC, MIN(size, strlen(RECORDING_MAGIC))) != 0)
        return text_format("is no heap recording: it does not start with \"%s\". gari -XX:RecordHeap=FILE makes one",
                           RECORDING_MAGIC);
    AUTO_FREE char *line = next_line(reader);
    if (!line) return text_format("is cut short: it ends inside its first line");
    uint64_t version;
    if (!text_starts_with(line, RECORDING_MAGIC "\t") || !parse_number(line + sizeof RECORDING_MAGIC, &version) ||
        version == 0)
        return text_format("is damaged: its first line has no format version");
    if (version < RECORDING_OLDEST_VERSION)
        return text_format("has format version %lu, from before gari's first release: record the run again", version);
    if (version > RECORDING_VERSION)
        return text_format("has format version %lu, and this gari-lab reads up to version %d: use a newer one", version,
                           RECORDING_VERSION);
    return size > RECORDING_LARGEST
               ? text_format("is larger than %zu MB, which no recording is", RECORDING_LARGEST / MB)
               : NULL;
}

static const char *text_at(const json_t *record, size_t index) {
    return json_string_value(json_array_get(record, index));
}

// An event line completes a moment, so whatever follows the last one is dropped.
static char *parse_records(Reader *reader, Recording *recording) {
    json_t *records = recording->records;
    size_t whole = 0;
    for (;;) {
        AUTO_FREE char *line = next_line(reader);
        if (!line) break;
        json_t *record = json_array();
        json_array_append_new(records, record);
        const char *damage = parse_line(reader, line, record);
        if (!damage && text_equals(text_at(record, 0), "run") != (json_array_size(records) == 1))
            damage = "a recording has one run line, and that comes first";
        if (damage) return text_format("is damaged at line %zu: %s", reader->line_number, damage);
        if (text_equals(text_at(record, 0), "event")) whole = json_array_size(records);
        if (!text_equals(text_at(record, 0), "end")) continue;
        recording->ending = text_equals(text_at(record, 1), "limit") ? "limit" : "exit";
        AUTO_FREE char *extra = next_line(reader);
        if (extra) return text_format("is damaged at line %zu: the recording has ended before it", reader->line_number);
        break;
    }
    while (json_array_size(records) > whole) json_array_remove(records, json_array_size(records) - 1);
    return whole == 0 ? text_format("is cut short before its first event") : NULL;
}

Recording recording_parse(const uint8_t *bytes, size_t size) {
    Reader reader = {.at = (const char *)bytes, .end = (const char *)bytes + size};
    Recording recording = {.records = json_array(), .ending = "cut", .problem = parse_header(&reader)};
    if (!recording.problem) recording.problem = parse_records(&reader, &recording);
    if (!recording.problem) return recording;
    json_decref(recording.records);
    return (Recording){.problem = recording.problem};
}

void recording_release(Recording *recording) {
    json_decref(recording->records);
    free(recording->problem);
    *recording = (Recording){0};
}
