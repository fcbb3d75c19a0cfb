#include "lab/log/title.h"

#include <ctype.h>

// G1's kinds of young pause, and Shenandoah's generations.
static const char *const kind_remarks[] = {
    "Normal", "Concurrent Start", "Prepare Mixed", "Mixed", "Concurrent End", "Young", "Old", "Global"};

// At the debug level, ZGC logs the steps of a pause as if they were pauses.
static const char *const zgc_steps[] = {"Roots", "Weak Roots", "Mark Try", "Retire TLABS", "Remap TLABS"};

static const struct {
    const char *kind;
    CollectorId collector;
} telling_kinds[] = {
    {"Young (", COLLECTOR_G1},       {"Mixed", COLLECTOR_G1},          {"Cleanup", COLLECTOR_G1},
    {"Mark Start", COLLECTOR_ZGC},   {"Mark End", COLLECTOR_ZGC},      {"Relocate Start", COLLECTOR_ZGC},
    {"Init ", COLLECTOR_SHENANDOAH}, {"Final ", COLLECTOR_SHENANDOAH}, {"Degenerated", COLLECTOR_SHENANDOAH},
};

static void append(Title *title, Span text) {
    size_t used = strlen(title->kind), length = MIN(text.length, sizeof title->kind - 1 - used);
    memcpy(title->kind + used, text.start, length);
    title->kind[used + length] = '\0';
}

// Shenandoah's remarks say what a pause does or where a cycle degenerated, and ZGC's which cycle it belongs to.
static bool is_cause(const Title *title, Span remark) {
    return !islower((unsigned char)*remark.start) && !begins(title->kind, "Degenerated") &&
           !begins(title->kind, "Mark ");
}

static void read_remark(Title *title, Span remark) {
    for (size_t i = 0; i < COUNT_OF(kind_remarks); i++) {
        if (*remark.start != *kind_remarks[i] || !span_equals(remark, kind_remarks[i])) continue;
        append(title, span_of(" "));
        append(title, (Span){remark.start - 1, remark.length + 2});
        return;
    }
    if (begins(remark.start, "Evacuation Failure"))
        title->evacuation_failed = true;
    else if (span_equals(remark, "G") || span_equals(remark, "N")) // Shenandoah's gross and net times.
        title->is_detail = true;
    else if (title->cause.length == 0 && is_cause(title, remark))
        title->cause = remark;
}

const char *title_scan(const char *at, char generation, Title *title) {
    *title = (Title){.cause = span_of("")};
    for (size_t i = 0; i < COUNT_OF(zgc_steps); i++) title->is_detail |= begins(at, zgc_steps[i]);
    Span name = {at, 0};
    for (; isalpha((unsigned char)*at) || *at == ' ' || *at == '-'; at++) {
        if (*at != ' ') name.length = (size_t)(at + 1 - name.start);
    }
    append(title, name);
    for (Span remark; scan_parentheses(&at, &remark); at = skip_spaces(at)) read_remark(title, remark);
    if (generation) append(title, span_of(generation == 'O' ? " (Old)" : " (Young)"));
    return at;
}

void title_give_clue(const Title *title, Builder *builder) {
    for (size_t i = 0; i < COUNT_OF(telling_kinds); i++) {
        if (begins(title->kind, telling_kinds[i].kind)) builder_clue(builder, telling_kinds[i].collector, CLUE_CERTAIN);
    }
    if (begins(title->cause.start, "G1 ")) builder_clue(builder, COLLECTOR_G1, CLUE_CERTAIN);
    if (span_equals(title->cause, "Ergonomics")) builder_clue(builder, COLLECTOR_PARALLEL, CLUE_CERTAIN);
    // In JDK 9 and 10, G1 has this pause too, but with a cause.
    if (text_equals(title->kind, "Initial Mark"))
        builder_clue(builder, title->cause.length ? COLLECTOR_G1 : COLLECTOR_CMS, CLUE_LIKELY);
}
