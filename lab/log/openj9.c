#include "lab/log/openj9.h"

#include <expat.h>

#define LONGEST_TAG (4 * KB)

typedef struct Tag {
    OpenJ9Parser *parser;
    Builder *builder;
    void (*read)(const struct Tag *tag);
    const char **attributes; // Names and values in turn.
} Tag;

static const char *text_of(const Tag *tag, const char *name) {
    for (const char **pair = tag->attributes; *pair; pair += 2) {
        if (text_equals(pair[0], name)) return pair[1];
    }
    return "";
}

static double number_of(const Tag *tag, const char *name, double unit) {
    const char *at = text_of(tag, name);
    double value;
    return scan_number(&at, unit, &value) && !*at ? value : NAN;
}

static void set_cause(const Tag *tag, const char *cause) {
    Exclusive *exclusive = &tag->parser->exclusive;
    free(exclusive->cause);
    exclusive->cause = text_format("%.60s", cause);
}

// ---- The tags ----

static void read_initialized(const Tag *tag) {
    tag->parser->starts_run = number_of(tag, "id", 1) <= 1;
    tag->builder->extent.has_records |= !tag->parser->starts_run;
}

static void read_attribute(const Tag *tag) {
    const char *name = text_of(tag, "name"), *value = text_of(tag, "value");
    if (text_equals(name, "maxHeapSize")) tag->builder->log.heap_limit = (double)strtoull(value, NULL, 16);
    if (!text_equals(name, "gcPolicy") || !scan_text(&value, "-Xgcpolicy:")) return;
    CollectorId policy = COLLECTOR_UNKNOWN;
    for (CollectorId id = COLLECTOR_GENCON; id < COLLECTOR_COUNT; id++) {
        if (text_equals(value, collector_names[id].flag)) policy = id;
    }
    // Its pauses are logged only as sums.
    if (text_equals(value, "metronome")) tag->builder->other_vm = "OpenJ9's metronome policy";
    if (tag->parser->starts_run) builder_header(tag->builder, policy);
    builder_clue(tag->builder, policy, CLUE_HEADER);
    tag->parser->starts_run = false;
}

static void clear(Exclusive *exclusive) {
    free(exclusive->cause);
    *exclusive = (Exclusive){.reaching = NAN, .heap = {NAN, NAN}, .tenure = {NAN, NAN}};
}

static void read_exclusive_start(const Tag *tag) {
    if (tag->parser->exclusive.is_open) builder_unread(tag->builder, tag->builder->line);
    clear(&tag->parser->exclusive);
    tag->parser->exclusive.is_open = true;
    memset(tag->builder->phases, 0, sizeof tag->builder->phases);
}

static void read_response(const Tag *tag) { tag->parser->exclusive.reaching = number_of(tag, "timems", MILLISECOND); }
static void read_allocation_failure(const Tag *tag) { set_cause(tag, "Allocation Failure"); }
static void read_taxation(const Tag *tag) { set_cause(tag, "Allocation Taxation"); }

static void read_system_start(const Tag *tag) {
    const char *reason = text_of(tag, "reason");
    set_cause(tag, !*reason || text_equals(reason, "explicit") ? "System.gc()" : reason);
}

// A scavenge gave up, and a global collection takes its place.
static void read_percolation(const Tag *tag) { set_cause(tag, text_of(tag, "reason")); }

static void read_concurrent_end(const Tag *tag) { tag->parser->exclusive.ends_concurrent_cycle = true; }

static void read_gc_start(const Tag *tag) {
    static const struct {
        const char *type, *kind;
        CollectorId policy;
        bool is_young, is_global;
    } types[] = {{"scavenge", "Scavenge", COLLECTOR_GENCON, true, false},
                 {"global", "Global", COLLECTOR_UNKNOWN, false, true},
                 {"partial gc", "Partial", COLLECTOR_BALANCED, false, false},
                 {"global mark phase", "Global Mark", COLLECTOR_BALANCED, false, false},
                 {"global garbage collect", "Global", COLLECTOR_BALANCED, false, true}};
    Exclusive *exclusive = &tag->parser->exclusive;
    exclusive->is_after = false;
    tag->builder->shows_collection = true;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!text_equals(text_of(tag, "type"), types[i].type)) continue;
        exclusive->kind = types[i].kind;
        exclusive->has_young |= types[i].is_young;
        exclusive->has_global |= types[i].is_global;
        if (types[i].policy) builder_clue(tag->builder, types[i].policy, CLUE_CERTAIN);
    }
}

static void read_gc_end(const Tag *tag) {
    Exclusive *exclusive = &tag->parser->exclusive;
    exclusive->is_after = true;
    exclusive->cpu += number_of(tag, "usertimems", MILLISECOND) + number_of(tag, "systemtimems", MILLISECOND);
    exclusive->real += number_of(tag, "durationms", MILLISECOND);
}

// Of several collections in one pause, the first gives the size before, and the last the size after.
static void read_use(const Tag *tag, HeapChange *change) {
    double used = number_of(tag, "total", 1) - number_of(tag, "free", 1);
    if (!(used >= 0)) return;
    if (tag->parser->exclusive.is_after)
        change->after = used;
    else if (isnan(change->before))
        change->before = used;
}

static void read_heap(const Tag *tag) { read_use(tag, &tag->parser->exclusive.heap); }

static void read_area(const Tag *tag) {
    if (text_equals(text_of(tag, "type"), "tenure")) read_use(tag, &tag->parser->exclusive.tenure);
}

static void read_operation(const Tag *tag) {
    const char *type = text_of(tag, "type");
    double duration = number_of(tag, "timems", MILLISECOND);
    if (text_equals(type, "heartbeat")) tag->builder->other_vm = "OpenJ9's metronome policy";
    if (duration > 0) builder_phase(tag->builder, tag->builder->phases, (Span){type, strnlen(type, 60)}, duration);
}

static const char *kind_of(const Exclusive *exclusive) {
    if (exclusive->has_global && exclusive->ends_concurrent_cycle) return "Global (Concurrent End)";
    if (exclusive->has_global && exclusive->has_young) return "Scavenge and Global";
    return exclusive->kind ? exclusive->kind : "Exclusive Access";
}

// The duration starts when all threads have stopped, so the time to safepoint comes on top of it.
static void read_exclusive_end(const Tag *tag) {
    Builder *builder = tag->builder;
    Exclusive *exclusive = &tag->parser->exclusive;
    double duration = number_of(tag, "durationms", MILLISECOND);
    if (isnan(duration)) {
        builder_unread(builder, builder->line);
        clear(exclusive);
        return;
    }
    bool is_full = exclusive->has_global && !exclusive->ends_concurrent_cycle;
    builder_pause(builder, (PauseRecord){span_of(kind_of(exclusive)), span_of(exclusive->cause ? exclusive->cause : ""),
                                         builder->now - duration, duration, is_full, NAN});
    if (exclusive->real > 0) {
        builder_last_pause(builder)->cpu = (float)exclusive->cpu;
        builder_last_pause(builder)->real = (float)exclusive->real;
    }
    builder_stop(builder, span_of(""), duration + fmax(exclusive->reaching, 0), exclusive->reaching);
    if (!isnan(exclusive->heap.before + exclusive->heap.after)) {
        builder->promoted = exclusive->has_young ? exclusive->tenure.after - exclusive->tenure.before : NAN;
        builder_heap(builder, builder->now, exclusive->heap,
                     exclusive->has_global  ? SCOPE_OLD
                     : exclusive->has_young ? SCOPE_YOUNG
                                            : SCOPE_OTHER);
    }
    clear(exclusive);
}

static const struct Element {
    const char *name;
    void (*read)(const Tag *tag);
    bool tells_format; // No program is likely to print it.
} elements[] = {
    {"mem", read_area, false},
    {"mem-info", read_heap, false},
    {"exclusive-start", read_exclusive_start, true},
    {"exclusive-end", read_exclusive_end, true},
    {"response-info", read_response, false},
    {"af-start", read_allocation_failure, false},
    {"sys-start", read_system_start, false},
    {"allocation-taxation", read_taxation, false},
    {"percolate-collect", read_percolation, false},
    {"concurrent-collection-start", read_concurrent_end, false},
    {"concurrent-global-final", read_concurrent_end, false},
    {"gc-start", read_gc_start, true},
    {"gc-op", read_operation, true},
    {"gc-end", read_gc_end, true},
    {"initialized", read_initialized, true},
    {"attribute", read_attribute, false},
};

// ---- Finding and parsing them ----

// Ids rise within a run, and a later run has later times. So a tag that is new by neither was delivered twice.
static void XMLCALL on_start_tag(void *context, UNUSED const char *name, const char **attributes) {
    Tag *tag = context;
    OpenJ9Parser *parser = tag->parser;
    tag->attributes = attributes;
    const char *timestamp = text_of(tag, "timestamp");
    Date date;
    if (scan_date(&timestamp, false, &date)) {
        double id = number_of(tag, "id", 1);
        if (id <= parser->last_id && date.time <= parser->last_time) return;
        parser->last_id = id;
        parser->last_time = date.time;
        builder_stamp(tag->builder, (Stamp){date.time, false, date});
    }
    tag->read(tag);
}

static const struct Element *element_at(const char *bracket) {
    for (const struct Element *element = elements; element < elements + COUNT_OF(elements); element++) {
        const char *at = bracket + 1;
        if (scan_text(&at, element->name) && (*at == ' ' || *at == '\t' || !*at)) return element;
    }
    return NULL;
}

// In a field of CSV every quote is doubled. The first attribute of these tags is never empty, so it tells.
static void undo_csv(char *text) {
    char *kept = strchr(text, '"');
    if (!kept || kept[1] != '"') return;
    for (const char *at = kept; *at; at += begins(at, "\"\"") ? 2 : 1) *kept++ = *at;
    *kept = '\0';
}

// A thread's name can be in any encoding. Every byte is a character of ISO 8859-1, and the figures are ASCII.
static void parse_tag(OpenJ9Parser *parser, Builder *builder, char *text, size_t line) {
    static const char encoding[] = "ISO-8859-1";
    if (!parser->expat) parser->expat = XML_ParserCreate(encoding);
    if (!parser->expat || !XML_ParserReset(parser->expat, encoding)) fail("out of memory for the XML parser");
    const struct Element *element = element_at(text);
    Tag tag = {parser, builder, element->read, NULL};
    XML_SetHashSalt(parser->expat, 1); // Expat would ask the kernel for one, for each tag.
    XML_SetUserData(parser->expat, &tag);
    XML_SetStartElementHandler(parser->expat, on_start_tag);
    undo_csv(text);
    XML_Parse(parser->expat, text, (int)strlen(text), XML_TRUE); // It fails after the tag, for want of an end.
    if (tag.attributes || element->read != read_exclusive_end) return;
    builder_unread(builder, line);
    clear(&parser->exclusive);
}

static void parse_unfinished(OpenJ9Parser *parser, Builder *builder) {
    AUTO_FREE char *text = parser->unfinished;
    parser->unfinished = NULL;
    if (text) parse_tag(parser, builder, text, parser->unfinished_line);
}

// No '<' can stand inside a tag, so the next one ends it at the latest.
static void add_text(OpenJ9Parser *parser, Builder *builder, const char *text) {
    size_t length = strcspn(text, "<");
    AUTO_FREE char *before = parser->unfinished;
    parser->unfinished = text_format("%s%.*s ", before ? before : "", (int)MIN(length, LONGEST_TAG), text);
    if (text[length] || memchr(text, '>', length) || strlen(parser->unfinished) > LONGEST_TAG)
        parse_unfinished(parser, builder);
}

bool openj9_read(OpenJ9Parser *parser, Builder *builder, const char *line) {
    GcLog *log = &builder->log;
    if (!log->is_openj9 && (builder->is_unified || builder->extent.has_records)) return false;
    if (parser->unfinished) add_text(parser, builder, line);
    for (const char *at = line; (at = strchr(at, '<')); at++) {
        const struct Element *element = element_at(at);
        if (!element || !(log->is_openj9 || (element->tells_format && begins(at + 1 + strlen(element->name), " id="))))
            continue;
        if (!log->is_openj9) clear(&parser->exclusive);
        log->is_openj9 = true;
        parser->unfinished = text_format("<");
        parser->unfinished_line = builder->line;
        add_text(parser, builder, at + 1);
    }
    return log->is_openj9;
}

void openj9_finish(OpenJ9Parser *parser, Builder *builder) {
    parse_unfinished(parser, builder);
    clear(&parser->exclusive);
    XML_ParserFree(parser->expat);
}

double openj9_time_of(const char *line) {
    const char *at = strstr(line, "<exclusive-");
    if (!at || !(at = strstr(at, " timestamp="))) return NAN;
    at += strcspn(at, "0123456789");
    Date date;
    return scan_date(&at, false, &date) ? date.time : NAN;
}
