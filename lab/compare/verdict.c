#include "lab/compare/verdict.h"

#include "lab/stats/words.h"
#include "support/memory_stream.h"

static void add(Findings *verdict, const char *topic, bool is_trouble, char *text) {
    VECTOR_PUSH(verdict, (Finding){topic, text, is_trouble, NULL});
}

// Among the rows of one JVM, or of all for NULL.
static const Outcome *best_by(const Outcomes *outcomes, Measure measure, const Jvm *jvm) {
    const Outcome *best = NULL;
    for (const Outcome *outcome = outcomes->items; outcome < outcomes->items + outcomes->count; outcome++) {
        double value = outcome->estimates[measure].mean;
        if (!outcome->run || isnan(value) || (jvm && outcome->contender->jvm != jvm)) continue;
        if (!best || value < best->estimates[measure].mean) best = outcome;
    }
    return best;
}

static size_t count_completed(const Outcomes *outcomes, const Jvm *jvm) {
    size_t count = 0;
    for (size_t i = 0; i < outcomes->count; i++)
        count += outcomes->items[i].run && (!jvm || outcomes->items[i].contender->jvm == jvm);
    return count;
}

static void print_best(FILE *out, const Outcomes *outcomes, const Outcome *best, Measure measure, const Jvm *jvm) {
    double value = best->estimates[measure].mean;
    fprintf(out, "%s, ", best->label);
    if (measure == MEASURE_WALL) fprintf(out, "in %s", words_time(value).text);
    if (measure == MEASURE_CPU) fprintf(out, "with %s", words_time(value).text);
    if (measure == MEASURE_MEMORY) fprintf(out, "with a peak of %s", words_size(value).text);
    if (measure == MEASURE_WAIT && value == 0) fputs("which never paused", out);
    if (measure == MEASURE_WAIT && value > 0)
        fprintf(out, "with no pause or stall over %s", words_time(best->estimates[measure].most).text);
    if (measure == MEASURE_WAIT && (isnan(best->summary.stall_total) || best->summary.pacing > 0))
        fputs(", though it held threads up in ways whose lengths are not logged", out);
    AUTO_FREE char *ties = outcomes_name_ties(outcomes, best, measure, jvm);
    fprintf(out, "%s%s.", *ties ? ". It cannot be told apart from " : "", ties);
}

// The JVM is often not the user's to choose, so each of the others gets its own answer too.
static void add_best(Findings *verdict, const Outcomes *outcomes, const Comparison *comparison, const char *topic,
                     Measure measure) {
    const Outcome *best = best_by(outcomes, measure, NULL);
    if (!best) return;
    char *text;
    FILE *out = memory_stream_open(&text);
    print_best(out, outcomes, best, measure, NULL);
    for (const Jvm *jvm = comparison->jvms.items; jvm < comparison->jvms.items + comparison->jvms.count; jvm++) {
        const Outcome *its_best = best_by(outcomes, measure, jvm);
        if (!its_best || its_best == best || count_completed(outcomes, jvm) < 2) continue;
        fprintf(out, " On %s: ", jvm->name);
        print_best(out, outcomes, its_best, measure, jvm);
    }
    fclose(out);
    add(verdict, topic, false, text);
}

static void add_starvation(Findings *verdict, const Outcomes *outcomes) {
    Names names = {0};
    for (size_t i = 0; i < outcomes->count; i++) {
        if (outcomes->items[i].starved_runs) VECTOR_PUSH(&names, outcomes->items[i].label);
    }
    AUTO_FREE char *list = words_list(&names);
    free(names.items);
    if (*list)
        add(verdict, "Lack of CPU", true,
            text_format(
                "In runs of %s, threads waited for a processor for a quarter of the wall time or more. The machine "
                "was busy, or has too few processors for the JVM's threads, so those times are longer than need be.",
                list));
}

// A program that works until a clock says stop takes as long under every collector, however much each pauses it.
static void add_fixed_time(Findings *verdict, const Outcomes *outcomes) {
    double shortest = NAN, longest = NAN, least_paused = NAN, most_paused = NAN;
    for (const Outcome *outcome = outcomes->items; outcome < outcomes->items + outcomes->count; outcome++) {
        if (!outcome->run) continue;
        double wall = outcome->estimates[MEASURE_WALL].mean, paused = wall - outcome->estimates[MEASURE_OWN_WALL].mean;
        shortest = fmin(shortest, wall), longest = fmax(longest, wall);
        least_paused = fmin(least_paused, paused), most_paused = fmax(most_paused, paused);
    }
    if (longest < 1.05 * shortest && most_paused - least_paused > 2 * (longest - shortest))
        add(verdict, "Equal times", true,
            text_format(
                "The wall times are within 5%%, though the pauses differ by more. If the program runs for a fixed "
                "time, go by its own score, and not by the overheads, the throughput or the CPU time."));
}

Findings verdict_on_jvms(const Comparison *comparison) {
    Findings verdict = {0};
    bool is_gari_alone = true;
    for (size_t i = 0; i < comparison->jvms.count; i++) is_gari_alone &= comparison->jvms.items[i].family == JVM_GARI;
    if (is_gari_alone)
        add(&verdict, "Note", false,
            text_format("These figures are gari's, and may not carry over to HotSpot; --hotspot measures that too."));
    return verdict;
}

Findings verdict_of(const Outcomes *outcomes, const Comparison *comparison) {
    size_t completed = count_completed(outcomes, NULL);
    if (completed == 0) return (Findings){0};
    Findings verdict = verdict_on_jvms(comparison);
    add_starvation(&verdict, outcomes);
    if (completed == 1) return verdict;
    if (comparison->rounds == 1)
        add(&verdict, "Noise", false, text_format("One run cannot tell a difference from noise; --runs 5 can."));
    add_fixed_time(&verdict, outcomes);
    add_best(&verdict, outcomes, comparison, "Best for throughput", MEASURE_WALL);
    add_best(&verdict, outcomes, comparison, "Best for CPU time", MEASURE_CPU);
    add_best(&verdict, outcomes, comparison, "Best for pauses", MEASURE_WAIT);
    add_best(&verdict, outcomes, comparison, "Best for memory", MEASURE_MEMORY);
    return verdict;
}
