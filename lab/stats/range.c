#include "lab/stats/range.h"

#include <stdio.h>
#include <strings.h>
#include <time.h>

#include "lab/log/scan.h"
#include "lab/stats/words.h"
#include "support/printable.h"

#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

// ---- As it is typed ----

static bool parse_uptime(const char *text, Bound *bound) {
    static const struct {
        const char *name;
        double length;
    } units[] = {{"", SECOND},    {"s", SECOND}, {"ms", MILLISECOND}, {"m", MINUTE},
                 {"min", MINUTE}, {"h", HOUR},   {"d", DAY}};
    const char *comma = strchr(text, ',');
    if (comma && strspn(comma + 1, "0123456789") == 3)
        fail("%s: the comma in %s could mark decimals or thousands; use a point, or none", bound->option,
             printable_text(text));
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const char *at = text;
        if (scan_number(&at, units[i].length, &bound->value) && strcasecmp(skip_spaces(at), units[i].name) == 0)
            return true;
    }
    return false;
}

// "09:30", "09:30:15" or "09:30:15.250", and perhaps a zone. It is added to the bound's value.
static bool parse_time_of_day(const char *at, Bound *bound) {
    struct tm fields = {0};
    double seconds = 0;
    if (!(at = strptime(at, "%H:%M", &fields))) return false;
    if (scan_text(&at, ":") && !(scan_number(&at, SECOND, &seconds) && seconds < MINUTE)) return false;
    bound->value += fields.tm_hour * HOUR + fields.tm_min * MINUTE + seconds;
    if (!*skip_spaces(at)) return true;
    at = strptime(at, "%z", &fields);
    bound->zone = (double)fields.tm_gmtoff * SECOND;
    return at && !*at;
}

static bool parse_date(const char *at, Bound *bound) {
    struct tm fields = {0};
    if (!(at = strptime(at, "%Y-%m-%d", &fields)) || fields.tm_year < 70) return false;
    int day = fields.tm_mday;
    bound->value = (double)timegm(&fields) * SECOND;
    if (fields.tm_mday != day) return false; // The month has no such day.
    return !*at || (strchr("Tt ", *at) && parse_time_of_day(at + 1, bound));
}

Bound range_bound(const char *option, const char *text) {
    bool is_date = text[strspn(text, "0123456789")] == '-';
    Bound bound = {is_date ? BOUND_DATE : strchr(text, ':') ? BOUND_TIME_OF_DAY : BOUND_UPTIME, 0, NAN, option};
    if (is_date                      ? parse_date(text, &bound)
        : bound.form == BOUND_UPTIME ? parse_uptime(text, &bound)
                                     : parse_time_of_day(text, &bound))
        return bound;
    fail("%s needs an uptime such as 90s, a time of day such as 09:30:15 or a date such as 2025-03-11T09:30, not %s",
         option, printable_text(text));
}

// ---- On a log's own time line ----

// The day on which the log passes that time of day, or else comes nearest to it.
static double date_of(const GcLog *log, const Bound *bound, double zone) {
    double start = gc_log_moment(log, 0).date, end = gc_log_moment(log, log->span).date;
    double next = ceil((start + zone - bound->value) / DAY) * DAY + bound->value - zone;
    if (next + DAY <= end)
        fail("%s: %s passes that time of day more than once; give the date too", bound->option, log->name);
    return next <= end || next - end < start - (next - DAY) ? next : next - DAY;
}

// What the clock that the bound goes by shows at that moment. A date without a zone goes by local time.
static double clock_at(const Moment *moment, const Bound *bound) {
    if (bound->form == BOUND_UPTIME) return isnan(moment->uptime) ? moment->time : moment->uptime;
    return moment->date + (isnan(bound->zone) && !isnan(moment->zone) ? moment->zone : 0);
}

static double time_of(const GcLog *log, const Bound *bound) {
    if (isnan(log->span)) fail("%s: %s has no time stamps", bound->option, log->name);
    if (log->is_mixed) fail("%s: %s has the lines of several JVMs; keep those of one", bound->option, log->name);
    Moment first = gc_log_moment(log, 0);
    double value = bound->value;
    if (bound->form != BOUND_UPTIME) {
        if (isnan(first.date)) fail("%s: %s has no dates; give an uptime such as 90s", bound->option, log->name);
        if (!isnan(bound->zone) && isnan(first.zone))
            fail("%s: %s does not name its time zone; give its local time, without one", bound->option, log->name);
        double local = isnan(first.zone) ? 0 : first.zone, zone = isnan(bound->zone) ? local : bound->zone;
        double date = bound->form == BOUND_DATE ? value - zone : date_of(log, bound, zone);
        value = isnan(bound->zone) ? date + local : date;
    }
    // Between two moments the clock moves evenly, and at the second it may jump ahead or back.
    double found = NAN;
    for (size_t i = 0; i < log->clocks.count; i++) {
        const Moment *moment = &log->clocks.items[i];
        double time = moment->time + (value - clock_at(moment, bound));
        bool is_last = i + 1 == log->clocks.count;
        if (time >= moment->time && time <= (is_last ? log->span : moment[1].time) && time > found + SECOND)
            fail("%s: the clock of %s goes back, and passes that time more than once; give %s", bound->option,
                 log->name, bound->form == BOUND_UPTIME ? "a date, or a log of one run" : "the zone too, or an uptime");
        if (isnan(found) && (is_last || time < moment[1].time)) found = i == 0 ? time : fmax(time, moment->time);
    }
    return rint(found / 1000) * 1000; // A date in nanoseconds has more digits than a double.
}

// ---- Cutting ----

typedef struct {
    double from, to;
} Stretch;

static bool overlaps(Stretch stretch, double start, double duration) {
    return start <= stretch.to && (start >= stretch.from || start + duration > stretch.from);
}

static void widen(Stretch *wide, Stretch stretch, double start, double duration) {
    if (overlaps(stretch, start, duration))
        *wide = (Stretch){fmin(wide->from, start), fmax(wide->to, start + duration)};
}

// Keeps the items for which the condition on `item` holds, and counts their `field` from the new start.
#define KEEP(vector, field, start, condition)         \
    do {                                              \
        size_t kept = 0;                              \
        for (size_t i = 0; i < (vector).count; i++) { \
            __auto_type item = (vector).items[i];     \
            if (!(condition)) continue;               \
            item.field -= (start);                    \
            (vector).items[kept++] = item;            \
        }                                             \
        (vector).count = kept;                        \
    } while (0)

static void cut(GcLog *log, Stretch asked) {
    Stretch stops = asked;
    for (size_t i = 0; i < log->stops.count; i++)
        widen(&stops, asked, log->stops.items[i].start, log->stops.items[i].duration);
    Stretch wide = stops;
    size_t dropped = 0;
    for (size_t i = 0; i < log->pauses.count; i++) {
        const Pause *pause = &log->pauses.items[i];
        widen(&wide, stops, pause->start, pause->duration);
        dropped += pause->start < stops.from && !overlaps(stops, pause->start, pause->duration);
    }
    double start = fmax(wide.from, 0);
    KEEP(log->pauses, start, start, overlaps(stops, item.start, item.duration));
    KEEP(log->stops, start, start, overlaps(wide, item.start, item.duration));
    KEEP(log->stalls, start, start, overlaps(wide, item.start, item.duration));
    KEEP(log->heap, time, start, overlaps(wide, item.time, 0));
    KEEP(log->readings, time, start, overlaps(wide, item.time, 0));
    KEEP(log->clocks, time, start, true);
    for (Stop *stop = log->stops.items; stop < log->stops.items + log->stops.count; stop++) {
        bool is_kept = stop->pause >= dropped && stop->pause - dropped < log->pauses.count;
        stop->pause = is_kept ? stop->pause - dropped : NO_PAUSE;
    }
    log->span = fmin(wide.to, log->span) - start;
    log->origin += start;
    if (start > 0) gc_log_start_late(log);
    gc_log_add_up(log);
}

void range_apply(Range range, GcLogs *logs) {
    if (!range.from.form && !range.to.form) return;
    size_t kept = 0;
    for (size_t i = 0; i < logs->count; i++) {
        GcLog log = logs->items[i];
        Stretch asked = {range.from.form ? time_of(&log, &range.from) : -INFINITY,
                         range.to.form ? time_of(&log, &range.to) : INFINITY};
        if (asked.from > asked.to) fail("--to comes before --from");
        if (asked.from <= log.span && asked.to >= 0) {
            cut(&log, asked);
            logs->items[kept++] = log;
            continue;
        }
        AUTO_FREE char *why = text_format("%s lies outside the range: it goes from %s to %s", log.name,
                                          words_moment(&log, 0).text, words_moment(&log, log.span).text);
        if (kept == 0 && i + 1 == logs->count) fail("%s", why);
        fprintf(stderr, "Warning: %s. It is left out.\n", why);
    }
    logs->count = kept;
}
