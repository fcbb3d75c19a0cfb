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
    uint8_t kind;
} Ranked;

// A radix sort, because qsort would take a third of the time that a log of short records needs.
static Ranked *rank_pauses(const Pause *pauses, size_t count) {
    enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };
    Ranked *ranked = allocate_zeroed(count + 1, sizeof *ranked);
    AUTO_FREE Ranked *spare = allocate_zeroed(count + 1, sizeof *spare);
    uint64_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        ranked[i] = (Ranked){(uint64_t)pauses[i].duration, pauses[i].kind};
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

// One sort serves all kinds, because a selection from a sorted list is sorted.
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

static double allocation_rate(const GcLog *log) {
    if (log->heap.count == 0 || log->is_mixed) return NAN;
    double allocated = 0, time = log->heap.items[log->heap.count - 1].time - log->allocating_since;
    for (size_t i = 0; i < log->heap.count; i++) allocated += log->heap.items[i].allocated;
    return time > 0 ? allocated / time * SECOND : NAN;
}

static void add_lacks(Summary *summary, const GcLog *log) {
    const char *details = log->is_legacy ? "-XX:+PrintGCDetails" : "-Xlog:gc*";
    const char *times = log->is_legacy ? "-XX:+PrintGCTimeStamps" : "-Xlog:gc*::uptime";
    if (!log->logs_pauses) VECTOR_PUSH(&summary->lacks, (Lack){"pauses", "Pauses", details});
    // Up to JDK 8 only records have stamps, so a log without any does not show whether they were asked for.
    if (isnan(log->span) && !(log->is_legacy && summary->all.count == 0))
        VECTOR_PUSH(&summary->lacks, (Lack){"time", "Time stamps", times});
    if (isnan(log->stall_count))
        VECTOR_PUSH(&summary->lacks, (Lack){"stalls", "Stalls", details});
    else if (isnan(summary->stall_total))
        VECTOR_PUSH(&summary->lacks, (Lack){"stall_times", "The stalls' lengths", NULL});
    if (log->collector == COLLECTOR_SHENANDOAH && isnan(log->pacing) && !log->logs_details)
        VECTOR_PUSH(&summary->lacks, (Lack){"pacing", "Delays by pacing", details});
    if (log->heap.count == 0 && summary->all.count != 0)
        VECTOR_PUSH(&summary->lacks, (Lack){"heap", "Heap sizes", details});
}

Summary summary_of(const GcLog *log) {
    Summary summary = {.log = log, .allocation_rate = allocation_rate(log)};
    add_spreads(&summary, log);
    add_stalls(&summary, log);
    summary.paused_share = log->is_mixed ? NAN : summary.all.total == 0 ? 0 : summary.all.total / log->span;
    summary.longest_stop = log->stop_count ? log->longest_stop.duration : NAN;
    add_lacks(&summary, log);
    return summary;
}
