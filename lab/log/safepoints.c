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
    enum { LONGEST_NAME = 47 };
    Span operation = span_of("");
    double duration, reaching;
    if (scan_text(&text, "Safepoint ")) {
        operation.start = text += strspn(text, "\"\\"); // CSV doubles the quote.
        while (operation.length < LONGEST_NAME && (isalnum((unsigned char)*text) || *text == '_'))
            operation.length++, text++;
        if (!strstr(text, ", Time since last: ")) return;
        duration = time_after(text, "Total: ");
        reaching = time_after(text, "Reaching safepoint: ");
    } else {
        duration = time_after(text, STOPPED_TIME);
        reaching = time_after(text, "Stopping threads took: ");
    }
    if (isnan(duration))
        builder_unread(builder, builder->line);
    else
        builder_stop(builder, operation, duration, reaching);
}
