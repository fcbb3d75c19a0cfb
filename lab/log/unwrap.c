#include "lab/log/unwrap.h"

#include <jansson.h>

#include "lab/log/scan.h"

// A shipper may wrap what Docker has wrapped.
#define MOST_WRAPPINGS 3

typedef struct {
    LineVisitor *visit;
    void *context;
    size_t number;
} Target;

// Returns the closing quote, or the end of a line that was cut short.
static char *string_end(char *quote) {
    char *at = quote + 1;
    while (*(at += strcspn(at, "\"\\")) == '\\') at += at[1] ? 2 : 1;
    return at;
}

// A document may be spread over many lines, or be cut short, so it is not parsed as a whole. Returns where JSON starts
// in this line, or NULL. Rows of CSV start with a quote too, but not with an indented one or a key.
static char *json_start(char *line) {
    char *first = line + (skip_spaces(line) - line);
    if (*first == '"' && (first > line || begins(string_end(first), "\":"))) return first;
    char *brace = strchr(first, '{');
    if (!brace) return NULL;
    const char *key = skip_spaces(brace + 1);
    return key[0] == '"' && key[1] != '"' ? brace : NULL;
}

static void unwrap(const Target *target, char *text, int wrappings);

// Every line that matters has a space, which most keys, names and times have not.
static void visit_string(const Target *target, char *quote, char *end, int wrappings) {
    size_t length = (size_t)(end - quote);
    if (!memchr(quote, ' ', length)) return;
    json_t *string = *end && memchr(quote, '\\', length) ? json_loadb(quote, length + 1, JSON_DECODE_ANY, NULL) : NULL;
    AUTO_FREE char *decoded = string ? text_format("%s", json_string_value(string)) : NULL;
    json_decref(string);
    *end = '\0';
    unwrap(target, decoded ? decoded : quote + 1, wrappings + 1);
}

// Returns what follows the object, or the end of the line.
static char *visit_strings(const Target *target, char *at, int wrappings) {
    for (int depth = 0; *(at += strcspn(at, "\"{}"));) {
        if (*at == '"') {
            char *quote = at, *end = string_end(quote);
            at = *end ? end + 1 : end;
            visit_string(target, quote, end, wrappings);
        } else if ((depth += *at++ == '{' ? 1 : -1) == 0) {
            break;
        }
    }
    return at;
}

// A record can also stand before or behind JSON that the program printed.
static void unwrap(const Target *target, char *text, int wrappings) {
    for (char *start; wrappings < MOST_WRAPPINGS && (start = json_start(text));) {
        char first = *start;
        *start = '\0';
        if (*text) target->visit(target->context, text, target->number);
        *start = first;
        text = visit_strings(target, start, wrappings);
    }
    if (*text) target->visit(target->context, text, target->number);
}

void unwrap_line(char *line, size_t number, LineVisitor *visit, void *context) {
    unwrap(&(Target){visit, context, number}, line, 0);
}
