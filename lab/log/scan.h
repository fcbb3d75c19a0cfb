// The pieces that the formats of log are made of. Each scan_ function moves *at past the piece and returns true, or
// leaves it and returns false.
#pragma once

#include "support/base.h"

// A piece of a line.
typedef struct {
    const char *start;
    size_t length;
} Span;

typedef struct {
    double before, after;
} HeapChange;

typedef struct {
    double time; // In nanoseconds since 1970, or 0 for no date.
    double zone; // What local time is ahead of UTC. If that is NAN, `time` is in local time.
} Date;

static inline Span span_of(const char *text) { return (Span){text, strlen(text)}; }
static inline bool span_equals(Span span, const char *text) {
    return span.length == strlen(text) && memcmp(span.start, text, span.length) == 0;
}

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_decimal_mark(char c) { return c == '.' || c == ','; }

// Most texts differ within a character or two, which this finds sooner than a call of strncmp.
ALWAYS_INLINE bool begins(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix) text++, prefix++;
    return !*prefix;
}

ALWAYS_INLINE bool scan_text(const char **at, const char *text) {
    if (!begins(*at, text)) return false;
    *at += strlen(text);
    return true;
}

static inline const char *skip_spaces(const char *at) {
    while (*at == ' ' || *at == '\t') at++;
    return at;
}

// A message ends with its line, or with its field in a row of CSV or the like.
static inline bool is_message_end(const char *at) {
    while (*at == ' ') at++;
    return !*at || *at == '"' || *at == ',' || *at == ';' || *at == '\t' || *at == '|' || begins(at, "\\n") ||
           begins(at, "\\r");
}

// Goes back over the number that ends before `end`, but not beyond the line's start.
const char *number_start(const char *line, const char *end);

// "12", "12.5" or "12,5", as a whole number of `unit`ths: the JVM prints with the decimal mark of its locale.
bool scan_number(const char **at, double unit, double *value);

// "12.5ms", "0.0125 secs" and the like, in nanoseconds.
bool scan_duration(const char **at, double *duration);

// "512K" or "1.5G", in bytes.
bool scan_size(const char **at, double *size);

// "25M->23M(92M)". Either size may have a capacity or a percentage in parentheses.
bool scan_heap_change(const char **at, HeapChange *change);

// "(System.gc())", of which `inside` gets all but the outer parentheses.
bool scan_parentheses(const char **at, Span *inside);

// "2017-03-05T07:46:46.551-0500", or without the zone if `needs_zone` is false.
bool scan_date(const char **at, bool needs_zone, Date *date);
