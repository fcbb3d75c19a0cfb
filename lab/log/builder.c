#include "lab/log/builder.h"

#include "support/figure.h"
#include "support/printable.h"

// Threads take their stamps before they queue for the log, so lines can be a little out of order.
#define DISORDER SECOND

// A log without GC numbers is taken to start with its JVM if its first record comes this early.
#define START_UP (60 * SECOND)

Builder builder_start(void) {
    return (Builder){.log.pacing = NAN, .extent = {NAN, NAN, NAN, NAN}, .young = {NAN, NAN}, .young_after = NAN};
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

void builder_header(Builder *builder, CollectorId collector) {
    builder_clue(builder, collector, CLUE_HEADER);
    builder->extent.has_header = true;
    builder->logs_cycles = true;
}

// The uptime of a run that follows a short one goes back by less than DISORDER, but to nearly 0.
static bool steps_back(double last, double next) {
    return next < last - DISORDER || (last > DISORDER / 10 && next < last / 4);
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
        if (!builder->first_step_back) builder->first_step_back = place(builder, builder->line);
    }
    extent->last_stamp = stamp.time;
    // A date in nanoseconds has more digits than a double, so the difference is rounded to microseconds.
    builder->now = MAX(builder->now, rint((stamp.time + builder->shift) / 1000) * 1000);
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

void builder_pause(Builder *builder, PauseRecord record) {
    GcLog *log = &builder->log;
    Pause pause = {record.start, record.duration, name_index(&log->kinds, record.kind),
                   name_index(&log->causes, record.cause), record.is_full};
    VECTOR_PUSH(&log->pauses, pause);
    builder->extent.has_records = true;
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
    HeapSample sample = {time, change.before, change.after, fmax(gain, 0) + builder->allocated_aside, scope};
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

    double end = 0;
    for (Pause *pause = log->pauses.items; pause < log->pauses.items + log->pauses.count; pause++) {
        pause->start = MAX(end, pause->start + lead);
        end = pause->start + pause->duration;
    }
    for (size_t i = 0; i < log->heap.count; i++) log->heap.items[i].time += lead;
    for (size_t i = 0; i < log->stalls.count; i++) log->stalls.items[i].start += lead;
    log->span = MAX(end, builder->now + lead);
    if (log->heap.count && !from_start) {
        log->allocating_since = log->heap.items[0].time;
        log->heap.items[0].allocated = 0;
    }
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
    bool never_collected = isnan(builder->extent.first_id) && !log->unread_lines;
    log->logs_pauses = log->pauses.count > 0 || (never_collected && (!is_zgc || log->logs_details));

    log->stall_count = (double)MAX(log->stalls.count, MAX(builder->failed_allocations, builder->cancelled_cycles));
    if (log->stall_count == 0 && (is_zgc ? !builder->logs_cycles : !log->logs_pauses)) log->stall_count = NAN;

    bool sweeps = log->collector != COLLECTOR_G1 && has_kind(log, "Remark");
    log->misses_allocation = ((is_zgc || sweeps) && !builder->logs_allocation) || log->collector == COLLECTOR_REF_COUNT;
}

static void make_printable(Names *names) {
    for (size_t i = 0; i < names->count; i++) {
        AUTO_FREE char *raw = names->items[i];
        names->items[i] = printable_text(raw);
    }
}

GcLog builder_finish(Builder *builder) {
    GcLog *log = &builder->log;
    settle_times(builder);
    settle_coverage(builder);
    make_printable(&log->kinds);
    make_printable(&log->causes);
    if (log->unread_lines == 1)
        VECTOR_PUSH(&log->warnings, text_format("1 line looks like a GC record, but was cut short or not understood, "
                                                "and is not counted: %s.",
                                                builder->first_unread));
    if (log->unread_lines > 1)
        VECTOR_PUSH(&log->warnings, text_format("%s lines look like GC records, but were cut short or not understood, "
                                                "and are not counted. The first is %s.",
                                                figure_count(log->unread_lines).text, builder->first_unread));
    if (builder->first_step_back)
        VECTOR_PUSH(&log->warnings, text_format("Time goes back at %s, so this is several runs, or parts out of "
                                                "order. The figures cover all of them.",
                                                builder->first_step_back));
    return *log;
}
