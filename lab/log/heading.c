#include "lab/log/heading.h"

#include "lab/log/safepoints.h"

// Looks for a date that ends at `end`.
static Date date_before(const char *line, const char *end) {
    enum { DATE_LENGTH = sizeof "2017-03-05T07:46:46.551-0500" - 1 };
    Date date = {0};
    const char *at = end - line >= DATE_LENGTH ? end - DATE_LENGTH : end;
    scan_date(&at, true, &date);
    return date;
}

Stamp heading_stamp_before(const char *line, const char *record) {
    const char *end = record;
    enum { DECIMALS = 3 };
    while (end - line > 2 && begins(end - 2, ": ")) {
        end -= 2;
        Date date = date_before(line, end);
        if (date.time) return (Stamp){date.time, false, date};
        double time;
        const char *start = number_start(line, end), *at = start;
        if (start > line && start[-1] == '#') {
            end = start - 1;
            continue;
        }
        // Two threads can print their stamps at once, as in "12.34512.346: ".
        const char *mark = start;
        while (is_digit(*mark)) mark++;
        if (start > line && start[-1] == *mark) at = MIN(start + DECIMALS, end);
        if (start - line > 2 && begins(start - 2, ": ")) date = date_before(line, start - 2);
        if (mark < end && scan_number(&at, SECOND, &time)) return (Stamp){time, true, date};
        if (start < end) break;
    }
    return (Stamp){.time = NAN};
}

CollectorId heading_collector(const char *text) {
    if (!scan_text(&text, "Using ")) return COLLECTOR_UNKNOWN;
    for (CollectorId id = COLLECTOR_UNKNOWN + 1; !collector_is_openj9(id); id++) {
        const char *at = text;
        if (scan_text(&at, collector_names[id].title) && is_message_end(at)) return id;
    }
    return COLLECTOR_UNKNOWN;
}

StallKind heading_stall(const char *text) {
    if (begins(text, "Allocation Stall (")) return STALL_ALLOCATION;
    if (begins(text, "Relocation Stall (")) return STALL_RELOCATION;
    return begins(text, "Reference Stall (") ? STALL_REFERENCE : STALL_NONE;
}

// The messages without a GC number whose time matters. "Heap" alone starts the description at exit.
static bool is_timed_message(const char *text) {
    return heading_collector(text) || heading_stall(text) ||
           (begins(text, "Heap") && is_message_end(text + strlen("Heap"))) || begins(text, "Safepoint \"") ||
           begins(text, STOPPED_TIME) || (begins(text, "Heap: ") && strstr(text, " reserved, "));
}

// Finds "GC(12) ", and returns its start.
static const char *find_number(const char *line, Heading *heading) {
    for (const char *start = line; (start = strstr(start, "GC(")); start++) {
        const char *at = start + strlen("GC(");
        double id;
        if (!scan_number(&at, 1, &id) || !scan_text(&at, ") ")) continue;
        heading->id = id;
        heading->text = at;
        return start;
    }
    return NULL;
}

static void find_legacy_stamp(const char *line, Heading *heading) {
    for (const char *at = line; (at = strchr(at, ':')); at++) {
        if (at[1] != ' ' || (at[2] != '[' && !begins(at + 2, STOPPED_TIME))) continue;
        heading->stamp = heading_stamp_before(line, at + 2);
        if (isnan(heading->stamp.time)) continue;
        heading->text = at + 2;
        return;
    }
}

Heading heading_of(const char *line, bool is_legacy) {
    Heading heading = {.stamp.time = NAN, .id = NAN, .text = line};
    const char *number = find_number(line, &heading);
    if (number || !is_legacy) {
        Decorators found = decorators_find(line, number ? number : line + strlen(line));
        // A line with a time alone may be the program's, so that time counts only if the message is known.
        if (number || (found.is_from_jvm && !found.is_lone_clock) ||
            (found.message && is_timed_message(found.message))) {
            heading.decorators = found;
            heading.stamp = found.stamp;
            if (!number) heading.text = found.message;
            return heading;
        }
    }
    find_legacy_stamp(line, &heading);
    return heading;
}
