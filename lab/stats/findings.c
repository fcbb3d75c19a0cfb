#include "lab/stats/findings.h"

#include "lab/stats/words.h"

static PRINTF_LIKE(3) void add(Findings *findings, const char *topic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    VECTOR_PUSH(findings, (Finding){topic, text_vformat(format, arguments), true});
    va_end(arguments);
}

static void add_note(Findings *findings, const char *topic, char *text) {
    VECTOR_PUSH(findings, (Finding){topic, text, false});
}

// "1 pause" or "2 pauses".
static Figure several(double count, const char *noun) {
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%.13s %.16s%s", words_count(count).text, noun, count == 1 ? "" : "s");
    return figure;
}

static Figure size_of(double bytes) { return figure_size((uint64_t)fmin(bytes, 1e18)); }

typedef struct {
    double count, total, max;
} Tally;

static void tally_add(Tally *tally, const Pause *pause) {
    *tally = (Tally){tally->count + 1, tally->total + pause->duration, MAX(tally->max, pause->duration)};
}

static void find_full_collections(Findings *findings, const Summary *summary) {
    const GcLog *log = summary->log;
    Tally full = {0};
    size_t by_cause[UINT8_MAX + 1] = {0}, commonest = 0;
    for (const Pause *pause = log->pauses.items; pause < log->pauses.items + log->pauses.count; pause++) {
        if (!pause->is_full) continue;
        tally_add(&full, pause);
        if (++by_cause[pause->cause] > by_cause[commonest]) commonest = pause->cause;
    }
    if (full.count == 0) return;
    const char *cause = log->causes.items[commonest];
    AUTO_FREE char *why = !*cause ? text_format("%s", "")
                          : (double)by_cause[commonest] == full.count
                              ? text_format(" The cause was %s.", cause)
                              : text_format(" The cause of %s was %s.", figure_count(by_cause[commonest]).text, cause);
    add(findings, "Full collections", "%s stopped the program for %s, which is %s of the time paused.%s",
        several(full.count, "full collection").text, words_time(full.total).text,
        words_share(full.total / MAX(summary->all.total, 1)).text, why);
}

static void find_failures(Findings *findings, const Summary *summary) {
    static const struct {
        const char *topic, *what;
    } troubles[TROUBLE_COUNT] = {
        [TROUBLE_PROMOTION_FAILED] = {"Failed promotion", "the old generation had no room for what survived"},
        [TROUBLE_EVACUATION_FAILED] = {"Failed evacuation", "no free region was left to copy the survivors into"},
        [TROUBLE_CONCURRENT_MODE_FAILED] = {"Concurrent mode failure",
                                            "memory ran out before the concurrent cycle had finished"},
    };
    for (size_t i = 0; i < TROUBLE_COUNT; i++) {
        double count = (double)summary->log->troubles[i];
        if (count) add(findings, troubles[i].topic, "In %s, %s.", several(count, "pause").text, troubles[i].what);
    }
    Tally degenerated = {0};
    for (const Spread *kind = summary->kinds.items; kind < summary->kinds.items + summary->kinds.count; kind++) {
        if (!text_starts_with(kind->kind, "Degenerated")) continue;
        degenerated.count += kind->count;
        degenerated.total += kind->total;
    }
    if (degenerated.count)
        add(findings, "Degenerated cycles", "%s ran out of memory and finished with the program stopped, for %s.",
            several(degenerated.count, "concurrent cycle").text, words_time(degenerated.total).text);
}

// What the heap gains from one young collection to the next has been promoted. It was promoted too early if most of it
// is gone by the end, for then it died in the old generation, where collecting costs more.
static void find_early_promotion(Findings *findings, const GcLog *log) {
    double allocated = 0, promoted = 0, freed_later = 0, steps = 0;
    for (size_t i = 1; i < log->heap.count; i++) {
        const HeapSample *sample = &log->heap.items[i], *previous = sample - 1;
        if (sample->scope == SCOPE_YOUNG && sample->before > previous->after) {
            allocated += sample->before - previous->after;
            promoted += sample->after - previous->after;
            steps++;
        } else {
            freed_later += previous->after - sample->after;
        }
    }
    if (steps < 3 || promoted < 0.1 * allocated || freed_later < 0.5 * promoted) return;
    add(findings, "Early promotion",
        "%s of the new bytes outlived the young collections, and most died later. Try a larger young generation.",
        words_share(MIN(promoted / allocated, 1)).text);
}

static void find_humongous(Findings *findings, const GcLog *log) {
    double caused = 0;
    for (size_t cause = 0; cause < log->causes.count; cause++) {
        if (!strstr(log->causes.items[cause], "Humongous")) continue;
        for (size_t i = 0; i < log->pauses.count; i++) caused += log->pauses.items[i].cause == cause;
    }
    if (caused)
        add(findings, "Humongous allocations",
            "Objects of half a region or more caused %s. Try a larger -XX:G1HeapRegionSize.",
            several(caused, "pause").text);
    else if (log->humongous_regions)
        add_note(findings, "Humongous allocations",
                 text_format("Objects of half a region or more took up to %s, but caused no pause.",
                             several((double)log->humongous_regions, "region").text));
}

static void find_stalls(Findings *findings, const Summary *summary) {
    const GcLog *log = summary->log;
    double in_barriers = 0;
    for (size_t i = 0; i < log->stalls.count; i++) in_barriers += log->stalls.items[i].kind != STALL_ALLOCATION;
    AUTO_FREE char *which =
        in_barriers
            ? text_format(
                  " In %s, a barrier waited for an object to be moved or for a weak reference to be cleared or kept.",
                  several(in_barriers, "case").text)
            : NULL;
    if (summary->stall_total > 0)
        add(findings, "Stalls",
            "Threads waited for %s %s, for %s in all and %s at most. That is in no pause, but a client feels it.%s",
            in_barriers ? "the collector" : "free memory", several(log->stall_count, "time").text,
            words_time(summary->stall_total).text, words_time(summary->stall_max).text, which ? which : "");
    else if (log->stall_count > 0)
        add(findings, "Stalls", "An allocation failed %s, and its thread waited for the collector.",
            several(log->stall_count, "time").text);
    if (log->pacing > 0)
        add(findings, "Pacing", "Allocating threads were slowed down by %s in all. That is in no pause.",
            words_time(log->pacing).text);
}

// A delay that the pauses do not show matters if a user would notice it, or if it outweighs them.
static bool stands_out(double delay, double longest_pause) {
    return delay >= 100 * MILLISECOND || (delay >= 10 * MILLISECOND && delay > longest_pause);
}

// "A stop of 3.91 s for ThreadDump, ending at 5.92 s,". To be freed.
static char *describe_stop(const Stop *stop) {
    AUTO_FREE char *when = isnan(stop->end) ? NULL : text_format(", ending at %s,", words_time(stop->end).text);
    return text_format("A stop of %s%s%s%s", words_time(stop->duration).text, *stop->operation ? " for " : "",
                       stop->operation, when ? when : "");
}

// A pause is timed from when the last thread has stopped, and the VM stops the threads for other work too.
static void find_long_stops(Findings *findings, const Summary *summary) {
    const GcLog *log = summary->log;
    if (log->stop_count == 0) return;
    double longest_pause = fmax(summary->all.max, 0), share = log->is_mixed ? NAN : log->stop_total / log->span;
    AUTO_FREE char *slowest = describe_stop(&log->slowest_stop), *longest = describe_stop(&log->longest_stop);
    AUTO_FREE char *of_time = share <= 1 ? text_format(", or %s of the time", words_share(share).text) : NULL;
    AUTO_FREE char *sum = text_format("In all, %s took %s%s.", several((double)log->stop_count, "stop").text,
                                      words_time(log->stop_total).text, of_time ? of_time : "");
    if (stands_out(log->slowest_stop.reaching, longest_pause))
        add(findings, "Time to safepoint",
            "%s spent %s waiting for the last thread to reach a safepoint. That is in no pause, but the other threads "
            "stood still. %s Look for a long counted loop, a huge array copy, or a machine short of processors or "
            "memory.",
            slowest, words_time(log->slowest_stop.reaching).text, sum);
    if (stands_out(log->longest_stop.duration - fmax(log->longest_stop.reaching, 0) - longest_pause, longest_pause))
        add(findings, "Long stop", "%s is longer than any pause that the log shows. %s", longest, sum);
}

// The least that a collection leaves in a quarter of the run is a bound on the live set. In the last quarter only what
// follows a collection of the old generation counts, so that garbage which merely waits there is not taken for growth.
static void find_growth(Findings *findings, const GcLog *log) {
    enum { QUARTERS = 4 };
    double floors[QUARTERS] = {NAN, NAN, NAN, NAN};
    double peak = 0;
    bool collected_old = false;
    for (size_t i = 0; i < log->heap.count; i++) {
        const HeapSample *sample = &log->heap.items[i];
        double start = log->heap.items[0].time, end = log->heap.items[log->heap.count - 1].time;
        double progress = (sample->time - start) / (end - start);
        if (!(progress >= 0 && progress <= 1)) progress = (double)i / (double)log->heap.count;
        size_t quarter = MIN((size_t)(progress * QUARTERS), QUARTERS - 1);
        peak = MAX(peak, sample->before);
        collected_old |= quarter == QUARTERS - 1 && sample->scope == SCOPE_OLD;
        if (quarter < QUARTERS - 1 || collected_old) floors[quarter] = fmin(floors[quarter], sample->after);
    }
    // The first quarter is left out, because every program's live set grows as it starts. That growth levels off,
    // which a leak does only when the heap is full.
    double early = floors[2] - floors[1], late = floors[3] - floors[2];
    bool goes_on = early > 0.05 * floors[1] && (late >= early / 2 || (late >= 0 && floors[3] > 0.9 * peak));
    if (goes_on && early + late >= fmax(fmax(0.2 * floors[1], 0.05 * peak), 4.0 * MB))
        add(findings, "Growing live set",
            "Collections got the heap down to %s in the second quarter of the log, %s in the third and only %s in "
            "the last. If the program should be steady, it leaks.",
            size_of(floors[1]).text, size_of(floors[2]).text, size_of(floors[3]).text);
}

Findings findings_of(const Summary *summary) {
    const GcLog *log = summary->log;
    Findings findings = {0};
    find_long_stops(&findings, summary);
    find_full_collections(&findings, summary);
    find_failures(&findings, summary);
    if (!log->is_mixed) find_early_promotion(&findings, log);
    find_stalls(&findings, summary);
    if (!log->is_mixed) find_growth(&findings, log);
    find_humongous(&findings, log);
    if (summary->all.count == 0)
        add_note(&findings, "No pauses", text_format("The collector never stopped the program."));
    else if (findings.count == 0 && log->logs_pauses && !log->is_mixed)
        add_note(&findings, "Nothing stands out",
                 text_format("The log shows no full collection, stall, early promotion or growing live set."));
    for (const Lack *lack = summary->lacks.items; lack < summary->lacks.items + summary->lacks.count; lack++)
        add_note(&findings, lack->subject,
                 lack->flag ? text_format("These are " NOT_LOGGED "; %s would log them.", lack->flag)
                            : text_format("These are " NOT_LOGGED ", and no option logs them."));
    return findings;
}
