#include "lab/stats/summary.h"

// The nearest rank: the least of the sorted values that this share of them does not exceed.
static double percentile_of(const double *sorted, size_t count, double share) {
    // The product can be a hair above the whole number that it should be.
    size_t rank = (size_t)ceil(share * (double)count - 1e-6);
    return count ? sorted[MAX(rank, 1) - 1] : NAN;
}

static Spread spread_of(const char *kind, const double *sorted, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += sorted[i];
    return (Spread){.kind = kind,
                    .count = (double)count,
                    .total = total,
                    .mean = total / (double)count,
                    .p50 = percentile_of(sorted, count, 0.50),
                    .p95 = percentile_of(sorted, count, 0.95),
                    .p99 = percentile_of(sorted, count, 0.99),
                    .max = count ? sorted[count - 1] : 0};
}

typedef struct {
    uint64_t duration;
    uint8_t kind, cause;
} Ranked;

// A radix sort, because qsort would take a third of the time that a log of short records needs.
static Ranked *rank_pauses(const Pause *pauses, size_t count) {
    enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };
    Ranked *ranked = allocate_zeroed(count + 1, sizeof *ranked);
    AUTO_FREE Ranked *spare = allocate_zeroed(count + 1, sizeof *spare);
    uint64_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        ranked[i] = (Ranked){(uint64_t)pauses[i].duration, pauses[i].kind, pauses[i].cause};
        longest = MAX(longest, ranked[i].duration);
    }
    for (int shift = 0; longest > 0; shift += DIGIT_BITS, longest >>= DIGIT_BITS) {
        size_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) starts[(ranked[i].duration >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++) spare[starts[(ranked[i].duration >> shift) % DIGITS]++] = ranked[i];
        Ranked *sorted = spare;
        spare = ranked;
        ranked = sorted;
    }
    return ranked;
}

static int by_total(const void *a, const void *b) {
    return compare_numbers(((const Spread *)b)->total, ((const Spread *)a)->total);
}

// One sort serves all kinds and causes, because a selection from a sorted list is sorted.
static void add_spreads(Summary *summary, const GcLog *log) {
    size_t count = log->pauses.count;
    AUTO_FREE Ranked *ranked = rank_pauses(log->pauses.items, count);

    double *sorted = summary->sorted = allocate_zeroed(count + 1, sizeof *sorted);
    for (size_t kind = 0; kind < log->kinds.count; kind++) {
        size_t selected = 0;
        for (size_t i = 0; i < count; i++) {
            if (ranked[i].kind == kind) sorted[selected++] = (double)ranked[i].duration;
        }
        if (selected) VECTOR_PUSH(&summary->kinds, spread_of(log->kinds.items[kind], sorted, selected));
    }
    for (size_t cause = 0; cause < log->causes.count; cause++) {
        size_t selected = 0;
        for (size_t i = 0; i < count && *log->causes.items[cause]; i++) {
            if (ranked[i].cause == cause) sorted[selected++] = (double)ranked[i].duration;
        }
        if (selected) VECTOR_PUSH(&summary->causes, spread_of(log->causes.items[cause], sorted, selected));
    }
    if (summary->causes.count) qsort(summary->causes.items, summary->causes.count, sizeof(Spread), by_total);
    for (size_t i = 0; i < count; i++) sorted[i] = (double)ranked[i].duration;
    summary->all =
        log->logs_pauses ? spread_of("All", sorted, count) : (Spread){"All", NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

static void add_stalls(Summary *summary, const GcLog *log) {
    for (size_t i = 0; i < log->stalls.count; i++) {
        summary->stall_total += log->stalls.items[i].duration;
        summary->stall_max = MAX(summary->stall_max, log->stalls.items[i].duration);
    }
    if (log->stall_count != (double)log->stalls.count) summary->stall_total = summary->stall_max = NAN;
}

static void add_rates(Summary *summary, const GcLog *log) {
    double allocated = 0, promoted = NAN, time = NAN;
    for (size_t i = 0; i < log->heap.count; i++) {
        const HeapSample *sample = &log->heap.items[i];
        allocated += sample->allocated;
        if (!isnan(sample->promoted)) promoted = fmax(promoted, 0) + sample->promoted;
        time = sample->time - log->allocating_since;
    }
    if (log->is_mixed || !(time > 0)) time = NAN;
    summary->allocation_rate = allocated / time * SECOND;
    summary->promotion_rate = promoted / time * SECOND;
}

static void rank_standstill(Summary *summary, Standstill next) {
    size_t at = summary->worst_count;
    for (; at > 0 && summary->worst[at - 1].duration < next.duration; at--) {
        if (at < WORST_STOPS) summary->worst[at] = summary->worst[at - 1];
    }
    if (at < WORST_STOPS) summary->worst[at] = next;
    summary->worst_count = MIN(summary->worst_count + 1, WORST_STOPS);
}

static void add_worst(Summary *summary, const GcLog *log) {
    for (size_t i = 0; i < log->stops.count; i++) {
        const Stop *stop = &log->stops.items[i];
        const Pause *pause = stop->pause == NO_PAUSE ? NULL : &log->pauses.items[stop->pause];
        rank_standstill(summary, (Standstill){stop->start, stop->duration, stop, pause});
        summary->longest_stop = fmax(summary->longest_stop, stop->duration);
    }
    for (size_t i = 0; i < log->pauses.count; i++) {
        const Pause *pause = &log->pauses.items[i];
        if (!pause->has_stop) rank_standstill(summary, (Standstill){pause->start, pause->duration, NULL, pause});
    }
}

static void add_lacks(Summary *summary, const GcLog *log) {
    const char *details = summary_details_flag(log);
    const char *times = log->is_legacy ? "-XX:+PrintGCTimeStamps" : "-Xlog:gc*::uptime";
    if (!log->logs_pauses) VECTOR_PUSH(&summary->lacks, (Lack){"pauses", "Pauses", details});
    // Up to JDK 8 only records have stamps, so a log without any does not show whether they were asked for.
    if (isnan(log->span) && !(log->is_legacy && summary->all.count == 0))
        VECTOR_PUSH(&summary->lacks, (Lack){"time", "Time stamps", times});
    if (isnan(log->stall_count))
        VECTOR_PUSH(&summary->lacks, (Lack){"stalls", "Stalls", details});
    else if (isnan(summary->stall_total))
        VECTOR_PUSH(&summary->lacks, (Lack){"stall_times", "The stalls' lengths", NULL});
    if (log->collector == COLLECTOR_SHENANDOAH && isnan(summary->pacing) && !log->logs_details)
        VECTOR_PUSH(&summary->lacks, (Lack){"pacing", "Delays by pacing", details});
    if (log->heap.count == 0 && summary->all.count != 0)
        VECTOR_PUSH(&summary->lacks, (Lack){"heap", "Heap sizes", details});
}

Summary summary_of(const GcLog *log) {
    Summary summary = {.log = log, .longest_stop = NAN, .pacing = log->totals[READING_PACING].total};
    add_rates(&summary, log);
    add_worst(&summary, log);
    add_spreads(&summary, log);
    add_stalls(&summary, log);
    summary.paused_share = log->is_mixed ? NAN : summary.all.total == 0 ? 0 : summary.all.total / log->span;
    add_lacks(&summary, log);
    return summary;
}
