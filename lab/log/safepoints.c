#include "lab/log/safepoints.h"

#include <ctype.h>

// The time behind the label, or NAN. A number that lacks its unit may have lost digits too.
static double time_after(const char *text, const char *label) {
    const char *at = strstr(text, label);
    if (!at) return NAN;
    const char *number = at += strlen(label);
    double time;
    if (scan_number(&at, 1, &time) && begins(at, " ns")) return time;
    return scan_duration(&number, &time) ? time : NAN;
}

void safepoint_read(Builder *builder, const char *text) {
    Stop stop = {.end = builder->now};
    if (scan_text(&text, "Safepoint ")) {
        text += strspn(text, "\"\\"); // CSV doubles the quote.
        for (size_t i = 0; i < sizeof stop.operation - 1 && (isalnum((unsigned char)text[i]) || text[i] == '_'); i++)
            stop.operation[i] = text[i];
        if (!strstr(text, ", Time since last: ")) return;
        stop.duration = time_after(text, "Total: ");
        stop.reaching = time_after(text, "Reaching safepoint: ");
    } else {
        stop.duration = time_after(text, STOPPED_TIME);
        stop.reaching = time_after(text, "Stopping threads took: ");
    }
    if (isnan(stop.duration))
        builder_unread(builder, builder->line);
    else
        builder_stop(builder, stop);
}
