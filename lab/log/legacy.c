#include "lab/log/legacy.h"

#include "lab/log/safepoints.h"
#include "lab/log/title.h"

// The brackets that can stand inside a pause and tell something. The first that matches counts.
static const struct Step {
    const char *text;
    Bracket bracket;
    CollectorId collector;
    Clue clue;
    const char *kind; // What it makes of the pause.
    bool is_full;
} steps[] = {
    {"Times", .bracket = BRACKET_OTHER},
    {"PSYoungGen", BRACKET_OTHER, COLLECTOR_PARALLEL, .clue = CLUE_CERTAIN},
    {"DefNew", BRACKET_YOUNG, COLLECTOR_SERIAL, .clue = CLUE_LIKELY},
    {"ParNew", BRACKET_YOUNG, COLLECTOR_CMS, .clue = CLUE_LIKELY},
    {"ASParNew", BRACKET_YOUNG, COLLECTOR_CMS, .clue = CLUE_LIKELY},
    {"Tenured", BRACKET_STEP, COLLECTOR_SERIAL, CLUE_CERTAIN, .is_full = true},
    {"CMS Perm", BRACKET_OTHER, COLLECTOR_CMS, .clue = CLUE_CERTAIN},
    {"CMS", BRACKET_STEP, COLLECTOR_CMS, CLUE_CERTAIN, .is_full = true},
    {"ASCMS", BRACKET_STEP, COLLECTOR_CMS, CLUE_CERTAIN, .is_full = true},
    {"1 CMS-initial-mark", BRACKET_OTHER, COLLECTOR_CMS, CLUE_CERTAIN, .kind = "Initial Mark"},
    {"1 ASCMS-initial-mark", BRACKET_OTHER, COLLECTOR_CMS, CLUE_CERTAIN, .kind = "Initial Mark"},
    {"1 CMS-remark", BRACKET_OTHER, COLLECTOR_CMS, CLUE_CERTAIN, .kind = "Remark"},
    {"YG occupancy", BRACKET_OTHER, COLLECTOR_CMS, CLUE_CERTAIN, .kind = "Remark"},
    {"Unloading class", .bracket = BRACKET_OTHER},
    {"Unloading", .bracket = BRACKET_STEP},
    {"Rescan", .bracket = BRACKET_STEP},
    {"grey object rescan", .bracket = BRACKET_STEP},
    {"root rescan", .bracket = BRACKET_STEP},
    {"weak refs processing", .bracket = BRACKET_STEP},
    {"class unloading", .bracket = BRACKET_STEP},
    {"scrub", .bracket = BRACKET_STEP},
    {"GC ref-proc", .bracket = BRACKET_STEP},
    {"Finalize Marking", .bracket = BRACKET_STEP},
    {"SoftReference", .bracket = BRACKET_STEP},
    {"WeakReference", .bracket = BRACKET_STEP},
    {"FinalReference", .bracket = BRACKET_STEP},
    {"PhantomReference", .bracket = BRACKET_STEP},
    {"JNI Weak Reference", .bracket = BRACKET_STEP},
    {"Class Histogram", .bracket = BRACKET_STEP},
    {"Heap Dump", .bracket = BRACKET_STEP},
};

// The heap's description, which is printed at exit.
static const struct {
    const char *text;
    CollectorId collector;
} heap_names[] = {{" tenured generation ", COLLECTOR_SERIAL},
                  {" PSYoungGen ", COLLECTOR_PARALLEL},
                  {" concurrent mark-sweep generation ", COLLECTOR_CMS},
                  {" garbage-first heap ", COLLECTOR_G1}};

#define SET_TEXT(array, span) copy_span(array, sizeof(array), span)
static void copy_span(char *to, size_t size, Span span) {
    *(char *)mempcpy(to, span.start, MIN(span.length, size - 1)) = '\0';
}

static void set_kind(LegacyParser *parser, const char *kind) { SET_TEXT(parser->pause.kind, span_of(kind)); }
static bool is_kind(const LegacyParser *parser, const char *kind) { return text_equals(parser->pause.kind, kind); }

static void push(LegacyParser *parser, Bracket bracket) {
    if (parser->depth < COUNT_OF(parser->open)) parser->open[parser->depth++] = bracket;
}

static Bracket innermost(const LegacyParser *parser) { return parser->open[parser->depth - 1]; }

void legacy_abandon(LegacyParser *parser, Builder *builder) {
    if (parser->depth > 0) builder_unread(builder, parser->pause.line);
    parser->depth = 0;
}

// ---- The start of a record ----

// The first stamp of a line has been read with its heading.
static Stamp stamp_of(const LegacyParser *parser, const char *line, const char *bracket) {
    const Heading *heading = parser->heading;
    return bracket == heading->text ? heading->stamp : heading_stamp_before(line, bracket);
}

static void read_cause(LegacyParser *parser, Builder *builder, const char *at) {
    Span cause;
    at = skip_spaces(at);
    if (!scan_parentheses(&at, &cause) || (*cause.start >= 'a' && *cause.start <= 'z')) return;
    SET_TEXT(parser->pause.cause, span_equals(cause, "System") ? span_of("System.gc()") : cause);
    if (span_equals(cause, "CMS Initial Mark")) set_kind(parser, "Initial Mark");
    if (span_equals(cause, "CMS Final Remark")) set_kind(parser, "Remark");
    if (begins(cause.start, "CMS ")) builder_clue(builder, COLLECTOR_CMS, CLUE_CERTAIN);
    if (span_equals(cause, "Ergonomics")) builder_clue(builder, COLLECTOR_PARALLEL, CLUE_CERTAIN);
}

static void read_title(LegacyParser *parser, Builder *builder, const char *at) {
    if (scan_text(&at, "Pause ")) { // Shenandoah, in the builds of JDK 8 that have it.
        Title title;
        title_scan(at, 0, &title);
        set_kind(parser, title.kind);
        SET_TEXT(parser->pause.cause, title.cause);
        parser->pause.is_full = begins(title.kind, "Full");
        title_give_clue(&title, builder);
        return;
    }
    parser->pause.is_full = scan_text(&at, "Full ");
    set_kind(parser, parser->pause.is_full ? "Full" : "Young");
    if (!scan_text(&at, "GC")) builder_clue(builder, COLLECTOR_CMS, CLUE_LIKELY);
    const char *g1_kind = scan_text(&at, " pause")     ? "Young (Normal)"
                          : scan_text(&at, " remark")  ? "Remark"
                          : scan_text(&at, " cleanup") ? "Cleanup"
                                                       : NULL;
    if (g1_kind) {
        set_kind(parser, g1_kind);
        builder_clue(builder, COLLECTOR_G1, CLUE_CERTAIN);
    }
    read_cause(parser, builder, at);
}

// A pause lies inside another if CMS collects the young generation in its remark. Otherwise the open one was cut short.
static void open_pause(LegacyParser *parser, Builder *builder, const char *line, const char *bracket) {
    bool is_inner = parser->depth == 1 && !parser->pause.has_inner &&
                    (parser->pause.line_read == parser->lines_read ||
                     (is_kind(parser, "Remark") && builder->log.collector == COLLECTOR_CMS));
    if (!is_inner) {
        legacy_abandon(parser, builder);
        builder_stamp(builder, stamp_of(parser, line, bracket));
        parser->pause = (OpenPause){.line = builder->line,
                                    .line_read = parser->lines_read,
                                    .start = builder->now,
                                    .heap = {NAN, NAN},
                                    .young = {NAN, NAN}};
        parser->awaits_heap = parser->awaits_times = false;
        memset(builder->phases, 0, sizeof builder->phases);
        read_title(parser, builder, bracket + 1);
    }
    parser->pause.has_inner = is_inner;
    parser->pause.step = is_inner ? "Young" : NULL;
    push(parser, BRACKET_PAUSE);
}

// A bracket that closes without a figure after a comma is the program's, like "[GC-monitor-1]". Or it only announces a
// pause, like Shenandoah's "[Pause Init Mark, start]".
static bool is_label(const char *at) {
    for (; (at = strpbrk(at, "[],")) && *at == ','; at++) {
        if (at[1] == ' ' && is_digit(at[2])) return false;
    }
    return at && *at == ']';
}

static bool starts_pause(const LegacyParser *parser, const char *at) {
    if (parser->depth == 0 && begins(at, "ParNew ") && is_digit(at[strlen("ParNew ")])) return true; // Early JDK 6.
    if (begins(at, "GC Worker") || begins(at, "GC ref-proc")) return false;
    return (begins(at, "GC") || begins(at, "Full GC") || begins(at, "Pause ")) && !is_label(at);
}

// ---- The end of a record ----

static Scope scope_of(LegacyParser *parser, const Builder *builder) {
    if (parser->pause.is_full || is_kind(parser, "Young (Mixed)")) return SCOPE_OLD;
    if (begins(parser->pause.kind, "Young")) return SCOPE_YOUNG;
    if (builder->log.collector != COLLECTOR_CMS) return SCOPE_OTHER;
    parser->sweeping |= is_kind(parser, "Remark");
    return parser->sweeping && is_kind(parser, "Initial Mark") ? SCOPE_OLD : SCOPE_OTHER;
}

static void add_heap(LegacyParser *parser, Builder *builder, HeapChange change) {
    const Pause *pause = builder_last_pause(builder);
    const HeapChange *young = &parser->pause.young;
    // What left the young generation but not the heap has been promoted.
    builder->promoted = (young->before - young->after) - (change.before - change.after);
    builder_heap(builder, pause->start + pause->duration, change, scope_of(parser, builder));
    parser->awaits_heap = false;
}

static void close_pause(LegacyParser *parser, Builder *builder, double duration) {
    OpenPause *pause = &parser->pause;
    if (pause->is_full && is_kind(parser, "Young")) set_kind(parser, "Young and Full");
    builder_pause(builder, (PauseRecord){span_of(pause->kind), span_of(pause->cause), pause->start, duration,
                                         pause->is_full, NAN});
    builder->log.is_legacy = true;
    parser->awaits_heap = parser->awaits_times = true;
    if (!isnan(pause->heap.before)) add_heap(parser, builder, pause->heap);
}

// Returns the comma of the ", 0.0041 secs" that ends at the bracket, or NULL.
static const char *duration_before(const char *line, const char *bracket, double *duration) {
    const char *end = bracket;
    while (end > line && end[-1] >= 'a' && end[-1] <= 'z') end--;
    if (end > line && end[-1] == ' ') end--;
    const char *start = number_start(line, end), *at = start;
    bool found = start - line >= 2 && begins(start - 2, ", ") && scan_duration(&at, duration) && at == bracket;
    return found ? start - 2 : NULL;
}

// The pauses of CMS that free nothing give one size, as in " 16867K(3137216K)".
static void read_occupancy(LegacyParser *parser, Builder *builder, const char *line, const char *end) {
    const char *at = end;
    while (at > line && at[-1] != ' ') at--;
    double used;
    Span capacity;
    if (!scan_size(&at, &used) || !scan_parentheses(&at, &capacity) || at != end) return;
    parser->pause.heap = (HeapChange){used, used};
    if (is_kind(parser, "Young")) set_kind(parser, "Initial Mark or Remark");
    builder_clue(builder, COLLECTOR_CMS, CLUE_CERTAIN);
}

static void close_bracket(LegacyParser *parser, Builder *builder, const char *line, const char *bracket) {
    double duration;
    const char *comma = duration_before(line, bracket, &duration);
    // Only Shenandoah counts in milliseconds, and its records are one line. Anything else that does is the program's.
    if (comma && (parser->pause.line_read == parser->lines_read || !begins(bracket - strlen("ms"), "ms"))) {
        if (--parser->depth == 1 && parser->pause.step)
            builder_phase(builder, builder->phases, span_of(parser->pause.step), duration);
        if (parser->depth > 0) return;
        if (isnan(parser->pause.heap.before)) read_occupancy(parser, builder, line, comma);
        close_pause(parser, builder, duration);
    } else if (innermost(parser) == BRACKET_OTHER) {
        parser->depth--;
    } else if (parser->depth == 1 && parser->pause.line_read == parser->lines_read) {
        legacy_abandon(parser, builder);
    }
}

// ---- The inside of a record ----

static void open_step(LegacyParser *parser, Builder *builder, const char *text) {
    HeapChange metaspace;
    if (scan_text(&text, "Metaspace: ") && scan_heap_change(&text, &metaspace))
        builder_reading(builder, READING_METASPACE, metaspace.after);
    for (const struct Step *step = steps; step < steps + COUNT_OF(steps); step++) {
        if (!begins(text, step->text)) continue;
        builder_clue(builder, step->collector, step->clue);
        if (step->kind && !parser->pause.is_full) set_kind(parser, step->kind);
        parser->pause.is_full |= step->is_full;
        if (parser->depth == 1 && step->bracket != BRACKET_OTHER) parser->pause.step = step->text;
        if (step->collector == COLLECTOR_PARALLEL && scan_text(&text, "PSYoungGen: "))
            scan_heap_change(&text, &parser->pause.young);
        push(parser, step->bracket);
        return;
    }
    push(parser, BRACKET_OTHER);
}

static void read_remark(LegacyParser *parser, Builder *builder, const char *text) {
    if (begins(text, "mixed)") || begins(text, "partial)")) set_kind(parser, "Young (Mixed)");
    if (begins(text, "initial-mark)")) set_kind(parser, "Young (Concurrent Start)");
    if (begins(text, "to-space ")) builder_reading(builder, READING_EVACUATION_FAILED, 1);
    if (begins(text, "promotion failed)")) builder_reading(builder, READING_PROMOTION_FAILED, 1);
    if (begins(text, "concurrent mode failure)")) builder_reading(builder, READING_CONCURRENT_MODE_FAILED, 1);
}

// Reads "->" and the sizes around it, or the "--" that marks a copying collection that ran out of room.
static void read_dash(LegacyParser *parser, Builder *builder, const char *line, const char *dash) {
    if (dash[1] == '>' && dash > line) {
        const char *at = number_start(line, dash - 1);
        if (parser->depth == 1) scan_heap_change(&at, &parser->pause.heap);
        if (innermost(parser) == BRACKET_YOUNG && parser->depth == 2 && scan_heap_change(&at, &builder->young))
            parser->pause.young = builder->young;
    } else if (parser->depth == 1 && dash[1] == '-' && (dash[2] == ' ' || dash[2] == '[') &&
               (dash == line || dash[-1] != '-')) {
        bool is_g1 = builder->log.collector == COLLECTOR_G1;
        builder_reading(builder, is_g1 ? READING_EVACUATION_FAILED : READING_PROMOTION_FAILED, 1);
    }
}

// ---- Between records ----

// "[Eden: 514.0M(514.0M)->0.0B(573.0M) Survivors: 74.0M->15.0M Heap: 4985.5M(11.5G)->4491.0M(11.5G)]", or in JDK 6
// "[ 4985M->4491M(11776M)]".
static void read_g1_heap(LegacyParser *parser, Builder *builder, const char *at) {
    const char *heap = begins(at, "Eden: ") ? strstr(at, "Heap: ") : NULL;
    HeapChange change, eden, survivors;
    if (scan_text(&at, "Eden: ") && scan_heap_change(&at, &eden) && scan_text(&at, " Survivors: ") &&
        scan_heap_change(&at, &survivors))
        parser->pause.young = (HeapChange){eden.before + survivors.before, eden.after + survivors.after};
    at = heap ? heap + strlen("Heap: ") : skip_spaces(at);
    if (scan_heap_change(&at, &change)) add_heap(parser, builder, change);
}

static bool has_phase(Builder *builder, const char *name) {
    const Phase *phases = builder_last_pause(builder)->phases;
    for (size_t i = 0; i < PAUSE_PHASES && phases[i].duration > 0; i++) {
        if (text_equals(builder->log.phases.items[phases[i].name], name)) return true;
    }
    return false;
}

// G1 lists a young pause's steps after it: "[Parallel Time: 2.1 ms, GC Workers: 8]". Such a line has no stamp, so it
// gets this far even if it was delivered twice.
static void read_g1_phase(Builder *builder, const char *text) {
    static const char *const names[] = {"Parallel Time", "Code Root Fixup", "Code Root Purge",
                                        "Clear CT",      "Other",           "Ref Proc"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *at = text;
        double duration;
        if (!scan_text(&at, names[i]) || !scan_text(&at, ":")) continue;
        at = skip_spaces(at);
        if (scan_duration(&at, &duration) && !has_phase(builder, names[i]))
            builder_phase(builder, builder_last_pause(builder)->phases, span_of(names[i]), duration);
    }
}

// "0.02 sys=0.00, real=0.02 secs]"
static void read_cpu_times(LegacyParser *parser, Builder *builder, const char *at) {
    double user, system, real;
    parser->awaits_times = false;
    if (!scan_number(&at, SECOND, &user) || !scan_text(&at, " sys=") || !scan_number(&at, SECOND, &system) ||
        !scan_text(&at, ", real=") || !scan_duration(&at, &real))
        return;
    builder_last_pause(builder)->cpu = (float)(user + system);
    builder_last_pause(builder)->real = (float)real;
}

static void read_after_pause(LegacyParser *parser, Builder *builder, const char *text) {
    if (parser->awaits_times && scan_text(&text, "Times: user=")) {
        read_cpu_times(parser, builder, text);
    } else if (parser->awaits_heap) {
        if (begins(parser->pause.kind, "Young")) read_g1_phase(builder, text);
        read_g1_heap(parser, builder, text);
    }
}

// A concurrent thread prints its record in one piece. Returns the record's last character, or NULL if it is none.
static const char *read_concurrent(LegacyParser *parser, Builder *builder, const char *line, const char *bracket) {
    const char *text = bracket + 1;
    CollectorId collector = begins(text, "GC concurrent-")                                         ? COLLECTOR_G1
                            : begins(text, "CMS-concurrent-") || begins(text, "ASCMS-concurrent-") ? COLLECTOR_CMS
                            : begins(text, "Concurrent ") ? COLLECTOR_SHENANDOAH
                                                          : COLLECTOR_UNKNOWN;
    if (collector == COLLECTOR_UNKNOWN) return NULL;
    const char *end = text + strcspn(text, "[]");
    if (collector == COLLECTOR_SHENANDOAH) {
        const char *at = text + strcspn(text, "0123456789[]");
        HeapChange change;
        if (!scan_heap_change(&at, &change)) return NULL;
        builder_stamp(builder, stamp_of(parser, line, bracket));
        builder_heap(builder, builder->now, change, begins(text, "Concurrent cleanup") ? SCOPE_OLD : SCOPE_OTHER);
    }
    builder_clue(builder, collector, CLUE_CERTAIN);
    builder->shows_collection = true;
    parser->awaits_times &= collector != COLLECTOR_CMS;
    return *end == ']' ? end : end - 1;
}

static const char *open_bracket(LegacyParser *parser, Builder *builder, const char *line, const char *bracket) {
    if (bracket > line && bracket[-1] == '\033') return bracket; // A colour in a container's prefix.
    const char *end = read_concurrent(parser, builder, line, bracket);
    if (end) return end;
    if (starts_pause(parser, bracket + 1))
        open_pause(parser, builder, line, bracket);
    else if (parser->depth > 0)
        open_step(parser, builder, bracket + 1);
    else
        read_after_pause(parser, builder, bracket + 1);
    return bracket;
}

static void read_flags(Builder *builder, const char *flags) {
    for (CollectorId id = COLLECTOR_UNKNOWN + 1; !collector_is_openj9(id); id++) {
        AUTO_FREE char *flag = text_format("-XX:+Use%sGC", collector_names[id].flag);
        if (strstr(flags, flag)) builder_clue(builder, id, CLUE_HEADER);
    }
    if (strstr(flags, "-XX:+UseParallelOldGC")) builder_clue(builder, COLLECTOR_PARALLEL, CLUE_HEADER);
    // Every part of a rotated log repeats this line, so it is no sign of a JVM's start.
    builder->extent.has_records |= strstr(flags, "-XX:+PrintGC") != NULL;
}

static void read_description(Builder *builder, const char *line) {
    const char *flags = strstr(line, "CommandLine flags: ");
    if (flags) read_flags(builder, flags);
    builder->shows_collection |= strstr(line, "Heap before GC") != NULL;
    if (!strstr(line, " total ")) return;
    for (size_t i = 0; i < COUNT_OF(heap_names); i++) {
        if (!strstr(line, heap_names[i].text)) continue;
        builder_clue(builder, heap_names[i].collector, CLUE_CERTAIN);
        builder->extent.has_records = true;
    }
}

// It can share its line with the record of a concurrent thread.
static void read_stopped_time(const LegacyParser *parser, Builder *builder, const char *line) {
    const char *text = strstr(line, STOPPED_TIME);
    if (!text) return;
    if (parser->depth == 0) builder_stamp(builder, stamp_of(parser, line, text));
    safepoint_read(builder, text);
}

static bool looks_like_record_end(const char *line) {
    return strstr(line, " secs]") && strstr(line, "->") && !strstr(line, "concurrent-");
}

void legacy_read(LegacyParser *parser, Builder *builder, const char *line, const Heading *heading) {
    bool was_between_records = parser->depth == 0;
    parser->heading = heading;
    parser->lines_read++;
    for (const char *at = line; (at = parser->depth ? strpbrk(at, "[](-") : strchr(at, '[')); at++) {
        switch (*at) {
        case '[': at = open_bracket(parser, builder, line, at); break;
        case ']': close_bracket(parser, builder, line, at); break;
        case '(': read_remark(parser, builder, at + 1); break;
        default: read_dash(parser, builder, line, at);
        }
    }
    while (parser->depth > 0 && innermost(parser) == BRACKET_OTHER) parser->depth--;
    read_stopped_time(parser, builder, line);
    if (parser->pause.line_read == parser->lines_read) return;
    if (builder->clue < CLUE_HEADER) read_description(builder, line);
    if (was_between_records && looks_like_record_end(line)) builder_unread(builder, builder->line);
}
