#include "lab/log/builder.h"

#include "support/figure.h"
#include "support/printable.h"

// Threads take their stamps before they queue for the log, so lines can be a little out of order.
#define DISORDER SECOND

// A log without GC numbers is taken to start with its JVM if its first record comes this early.
#define START_UP (60 * SECOND)

// A pause that starts this long before the previous one has ended is not explained by the rounding of stamps.
#define OVERLAP (5 * MILLISECOND)

// A rotated part has more pauses than this, and the lines of JVMs that run side by side take turns sooner.
#define PAUSES_IN_A_PART 50

// A line's two clocks are read one after the other, so they disagree by a little even if neither has jumped.
#define CLOCK_JITTER (20 * MILLISECOND)

Builder builder_start(void) {
    return (Builder){.log = {.heap_limit = NAN, .collector_cpu = NAN},
                     .extent = {NAN, NAN, NAN, NAN},
                     .young = {NAN, NAN},
                     .young_after = NAN,
                     .promoted = NAN};
}

static char *place(const Builder *builder, size_t line) {
    return builder->log.files.count > 1 ? text_format("line %zu of %s", line, builder->file)
                                        : text_format("line %zu", line);
}

void builder_unread(Builder *builder, size_t line) {
    if (builder->log.unread_lines++ == 0) builder->first_unread = place(builder, line);
}

void builder_clue(Builder *builder, CollectorId collector, Clue clue) {
    if (clue <= builder->clue) return;
    builder->log.collector = collector;
    builder->clue = clue;
}

static void note_step_back(Builder *builder) {
    if (!builder->first_step_back) builder->first_step_back = place(builder, builder->line);
}

void builder_header(Builder *builder, CollectorId collector) {
    bool is_another = builder->clue == CLUE_HEADER && collector != builder->log.collector;
    if (builder->log.pauses.count || is_another) note_step_back(builder);
    builder->has_two_collectors |= is_another;
    builder->has_new_run = true;
    builder_clue(builder, collector, CLUE_HEADER);
    builder->extent.has_header = true;
    builder->logs_cycles = true;
}

// The uptime of a run that follows a short one goes back by less than DISORDER, but to nearly 0.
static bool steps_back(double last, double next) {
    return next < last - DISORDER || (last > DISORDER / 10 && next < last / 4);
}

// Keeps what the clocks show, unless the previous moment predicts it.
static void note_clocks(Builder *builder, Stamp stamp) {
    GcLog *log = &builder->log;
    double lateness = builder->now - (stamp.time + builder->shift);
    Moment now = {builder->now, stamp.is_uptime ? stamp.time + lateness : NAN,
                  stamp.date.time ? stamp.date.time + lateness : NAN, stamp.date.zone};
    if (log->clocks.count) {
        const Moment *last = &log->clocks.items[log->clocks.count - 1];
        double elapsed = now.time - last->time;
        bool is_same_zone = !(fabs(now.zone - last->zone) > 0);
        bool is_same_date = isnan(now.date) || (is_same_zone && fabs(now.date - last->date - elapsed) < CLOCK_JITTER);
        if (is_same_date && !(fabs(now.uptime - last->uptime - elapsed) > CLOCK_JITTER)) return;
    }
    VECTOR_PUSH(&log->clocks, now);
}

// Where time goes back, another run starts, or parts were joined in the wrong order. The stretches are laid end to end.
void builder_stamp(Builder *builder, Stamp stamp) {
    Extent *extent = &builder->extent;
    if (isnan(stamp.time)) return;
    if (isnan(extent->first_stamp)) {
        extent->first_stamp = stamp.time;
        builder->shift = -stamp.time;
        builder->has_uptime = stamp.is_uptime;
    } else if (stamp.is_uptime != builder->has_uptime) {
        return;
    } else if (steps_back(extent->last_stamp, stamp.time)) {
        builder->shift = builder->now - stamp.time;
        builder->has_stepped_back = true;
        note_step_back(builder);
    }
    extent->last_stamp = stamp.time;
    // A date in nanoseconds has more digits than a double, so the difference is rounded to microseconds.
    builder->now = MAX(builder->now, rint((stamp.time + builder->shift) / 1000) * 1000);
    note_clocks(builder, stamp);
}

void builder_id(Builder *builder, double id) {
    Extent *extent = &builder->extent;
    if (isnan(extent->first_id)) extent->first_id = id;
    if (!(extent->highest_id >= id)) extent->highest_id = id;
    extent->has_records = true;
}

// A real log has a dozen names. Those that do not fit an index of one byte share the last.
static uint8_t name_index(Names *names, Span name) {
    enum { LAST = UINT8_MAX };
    for (size_t i = 0; i < names->count; i++) {
        if (strncmp(names->items[i], name.start, name.length) == 0 && !names->items[i][name.length]) return (uint8_t)i;
    }
    if (names->count == LAST) name = span_of("Other");
    if (names->count <= LAST) VECTOR_PUSH(names, text_format("%.*s", (int)name.length, name.start));
    return (uint8_t)(names->count - 1);
}

// Other kinds can come twice in one cycle: generational ZGC may mark its young generation twice, for example.
static bool is_once_in_a_cycle(Span kind) {
    return begins(kind.start, "Young") || span_equals(kind, "Mark Start") || span_equals(kind, "Init Mark");
}

// Without numbers, the stamp is that of the pause's start,
// and a step back to the first minute is taken for a new run.
static void check_order(Builder *builder, const PauseRecord *record, uint8_t kind) {
    double next_id = builder->ids[kind];
    bool goes_back = builder->has_stepped_back, starts_run = builder->has_new_run;
    if (isnan(record->id)) {
        starts_run |= goes_back && builder->has_uptime && builder->extent.last_stamp < START_UP;
        goes_back |= record->start != builder->last_start && record->start < builder->last_end - OVERLAP;
    } else {
        goes_back |= record->id + 1 < next_id || (record->id + 1 == next_id && is_once_in_a_cycle(record->kind));
        starts_run |= goes_back && record->id == 0;
    }
    if (goes_back || builder->has_new_run) memset(builder->ids, 0, sizeof builder->ids);
    if (goes_back) note_step_back(builder);
    builder->breaks += goes_back && !starts_run;
    builder->ids[kind] = record->id + 1;
    builder->last_start = record->start;
    builder->last_end = record->start + record->duration;
    builder->has_new_run = builder->has_stepped_back = false;
}

// A minor cycle can overtake a major one, but those of one sort end in the order of their numbers.
void builder_cycle(Builder *builder, double id, bool is_major) {
    if (id == 0) builder->cycle_ids[!is_major] = 0;
    if (id > 0 && id <= builder->cycle_ids[is_major]) {
        note_step_back(builder);
        builder->breaks++;
    }
    builder->cycle_ids[is_major] = id;
}

// Steps of one name are summed, and the shortest drops out.
void builder_phase(Builder *builder, Phase *phases, Span name, double duration) {
    Phase phase = {(float)duration, name_index(&builder->log.phases, name)};
    size_t at = 0;
    while (at < PAUSE_PHASES - 1 && phases[at].duration > 0 && phases[at].name != phase.name) at++;
    if (phases[at].name == phase.name) phase.duration += phases[at].duration;
    if (phase.duration < phases[at].duration) return;
    for (; at > 0 && phases[at - 1].duration < phase.duration; at--) phases[at] = phases[at - 1];
    phases[at] = phase;
}

void builder_pause(Builder *builder, PauseRecord record) {
    GcLog *log = &builder->log;
    Pause pause = {record.start,
                   record.duration,
                   name_index(&log->kinds, record.kind),
                   name_index(&log->causes, record.cause),
                   record.is_full,
                   .cpu = NAN,
                   .real = NAN};
    memcpy(pause.phases, builder->phases, sizeof pause.phases);
    memset(builder->phases, 0, sizeof builder->phases);
    check_order(builder, &record, pause.kind);
    VECTOR_PUSH(&log->pauses, pause);
    builder->extent.has_records = true;
}

// A safepoint is logged after the pauses in it. It can hold several, as when a full collection follows a young one.
void builder_stop(Builder *builder, Span operation, double duration, double reaching) {
    GcLog *log = &builder->log;
    Stop stop = {builder->now - duration, duration, reaching, NO_PAUSE, name_index(&log->operations, operation)};
    double room = duration + MILLISECOND; // Durations are rounded.
    for (size_t i = log->pauses.count; i-- > 0;) {
        Pause *pause = &log->pauses.items[i];
        if (pause->has_stop || pause->duration > room || pause->start + pause->duration < stop.start - OVERLAP) break;
        room -= pause->duration;
        pause->has_stop = true;
        if (stop.pause == NO_PAUSE || pause->duration > log->pauses.items[stop.pause].duration) stop.pause = i;
    }
    VECTOR_PUSH(&log->stops, stop);
}

void builder_reading(Builder *builder, ReadingKind kind, double value) {
    VECTOR_PUSH(&builder->log.readings, (Reading){builder->now, value, kind});
}

// What the heap has gained since the previous sample was allocated. A concurrent sweep hides some of that gain, but not
// from the young generation's own figures.
void builder_heap(Builder *builder, double time, HeapChange change, Scope scope) {
    GcLog *log = &builder->log;
    double gain = change.before - (log->heap.count ? log->heap.items[log->heap.count - 1].after : 0);
    if (!isnan(builder->young.before)) {
        gain = fmax(gain, builder->young.before - builder->young_after);
        builder->young_after = builder->young.after;
        builder->logs_allocation = true;
    } else {
        builder->young_after += fmax(gain, 0);
    }
    // A collection that also frees old objects does not show how many it added.
    double promoted = scope == SCOPE_OLD || isnan(builder->promoted) ? NAN : fmax(builder->promoted, 0);
    HeapSample sample = {time, change.before, change.after, fmax(gain, 0) + builder->allocated_aside, promoted, scope};
    builder->promoted = NAN;
    VECTOR_PUSH(&log->heap, sample);
    builder->young = (HeapChange){NAN, NAN};
    builder->allocated_aside = 0;
}

static bool starts_with_jvm(const Builder *builder) {
    const Extent *extent = &builder->extent;
    if (extent->has_header) return true;
    return isnan(extent->first_id) ? builder->has_uptime && extent->first_stamp < START_UP : extent->first_id == 0;
}

// Stamps are rounded to milliseconds, so short pauses can seem to overlap. Each is moved behind the one before it.
static void settle_times(Builder *builder) {
    GcLog *log = &builder->log;
    bool from_start = starts_with_jvm(builder) && (builder->has_uptime || builder->extent.has_header);
    double lead = from_start && builder->has_uptime ? builder->extent.first_stamp : 0;
    if (log->pauses.count) lead = MAX(lead, -log->pauses.items[0].start);
    if (isnan(builder->extent.first_stamp)) lead = NAN;
    log->origin = from_start ? 0 : builder->has_uptime ? MAX(builder->extent.first_stamp - lead, 0) : NAN;

    double end = 0;
    for (Pause *pause = log->pauses.items; pause < log->pauses.items + log->pauses.count; pause++) {
        pause->start = MAX(end, pause->start + lead);
        end = pause->start + pause->duration;
    }
    for (size_t i = 0; i < log->heap.count; i++) log->heap.items[i].time += lead;
    for (size_t i = 0; i < log->stalls.count; i++) log->stalls.items[i].start += lead;
    for (size_t i = 0; i < log->stops.count; i++) log->stops.items[i].start += lead;
    for (size_t i = 0; i < log->readings.count; i++) log->readings.items[i].time += lead;
    for (size_t i = 0; i < log->clocks.count; i++) log->clocks.items[i].time += lead;
    log->span = MAX(end, builder->now + lead);
    if (!from_start) gc_log_start_late(log);
}

static bool has_kind(const GcLog *log, const char *part) {
    for (size_t i = 0; i < log->kinds.count; i++) {
        if (strstr(log->kinds.items[i], part)) return true;
    }
    return false;
}

// A log without pauses means that there were none only if it shows no collection, and would have shown one.
static void settle_coverage(Builder *builder) {
    GcLog *log = &builder->log;
    bool is_zgc = log->collector == COLLECTOR_ZGC;
    bool logs_gc = builder->extent.has_header || builder->extent.has_records; // And not just safepoints.
    bool never_collected =
        logs_gc && isnan(builder->extent.first_id) && !builder->shows_collection && !log->unread_lines;
    log->logs_pauses = log->pauses.count > 0 || (never_collected && (!is_zgc || log->logs_details));

    if (log->collector == COLLECTOR_PAUSELESS && builder->logs_cycles) log->logs_pauses = true;

    gc_log_add_up(log);
    if (log->stall_count == 0 && (is_zgc ? !builder->logs_cycles : !log->logs_pauses)) log->stall_count = NAN;

    bool sweeps = log->collector != COLLECTOR_G1 && has_kind(log, "Remark");
    log->misses_allocation =
        ((is_zgc || sweeps || log->collector == COLLECTOR_PAUSELESS) && !builder->logs_allocation) ||
        log->collector == COLLECTOR_REF_COUNT;
}

static void make_printable(Names *names) {
    for (size_t i = 0; i < names->count; i++) {
        AUTO_FREE char *raw = names->items[i];
        names->items[i] = printable_text(raw);
    }
}

GcLog builder_finish(Builder *builder) {
    GcLog *log = &builder->log;
    bool names_operations = log->operations.count > 0 && *log->operations.items[0];
    log->is_legacy |= !builder->is_unified && !log->is_openj9 && !builder->extent.has_header && !log->stalls.count &&
                      !names_operations;
    log->is_mixed = builder->breaks >= 2 && builder->breaks * PAUSES_IN_A_PART > log->pauses.count;
    settle_times(builder);
    settle_coverage(builder);
    make_printable(&log->kinds);
    make_printable(&log->causes);
    make_printable(&log->phases);
    if (log->is_mixed && builder->has_two_collectors) log->collector = COLLECTOR_UNKNOWN;
    if (log->unread_lines == 1)
        VECTOR_PUSH(&log->warnings, text_format("1 line looks like a GC record, but was cut short or not understood, "
                                                "and is not counted: %s.",
                                                builder->first_unread));
    if (log->unread_lines > 1)
        VECTOR_PUSH(&log->warnings, text_format("%s lines look like GC records, but were cut short or not understood, "
                                                "and are not counted. The first is %s.",
                                                figure_count(log->unread_lines).text, builder->first_unread));
    if (log->is_mixed)
        VECTOR_PUSH(&log->warnings,
                    text_format("The lines of several JVMs are mixed, or lines are out of order, first at %s. "
                                "The pauses of all are counted, but the time paused and the allocation rate are "
                                "unknown. Keep one JVM's lines, with grep for example.",
                                builder->first_step_back));
    else if (builder->first_step_back)
        VECTOR_PUSH(
            &log->warnings,
            text_format("Time goes back at %s, or a JVM starts there, so this is several runs or JVMs, or parts out of "
                        "order. The figures cover all of them.",
                        builder->first_step_back));
    return *log;
}
