#include "lab/log/decorators.h"

// A count of milliseconds that is larger than 30 years is a date.
#define EARLIEST_DATE (1e9 * SECOND)

// Of several clocks on a line, the best is used.
typedef enum { CLOCK_ABSENT, CLOCK_ANY_ORIGIN, CLOCK_UPTIME } ClockRank;

static ClockRank scan_clock(const char *at, double *time, Date *date) {
    const char *number = at;
    if (scan_duration(&at, time) && *skip_spaces(at) == ']') {
        if (*time < EARLIEST_DATE) return CLOCK_UPTIME;
        *date = (Date){*time, 0};
        return CLOCK_ANY_ORIGIN;
    }
    // `timenanos` and `uptimenanos` look alike.
    at = number;
    if (scan_number(&at, 1, time) && scan_text(&at, "ns")) return CLOCK_ANY_ORIGIN;
    if (!scan_date(&number, true, date)) return CLOCK_ABSENT;
    *time = date->time;
    return CLOCK_ANY_ORIGIN;
}

static bool is_word(const char *at, const char *word) { return scan_text(&at, word) && *skip_spaces(at) == ']'; }

// Returns whether the text in the bracket is surely a decorator. A host name or a process id could be anything.
static bool read_decorator(const char *at, Decorators *found) {
    if (is_digit(*at)) {
        double time;
        Date date = {0};
        ClockRank rank = scan_clock(at, &time, &date);
        if (found->stamp.date.time) date = found->stamp.date; // Local time is printed before UTC.
        if (rank != CLOCK_ABSENT && !found->stamp.is_uptime) found->stamp = (Stamp){time, rank == CLOCK_UPTIME, date};
        found->stamp.date = date;
        found->is_from_jvm |= rank == CLOCK_UPTIME;
        return rank != CLOCK_ABSENT;
    }
    found->has_gc_tag_only = is_word(at, "gc");
    if (found->has_gc_tag_only || begins(at, "gc,") || is_word(at, "safepoint")) return found->is_from_jvm = true;
    return is_word(at, "info");
}

// Reads brackets that touch each other, and returns the end of the last.
static const char *read_run(const char *at, Decorators *found) {
    bool any = false;
    size_t count = 0;
    for (; *at == '['; count++) {
        const char *close = at + 1;
        while (*close && *close != ']' && *close != '[') close++;
        if (*close != ']') return close;
        any |= read_decorator(skip_spaces(at + 1), found);
        at = close + 1;
    }
    found->is_lone_clock = count == 1 && !isnan(found->stamp.time);
    if (any) found->message = *at == ' ' ? at + 1 : at;
    return at;
}

Decorators decorators_find(const char *line, const char *end) {
    Decorators best = {.stamp.time = NAN};
    for (const char *at = line; at < end && !best.is_from_jvm && (at = memchr(at, '[', (size_t)(end - at)));) {
        Decorators found = {.stamp.time = NAN};
        at = read_run(at, &found);
        if (found.message) best = found;
    }
    return best;
}
