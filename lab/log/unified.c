#include "lab/log/unified.h"

#include <ctype.h>
#include <stdio.h>

#include "lab/log/safepoints.h"
#include "lab/log/title.h"

// The message of a line that has a GC number.
typedef struct {
    double id;
    char generation; // ZGC's prefix: 'y' in a minor collection, 'Y' or 'O' in a major one. Otherwise 0.
    bool has_gc_tag_only;
    const char *text;
} Message;

// ---- Pauses ----

// A full collection inside a young one ends first, and has the next number unless the thread of CMS took that. CMS can
// also run a young collection inside its remark, and says so in the cause. gari runs that one before the remark, and
// can be told by its going there straight from marking, where HotSpot precleans.
static bool encloses_previous(const UnifiedParser *parser, const GcLog *log, double id, const PauseRecord *record) {
    if (log->pauses.count == 0) return false;
    const Pause *previous = &log->pauses.items[log->pauses.count - 1];
    if (previous->has_stop || previous->duration > record->duration) return false;
    bool is_next = parser->last_id == id + 1 || (log->collector == COLLECTOR_CMS && parser->last_id == id + 2);
    if (previous->is_full && is_next && span_equals(record->kind, "Young")) return true;
    return span_equals(record->kind, "Remark") && !parser->has_just_marked &&
           text_equals(log->causes.items[previous->cause], "CMS Final Remark");
}

static Scope scope_of(UnifiedParser *parser, const Builder *builder, const Title *title, bool is_full) {
    if (is_full || begins(title->kind, "Mixed") || text_equals(title->kind, "Young (Mixed)")) return SCOPE_OLD;
    if (builder->log.collector == COLLECTOR_LXR) return SCOPE_YOUNG; // What was older dies after the pause.
    if (text_equals(title->kind, "Count")) return SCOPE_OLD;         // Reference counting has one generation.
    if (begins(title->kind, "Young")) return SCOPE_YOUNG;
    if (builder->log.collector == COLLECTOR_G1) return SCOPE_OTHER;
    parser->sweeping |= text_equals(title->kind, "Remark");
    return parser->sweeping && text_equals(title->kind, "Initial Mark") ? SCOPE_OLD : SCOPE_OTHER;
}

static void add_pause(UnifiedParser *parser, Builder *builder, double id, const Title *title, HeapChange heap,
                      double duration) {
    GcLog *log = &builder->log;
    PauseRecord record = {
        span_of(title->kind), title->cause, builder->now - duration, duration, begins(title->kind, "Full"), id};
    if (parser->phases_id != id) memset(builder->phases, 0, sizeof builder->phases);
    if (encloses_previous(parser, log, id, &record)) {
        memcpy(builder->phases, builder_last_pause(builder)->phases, sizeof builder->phases);
        record.is_full = log->pauses.items[--log->pauses.count].is_full;
        if (span_equals(record.kind, "Young")) record.kind = span_of("Young and Full");
        log->heap.count = parser->samples_before;
    }
    builder_pause(builder, record);
    parser->last_id = id;
    parser->has_just_marked &= begins(title->kind, "Young");
    parser->samples_before = log->heap.count;
    if (!isnan(heap.before))
        builder_heap(builder, builder->now, heap, scope_of(parser, builder, title, record.is_full));
    if (title->evacuation_failed) builder_reading(builder, READING_EVACUATION_FAILED, 1);
    if (builder->clue < CLUE_CERTAIN) title_give_clue(title, builder);
}

static void read_pause(UnifiedParser *parser, Builder *builder, const Message *message, const char *at) {
    Title title;
    at = title_scan(at, message->generation, &title);
    // A pause is announced by a line that has only its title, but never under the tag gc alone.
    bool is_announcement = (is_message_end(at) || at[-1] == '\t') && !message->has_gc_tag_only;
    if (title.is_detail) return;
    bool is_in_cycle = builder->log.collector == COLLECTOR_ZGC || builder->log.collector == COLLECTOR_SHENANDOAH;
    if (title.cause.length == 0 && is_in_cycle) title.cause = span_of(parser->triggers[message->generation != 'y']);
    HeapChange heap = {NAN, NAN};
    Span times;
    if (scan_heap_change(&at, &heap)) at = skip_spaces(at);
    if (scan_parentheses(&at, &times)) at = skip_spaces(at); // JDK 9 can give the start and the end.
    double duration;
    if (*title.kind && scan_duration(&at, &duration))
        add_pause(parser, builder, message->id, &title, heap, duration);
    else if (!is_announcement)
        builder_unread(builder, builder->line);
}

// "Phase 1: Mark live objects 49.316ms", or G1's "  Evacuate Collection Set: 0.7ms". Lesser steps are indented more.
static void read_phase(UnifiedParser *parser, Builder *builder, const Message *message) {
    enum { LONGEST_NAME = 60 };
    const char *name = skip_spaces(message->text), *unit = name;
    if (name - message->text > 2 || *name < 'A' || *name > 'Z' || message->generation) return;
    while ((unit = strstr(unit + 1, "ms")) && !is_digit(unit[-1])) continue;
    if (!unit || unit - name > LONGEST_NAME || !is_message_end(unit + strlen("ms"))) return;
    const char *end = number_start(name, unit), *at = end;
    double duration;
    if (end[-1] != ' ' || !scan_duration(&at, &duration)) return;
    while (end[-1] == ' ' || end[-1] == ':') end--;
    if (parser->phases_id != message->id) memset(builder->phases, 0, sizeof builder->phases);
    parser->phases_id = message->id;
    builder_phase(builder, builder->phases, (Span){name, (size_t)(end - name)}, duration);
}

// "0.09s Sys=0.00s Real=0.09s" follows the line of its pause. For a full collection inside a young one, some versions
// print it once with the inner number.
static void read_cpu_times(const UnifiedParser *parser, Builder *builder, double id, const char *at) {
    double user, system, real;
    if (builder->log.pauses.count == 0 || !scan_duration(&at, &user) || !scan_text(&at, " Sys=") ||
        !scan_duration(&at, &system) || !scan_text(&at, " Real=") || !scan_duration(&at, &real))
        return;
    Pause *pause = builder_last_pause(builder);
    bool is_its_number = id == parser->last_id || (pause->is_full && id == parser->last_id + 1);
    if (!is_its_number || !isnan(pause->cpu)) return; // A later one is that of a concurrent phase.
    pause->cpu = (float)(user + system);
    pause->real = (float)real;
}

// ---- Concurrent cycles ----

// Finds the sizes in "Concurrent cleanup (Young) 37M->25M(40M) 1.764ms" and the like.
static bool find_heap_change(const char *text, HeapChange *change) {
    const char *at = strstr(text, "->");
    while (at && at > text && at[-1] != ' ') at--;
    return at && scan_heap_change(&at, change);
}

// Only Shenandoah and LXR give sizes for a concurrent phase.
static void read_concurrent_phase(UnifiedParser *parser, Builder *builder, double id, const char *name) {
    if (parser->phases_id == id) parser->phases_id = NAN; // The steps so far were its own, and no pause's.
    parser->has_just_marked = begins(name, "Mark");
    HeapChange change;
    if (find_heap_change(name, &change)) {
        bool frees_old = (begins(name, "cleanup") && !strstr(name, "(Young)")) || begins(name, "Decrements");
        builder->allocated_aside += MAX(change.after - change.before, 0);
        builder_heap(builder, builder->now, change, frees_old ? SCOPE_OLD : SCOPE_OTHER);
        if (begins(name, "Decrements")) builder_clue(builder, COLLECTOR_LXR, CLUE_CERTAIN);
    } else if (begins(name, "mode failure")) {
        builder_reading(builder, READING_CONCURRENT_MODE_FAILED, 1);
    } else if (begins(name, "Sweep") || begins(name, "Abortable Preclean")) {
        builder_clue(builder, COLLECTOR_CMS, CLUE_LIKELY);
    } else if (begins(name, "Cycle") || begins(name, "Mark Cycle") || begins(name, "Undo Cycle")) {
        builder_clue(builder, COLLECTOR_G1, CLUE_CERTAIN);
    }
}

static void set_trigger(UnifiedParser *parser, bool is_major, Span cause) {
    while (cause.length > 0 && cause.start[cause.length - 1] == ' ') cause.length--;
    snprintf(parser->triggers[is_major], sizeof *parser->triggers, "%.*s", (int)cause.length, cause.start);
}

// The words of "Trigger (Young): Average GC time (5.20 ms) is above ..." before its first figure.
static void read_trigger(UnifiedParser *parser, const char *at) {
    at = skip_spaces(at + strcspn(at, ":") + 1);
    size_t length = 0;
    while (isalpha((unsigned char)at[length]) || at[length] == ' ') length++;
    set_trigger(parser, true, (Span){at, length});
}

// The line of a whole cycle repeats those of its young collections, if they are logged. And minor collections run
// during a major one, whose first size is then out of date.
static void read_zgc_cycle(UnifiedParser *parser, Builder *builder, const Message *message, Scope scope) {
    HeapChange change;
    // The pauseless collector has these lines too, and names itself before a cycle ends.
    builder_clue(builder, COLLECTOR_ZGC,
                 strstr(message->text, "->") || !begins(message->text, "Garbage") ? CLUE_CERTAIN : CLUE_LIKELY);
    builder->logs_cycles |= !message->generation;
    if (!find_heap_change(message->text, &change)) {
        const char *at = strchr(message->text, '(');
        Span cause;
        if (!message->generation && at && scan_parentheses(&at, &cause)) set_trigger(parser, scope == SCOPE_OLD, cause);
        return;
    }
    if (!message->generation) builder_cycle(builder, message->id, scope == SCOPE_OLD);
    parser->has_young_cycles |= message->generation != 0;
    if (parser->has_young_cycles && !message->generation) {
        GcLog *log = &builder->log;
        if (scope == SCOPE_OLD) log->heap.items[log->heap.count - 1].scope = scope;
        return;
    }
    if (message->id < parser->sampled_id && !message->generation) change.before = change.after;
    parser->sampled_id = message->id;
    builder_heap(builder, builder->now, change, scope);
}

// A row of ZGC's table has a size for each stage of the cycle. This gives the first and the last.
static HeapChange ends_of_row(const char *row) {
    HeapChange ends = {NAN, NAN};
    for (; *row; row += strcspn(row, " ")) {
        row = skip_spaces(row);
        if (scan_size(&row, &ends.after) && isnan(ends.before)) ends.before = ends.after;
    }
    return ends;
}

// Of the two rows "Used:" of a young collection, the later is the young generation's.
static bool read_zgc_row(Builder *builder, const Message *message) {
    const char *row = skip_spaces(message->text);
    if (message->generation == 'O') return false;
    if (message->generation && begins(row, "Used: ")) {
        builder->young = ends_of_row(row);
    } else if (message->generation && begins(row, "Promoted: ")) {
        builder->promoted = ends_of_row(row).after;
    } else if (begins(row, "Allocated: ")) {
        builder->allocated_aside = fmax(ends_of_row(row).after, 0);
        builder->logs_allocation = true;
    } else {
        return false;
    }
    return true;
}

// ---- Other messages ----

static void read_stall(Builder *builder, const char *text) {
    // The thread's name can hold anything, and so can the fields behind the message in a row of CSV.
    double duration = NAN;
    bool is_announcement = false;
    for (const char *at = text; (at = strchr(at, ')'));) {
        is_announcement |= is_message_end(at + 1);
        at = skip_spaces(at + 1);
        scan_duration(&at, &duration);
    }
    if (!isnan(duration)) {
        VECTOR_PUSH(&builder->log.stalls, (Stall){builder->now - duration, duration, heading_stall(text)});
        builder_clue(builder, COLLECTOR_ZGC, CLUE_LIKELY);
        builder->extent.has_records = true;
    } else if (!is_announcement) {
        builder_unread(builder, builder->line);
    }
}

// "Heap: 500M reserved, 376M (75.32%) committed, 107M (21.53%) used"
static void read_epsilon_occupancy(Builder *builder, const char *text) {
    const char *at = strstr(text, ") committed, ");
    double used;
    if (!at || !scan_text(&at, ") committed, ") || !scan_size(&at, &used)) return;
    builder_clue(builder, COLLECTOR_EPSILON, CLUE_CERTAIN);
    builder_heap(builder, builder->now, (HeapChange){used, used}, SCOPE_OTHER);
    builder->extent.has_records = true;
}

// Without the header, other lines can still tell the collector, such as those that name a safepoint's operation.
static void read_names(Builder *builder, const char *text) {
    static const struct {
        const char *word;
        CollectorId collector;
    } names[] = {{"SerialCollect", COLLECTOR_SERIAL},
                 {"SerialGCCollect", COLLECTOR_SERIAL},
                 {"ParallelCollect", COLLECTOR_PARALLEL},
                 {"ParallelGCFailed", COLLECTOR_PARALLEL},
                 {"ParallelGCSystem", COLLECTOR_PARALLEL},
                 {"ParallelGCCollect", COLLECTOR_PARALLEL},
                 {"G1Collect", COLLECTOR_G1},
                 {"CMS_", COLLECTOR_CMS},
                 {"Shenandoah", COLLECTOR_SHENANDOAH},
                 {"Cancelling ", COLLECTOR_SHENANDOAH},
                 {"ZHeap", COLLECTOR_ZGC},
                 {"single-generation mode", COLLECTOR_ZGC}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strstr(text, names[i].word)) builder_clue(builder, names[i].collector, CLUE_CERTAIN);
    }
}

// These messages need no GC number. Returns whether the text starts with one of them.
static bool read_unnumbered(UnifiedParser *parser, Builder *builder, const char *at) {
    CollectorId collector = heading_collector(at);
    if (collector)
        builder_header(builder, collector);
    else if (heading_stall(at))
        read_stall(builder, at);
    else if (begins(at, "Safepoint \"") || begins(at, STOPPED_TIME))
        safepoint_read(builder, at);
    else if (begins(at, "Heap: ") && strstr(at, " reserved, "))
        read_epsilon_occupancy(builder, at);
    else if (begins(at, "Promotion failed") && !begins(at, "Promotion failed, size")) // Shenandoah's is harmless.
        builder_reading(builder, READING_PROMOTION_FAILED, 1);
    else if (begins(at, "Regions: ") || begins(at, "Initializing The Z Garbage Collector"))
        builder->log.logs_details = true;
    else if (scan_text(&at, "Heap Max Capacity: "))
        builder->log.logs_details |= scan_size(&at, &builder->log.heap_limit);
    else if (scan_text(&at, "Max Capacity: ")) // ZGC's.
        scan_size(&at, &builder->log.heap_limit);
    else if (scan_text(&at, "Heap Region Size: ") || scan_text(&at, "Heap region size: "))
        scan_size(&at, &parser->region_size);
    else if (begins(at, "Trigger: ") || (begins(at, "Trigger (") && strchr(at, ':')))
        read_trigger(parser, at);
    else if (scan_text(&at, "Collector CPU time: "))
        scan_duration(&at, &builder->log.collector_cpu);
    else
        return false;
    return true;
}

static void read_old_generation(Builder *builder, const char *at) {
    HeapChange old;
    if (scan_heap_change(&at, &old)) builder->promoted = old.after - old.before;
}

// Returns whether the text gives the sizes of a part of memory.
static bool read_sizes(const UnifiedParser *parser, Builder *builder, const char *at) {
    HeapChange change;
    if (scan_text(&at, "ParNew: ")) {
        builder_clue(builder, COLLECTOR_CMS, CLUE_CERTAIN);
        scan_heap_change(&at, &builder->young);
    } else if (begins(at, "DefNew: ")) {
        builder_clue(builder, COLLECTOR_SERIAL, CLUE_CERTAIN);
    } else if (scan_text(&at, "Tenured: ")) {
        builder_clue(builder, COLLECTOR_SERIAL, CLUE_CERTAIN);
        read_old_generation(builder, at);
    } else if (begins(at, "PSYoungGen: ")) {
        builder_clue(builder, COLLECTOR_PARALLEL, CLUE_CERTAIN);
    } else if (scan_text(&at, "ParOldGen: ") || scan_text(&at, "PSOldGen: ") || scan_text(&at, "CMS: ")) {
        read_old_generation(builder, at);
    } else if (scan_text(&at, "Old regions: ")) {
        if (parser->region_size && scan_number(&at, 1, &change.before) && scan_text(&at, "->") &&
            scan_number(&at, 1, &change.after))
            builder->promoted = (change.after - change.before) * parser->region_size;
    } else if (scan_text(&at, "Humongous regions: ") && scan_number(&at, 1, &change.before)) {
        builder_clue(builder, COLLECTOR_G1, CLUE_CERTAIN);
        if (change.before > 0) builder_reading(builder, READING_HUMONGOUS_REGIONS, change.before);
    } else if (scan_text(&at, "Metaspace: ")) {
        // ZGC says "12M used, 13M committed".
        if (scan_heap_change(&at, &change) || (scan_size(&at, &change.after) && begins(at, " used")))
            builder_reading(builder, READING_METASPACE, change.after);
    } else {
        return false;
    }
    return true;
}

// It comes before the line of its cycle, which has ZGC's form.
static void read_handshake(Builder *builder, const char *at) {
    double duration;
    builder_clue(builder, COLLECTOR_PAUSELESS, CLUE_CERTAIN);
    if (scan_duration(&at, &duration)) builder_reading(builder, READING_HANDSHAKE, duration);
}

static void read_message(UnifiedParser *parser, Builder *builder, const Message *message) {
    const char *at = message->text;
    if (scan_text(&at, "Pause "))
        read_pause(parser, builder, message, at);
    else if (scan_text(&at, "Concurrent "))
        read_concurrent_phase(parser, builder, message->id, at);
    else if (begins(at, "Garbage Collection (") || begins(at, "Major Collection ("))
        read_zgc_cycle(parser, builder, message, SCOPE_OLD);
    else if (begins(at, "Minor Collection (") || (message->generation && begins(at, "Young Generation ")))
        read_zgc_cycle(parser, builder, message, SCOPE_OTHER);
    else if (scan_text(&at, "Longest Handshake "))
        read_handshake(builder, at);
    else if (begins(at, "To-space exhausted"))
        builder_reading(builder, READING_EVACUATION_FAILED, 1);
    else if (scan_text(&at, "User="))
        read_cpu_times(parser, builder, message->id, at);
    else if (!read_zgc_row(builder, message) && !read_unnumbered(parser, builder, at) &&
             !read_sizes(parser, builder, at))
        read_phase(parser, builder, message);
}

// ---- Lines ----

// Without decorators nothing shows where a prefix ends, so the message may start at any word.
static bool read_undecorated(UnifiedParser *parser, Builder *builder, const char *line) {
    for (const char *at = line; (at = strpbrk(at, "ACHIPRSTU")); at++) {
        if (read_unnumbered(parser, builder, at)) return true;
    }
    return false;
}

// A pause whose GC number is damaged or lost.
static bool looks_like_pause(const char *line) {
    const char *pause = strstr(line, "Pause ");
    if (!pause || (pause > line && pause[-1] == '[')) return false;
    return strstr(pause, "M->") && strstr(pause, "ms") && !strstr(line, "[GC");
}

static void read_numbered(UnifiedParser *parser, Builder *builder, const Heading *heading) {
    const char *at = heading->text;
    Message message = {heading->id, .has_gc_tag_only = heading->decorators.has_gc_tag_only, .text = at};
    if ((*at == 'y' || *at == 'Y' || *at == 'O') && begins(at + 1, ": ")) {
        message.generation = *at;
        message.text += strlen("y: ");
    }
    builder_id(builder, message.id);
    read_message(parser, builder, &message);
}

bool unified_read(UnifiedParser *parser, Builder *builder, const char *line, const Heading *heading) {
    bool is_numbered = !isnan(heading->id), is_ours = is_numbered || heading->decorators.message;
    if (!is_ours && builder_is_legacy(builder)) return false;
    if (is_ours) builder_stamp(builder, heading->stamp);
    builder->is_unified |= is_ours;
    if (is_numbered) {
        read_numbered(parser, builder, heading);
        return true;
    }
    if (is_ours && builder->clue < CLUE_CERTAIN) read_names(builder, heading->text);
    if (is_ours ? read_unnumbered(parser, builder, heading->text) : read_undecorated(parser, builder, line))
        return true;
    if (looks_like_pause(line)) builder_unread(builder, builder->line);
    return is_ours;
}
