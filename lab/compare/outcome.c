#include "lab/compare/outcome.h"

#include "lab/stats/words.h"

// A run lacked CPU if its threads' waits for a processor add up to this share of its wall time.
#define STARVED_SHARE 0.25

// The CPU time of the pauses that have one.
static double pause_cpu(const GcLog *log, bool *is_whole) {
    double total = 0;
    *is_whole = log->logs_pauses;
    for (size_t i = 0; i < log->pauses.count; i++) {
        total += fmax(log->pauses.items[i].cpu, 0);
        *is_whole &= !isnan(log->pauses.items[i].cpu);
    }
    return total;
}

// gari logs the whole. Other JVMs log only that of the pauses, which is the whole if nothing runs concurrently.
static double collector_cpu(const Contender *contender, const GcLog *log) {
    if (contender->jvm->family == JVM_GARI) return log->collector_cpu;
    bool is_whole, stops_the_world = log->collector == COLLECTOR_SERIAL || log->collector == COLLECTOR_PARALLEL ||
                                     log->collector == COLLECTOR_EPSILON || log->collector == COLLECTOR_OPTTHRUPUT;
    double total = pause_cpu(log, &is_whole);
    return is_whole && stops_the_world ? total : NAN;
}

static void measure_run(const Run *run, double values[MEASURE_COUNT]) {
    const Trial *trial = &run->trial;
    Summary summary = summary_of(&run->log);
    bool is_whole;
    double known_cpu = isnan(run->log.collector_cpu) ? pause_cpu(&run->log, &is_whole) : run->log.collector_cpu;
    values[MEASURE_WALL] = trial->wall_time;
    values[MEASURE_CPU] = trial->cpu_time;
    values[MEASURE_WAIT] = summary.stall_max > summary.all.max ? summary.stall_max : summary.all.max;
    if (run->log.totals[READING_HANDSHAKE].count > 0)
        values[MEASURE_WAIT] = fmax(values[MEASURE_WAIT], run->log.totals[READING_HANDSHAKE].most);
    values[MEASURE_MEMORY] = trial->peak_memory;
    values[MEASURE_MAX_PAUSE] = summary.all.max;
    values[MEASURE_OWN_WALL] = trial->wall_time - fmax(summary.all.total, 0);
    values[MEASURE_OWN_CPU] = trial->cpu_time - known_cpu;
    free(summary.sorted);
}

static int by_wall_time(const void *first, const void *second) {
    return compare_numbers(((const Run *)first)->trial.wall_time, ((const Run *)second)->trial.wall_time);
}

static Outcome outcome_of(Contender *contender, const Comparison *comparison) {
    Run *runs = contender->runs.items;
    size_t count = contender->runs.count;
    Outcome outcome = {contender, contender_label(contender), .heap = (double)contender->heap};
    if (!contender->heap) outcome.heap = runs[0].log.heap_limit;
    if (!(outcome.heap > 0)) outcome.heap = contender_heap_option(contender, comparison);
    if (contender->failure) return outcome;

    qsort(runs, count, sizeof *runs, by_wall_time);
    outcome.run = &runs[count / 2];
    outcome.summary = summary_of(&outcome.run->log);
    outcome.collector_cpu = collector_cpu(contender, &outcome.run->log);
    AUTO_FREE double *series = allocate_zeroed(MEASURE_COUNT * count, sizeof *series);
    for (size_t i = 0; i < count; i++) {
        double values[MEASURE_COUNT];
        measure_run(&runs[i], values);
        for (size_t measure = 0; measure < MEASURE_COUNT; measure++) series[measure * count + i] = values[measure];
        outcome.starved_runs += runs[i].trial.starved >= STARVED_SHARE * runs[i].trial.wall_time;
    }
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
        outcome.estimates[measure] = estimate_of(series + measure * count, count);
    return outcome;
}

// The lower-bound overhead of Cai, Blackburn, Bond and Maas, "Distilling the Real Cost of Production Garbage
// Collectors" (2022). What the program would cost under a free collector cannot be measured. But a run's cost without
// the collector's visible part, its distilled cost, is no less than that, for it still has the barriers and the cache
// misses. The least distilled cost of any row is thus the best estimate, and what a row costs above it is a lower bound
// on the price of its collector. Each JVM has its own estimate, because each runs the program at its own speed.
static double overhead_of(const Outcomes *outcomes, const Outcome *outcome, Measure total, Measure distilled) {
    double least = NAN;
    for (const Outcome *other = outcomes->items; other < outcomes->items + outcomes->count; other++) {
        double cost = other->estimates[distilled].mean;
        if (other->run && other->contender->jvm == outcome->contender->jvm && cost > 0) least = fmin(least, cost);
    }
    return outcome->estimates[total].mean / least - 1;
}

Outcomes outcomes_of(Comparison *comparison) {
    Outcomes outcomes = {0};
    for (size_t i = 0; i < comparison->contenders.count; i++) {
        Contender *contender = &comparison->contenders.items[i];
        contender_read_logs(contender);
        if (contender->runs.count) VECTOR_PUSH(&outcomes, outcome_of(contender, comparison));
    }
    for (Outcome *outcome = outcomes.items; outcome < outcomes.items + outcomes.count; outcome++) {
        outcome->wall_overhead = overhead_of(&outcomes, outcome, MEASURE_WALL, MEASURE_OWN_WALL);
        outcome->cpu_overhead = overhead_of(&outcomes, outcome, MEASURE_CPU, MEASURE_OWN_CPU);
    }
    return outcomes;
}

typedef struct {
    char *label;
    double distance;
} Tie;

static int by_distance(const void *a, const void *b) {
    return compare_numbers(((const Tie *)a)->distance, ((const Tie *)b)->distance);
}

char *outcomes_name_ties(const Outcomes *outcomes, const Outcome *outcome, Measure measure, const Jvm *jvm) {
    AUTO_FREE Tie *ties = allocate_zeroed(outcomes->count, sizeof *ties);
    size_t count = 0;
    for (const Outcome *other = outcomes->items; other < outcomes->items + outcomes->count; other++) {
        if (outcomes_tie(outcome, other, measure) && (!jvm || other->contender->jvm == jvm))
            ties[count++] =
                (Tie){other->label, fabs(other->estimates[measure].mean - outcome->estimates[measure].mean)};
    }
    qsort(ties, count, sizeof *ties, by_distance);
    AUTO_FREE char **labels = allocate_zeroed(outcomes->count, sizeof *labels);
    for (size_t i = 0; i < count; i++) labels[i] = ties[i].label;
    return words_list(&(Names){labels, count, count});
}
