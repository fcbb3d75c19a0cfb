#include "lab/replay/recording.h"

#include "support/quantity.h"
#include "support/recording_format.h"

// JavaScript's numbers are exact up to here.
#define LARGEST_NUMBER ((uint64_t)1 << 53)

// A letter for each field: n for a number, s for a text, d for a text of digits, and p for the index of a part. Those
// behind a * come any number of times.
typedef struct {
    const char *keyword, *fields;
    bool completes; // The lines up to it make sense without those that follow.
} Form;

// In each list, the first form is the one that a recording must have at least once.
static const Form heap_forms[] = {
    {"event", "snnssnnns", true},  {"part", "psnnnnn", false}, {"threshold", "n", false},
    {"object", "nssnnsns", false}, {"edge", "nnss", false},    {"root", "nsss", false},
    {"census", "n", false},        {"mark", "n", false},       {"unmark", "n", false},
    {"move", "nsnsn", false},      {"free", "n", false},       {"objects-end", "s", false},
    {"run", "ssnn", false},        {"end", "s", false},        {"holes", "d", false},
    {"clear", "n", false},         {"count", "nn", false},     {0},
};

static const Form step_forms[] = {
    {"step", "nnn", true},
    {"run", "sn", false},
    {"method", "nsssssn", false},
    {"bytecode", "nnns", false},
    {"call", "n*s", false},
    {"object", "nss", false},
    {"fields", "n*ss", false},
    {"shown", "*n", false},
    {"locals", "*nss", false},
    {"stack", "*s", false},
    {"catch", "nn", true},
    {"unwind", "nn", true},
    {"stop", "s", true},
    {"translated", "n", false},
    {"compiled", "nnsn", true},
    {"listing", "s", false},
    {"row", "s*s", true},
    {"end", "s", false},
    {0},
};

typedef struct {
    const char *at, *end;
    size_t line_number;
    uint64_t part_count;
    const Form *forms, *form; // Those of the recording's kind, and that of the latest line.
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
    const char *keyword = strsep(&line, "\t");
    const Form *form = reader->forms;
    while (form->keyword && !text_equals(form->keyword, keyword)) form++;
    if (!form->keyword) return "it starts with no known keyword";
    reader->form = form;
    const char *fields = form->fields, *repeated = strchr(fields, '*');
    json_array_append_new(record, json_string(keyword));
    // An editor that trims lines takes the tab in front of an empty last text.
    for (; line ? *fields || repeated : text_equals(fields, "s") && !repeated; fields++) {
        if (repeated && (!*fields || fields == repeated)) fields = repeated + 1;
        json_t *value = parse_field(reader, *fields, line ? strsep(&line, "\t") : "");
        if (!value) return *fields == 's' ? "a text is not in UTF-8" : "a number is malformed or out of range";
        json_array_append_new(record, value);
    }
    return (*fields && fields != repeated) || line ? "it has the wrong number of fields" : NULL;
}

static bool skip(Reader *reader, const char *text) {
    bool matches = (size_t)(reader->end - reader->at) >= strlen(text) && memcmp(reader->at, text, strlen(text)) == 0;
    if (matches) reader->at += strlen(text);
    return matches;
}

// This and the next return why the recording is refused, or NULL.
static char *parse_header(Reader *reader, Recording *recording) {
    skip(reader, "\xEF\xBB\xBF");
    size_t size = (size_t)(reader->end - reader->at);
    if (size == 0) return text_format("is empty");
    if (skip(reader, "\xFF\xFE") || skip(reader, "\xFE\xFF")) return text_format("is in UTF-16: save it as UTF-8");
    if (skip(reader, "JAVA PROFILE")) return text_format("is a heap dump and no recording: use gari-lab heap");
    recording->has_steps = size >= strlen(STEP_RECORDING.magic) &&
                           memcmp(reader->at, STEP_RECORDING.magic, strlen(STEP_RECORDING.magic)) == 0;
    reader->forms = recording->has_steps ? step_forms : heap_forms;
    RecordingKind kind = recording->has_steps ? STEP_RECORDING : HEAP_RECORDING;
    size_t length = strlen(kind.magic);
    if (memcmp(reader->at, kind.magic, MIN(size, length)) != 0)
        return text_format("is no heap recording and no step recording: it does not start with \"%s\" or \"%s\". gari "
                           "-XX:RecordHeap=FILE or -XX:RecordSteps=CLASS.METHOD makes one",
                           HEAP_RECORDING.magic, STEP_RECORDING.magic);
    AUTO_FREE char *line = next_line(reader);
    if (!line) return text_format("is cut short: it ends inside its first line");
    uint64_t version;
    if (!text_starts_with(line, kind.magic) || line[length] != '\t' || !parse_number(line + length + 1, &version) ||
        version == 0)
        return text_format("is damaged: its first line has no format version");
    if (version < kind.oldest_version)
        return text_format("has format version %lu, from before gari's first release: record the run again", version);
    if (version > kind.version)
        return text_format("has format version %lu, and this gari-lab reads up to version %u: use a newer one", version,
                           kind.version);
    return size > RECORDING_LARGEST
               ? text_format("is larger than %zu MB, which no recording is", RECORDING_LARGEST / MB)
               : NULL;
}

static const char *text_at(const json_t *record, size_t index) {
    return json_string_value(json_array_get(record, index));
}

// Whatever follows the last line that completes a moment is dropped.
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
        if (reader->form->completes && (whole > 0 || reader->form == reader->forms)) whole = json_array_size(records);
        if (!text_equals(text_at(record, 0), "end")) continue;
        recording->ending = text_equals(text_at(record, 1), "limit") ? "limit" : "exit";
        AUTO_FREE char *extra = next_line(reader);
        if (extra) return text_format("is damaged at line %zu: the recording has ended before it", reader->line_number);
        break;
    }
    while (json_array_size(records) > whole) json_array_remove(records, json_array_size(records) - 1);
    return whole == 0 ? text_format("is cut short before its first %s", reader->forms->keyword) : NULL;
}

Recording recording_parse(const uint8_t *bytes, size_t size) {
    Reader reader = {.at = (const char *)bytes, .end = (const char *)bytes + size};
    Recording recording = {.records = json_array(), .ending = "cut"};
    recording.problem = parse_header(&reader, &recording);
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
