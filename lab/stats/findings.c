#include "lab/stats/findings.h"

#include "lab/stats/advice.h"
#include "lab/stats/words.h"

static PRINTF_LIKE(4) void add(Findings *findings, const char *topic, Advice advice, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_vformat(format, arguments);
    va_end(arguments);
    VECTOR_PUSH(findings, (Finding){topic, text_format("%s %s", text, advice.sentence), true, advice.flag});
}

static void add_note(Findings *findings, const char *topic, const char *flag, char *text) {
    VECTOR_PUSH(findings, (Finding){topic, text, false, flag});
}

// "1 pause" or "2 pauses".
static Figure several(double count, const char *noun) {
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%.13s %.16s%s", words_count(count).text, noun, count == 1 ? "" : "s");
    return figure;
}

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
    Trouble trouble = text_equals(cause, "System.gc()") ? TROUBLE_EXPLICIT_GC
                      : strstr(cause, "Metadata GC")    ? TROUBLE_METASPACE
                                                        : TROUBLE_HEAP_FULL;
    add(findings, "Full collections", advice_on(trouble, log),
        "%s stopped the program for %s, which is %s of the time paused.%s", several(full.count, "full collection").text,
        words_time(full.total).text, words_share(full.total / MAX(summary->all.total, 1)).text, why);
}

static void find_failures(Findings *findings, const Summary *summary) {
    static const struct {
        ReadingKind kind;
        Trouble trouble;
        const char *topic, *what;
    } failures[] = {
        {READING_PROMOTION_FAILED, TROUBLE_HEAP_FULL, "Failed promotion",
         "the old generation had no room for what survived"},
        {READING_EVACUATION_FAILED, TROUBLE_LATE_CYCLE, "Failed evacuation",
         "no free region was left to copy the survivors into"},
        {READING_CONCURRENT_MODE_FAILED, TROUBLE_LATE_CYCLE, "Concurrent mode failure",
         "memory ran out before the concurrent cycle had finished"},
    };
    const GcLog *log = summary->log;
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        double count = log->totals[failures[i].kind].count;
        if (count)
            add(findings, failures[i].topic, advice_on(failures[i].trouble, log), "In %s, %s.",
                several(count, "pause").text, failures[i].what);
    }
    Tally degenerated = {0};
    for (const Spread *kind = summary->kinds.items; kind < summary->kinds.items + summary->kinds.count; kind++) {
        if (!text_starts_with(kind->kind, "Degenerated")) continue;
        degenerated.count += kind->count;
        degenerated.total += kind->total;
    }
    if (degenerated.count)
        add(findings, "Degenerated cycles", advice_on(TROUBLE_LATE_CYCLE, log),
            "%s ran out of memory and finished with the program stopped, for %s.",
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
    add(findings, "Early promotion", advice_on(TROUBLE_EARLY_PROMOTION, log),
        "%s of the new bytes outlived the young collections, and most died later.",
        words_share(MIN(promoted / allocated, 1)).text);
}

static double pauses_caused_by(const Summary *summary, const char *words) {
    double count = 0;
    for (size_t i = 0; i < summary->causes.count; i++) {
        if (strstr(summary->causes.items[i].kind, words)) count += summary->causes.items[i].count;
    }
    return count;
}

static void find_metaspace(Findings *findings, const Summary *summary) {
    const GcLog *log = summary->log;
    double caused = pauses_caused_by(summary, "Metadata GC"), most = log->totals[READING_METASPACE].most;
    AUTO_FREE char *size = isnan(most) ? NULL : text_format(" They took up to %s.", words_size(most).text);
    if (caused)
        add(findings, "Growing Metaspace", advice_on(TROUBLE_METASPACE, log), "New classes caused %s.%s",
            several(caused, "pause").text, size ? size : "");
}

// A collector's threads are busy throughout a pause, so one that took much longer than its CPU time was kept waiting.
// The JVM counts CPU time in ticks of 10 ms, which makes a short gap meaningless.
static void find_lack_of_cpu(Findings *findings, const GcLog *log) {
    const Pause *worst = NULL;
    double count = 0;
    for (size_t i = 0; i < log->pauses.count; i++) {
        const Pause *pause = &log->pauses.items[i];
        if (!(pause->real >= 2 * pause->cpu && pause->real - pause->cpu >= 50 * MILLISECOND)) continue;
        count++;
        if (!worst || pause->real - pause->cpu > worst->real - worst->cpu) worst = pause;
    }
    if (!worst) return;
    AUTO_FREE char *when = isnan(log->span) ? NULL : text_format(", at %s,", words_moment(log, worst->start).text);
    add(findings, "Lack of CPU", advice_on(TROUBLE_LACK_OF_CPU, log),
        "In %s, the real time far exceeds the CPU time. The worst%s took %s and got %s of CPU. The JVM was throttled, "
        "or waited for a processor, for swap or for a disk.",
        several(count, "pause").text, when ? when : "", words_time(worst->real).text, words_time(worst->cpu).text);
}

static void find_humongous(Findings *findings, const Summary *summary) {
    const GcLog *log = summary->log;
    double caused = pauses_caused_by(summary, "Humongous"), regions = log->totals[READING_HUMONGOUS_REGIONS].most;
    if (caused)
        add(findings, "Humongous allocations", advice_on(TROUBLE_HUMONGOUS, log),
            "Objects of half a region or more caused %s.", several(caused, "pause").text);
    else if (regions > 0)
        add_note(findings, "Humongous allocations", NULL,
                 text_format("Objects of half a region or more took up to %s, but caused no pause.",
                             several(regions, "region").text));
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
        add(findings, "Stalls", advice_on(TROUBLE_LATE_CYCLE, log),
            "Threads waited for %s %s, for %s in all and %s at most. That is in no pause, but a client feels it.%s",
            in_barriers ? "the collector" : "free memory", several(log->stall_count, "time").text,
            words_time(summary->stall_total).text, words_time(summary->stall_max).text, which ? which : "");
    else if (log->stall_count > 0)
        add(findings, "Stalls", advice_on(TROUBLE_LATE_CYCLE, log),
            "An allocation failed %s, and its thread waited for the collector.",
            several(log->stall_count, "time").text);
    Readings handshakes = log->totals[READING_HANDSHAKE];
    if (handshakes.count > 0)
        add_note(findings, "Handshakes", NULL,
                 text_format(
                     "Each thread changes phase by itself, in a handshake. That is in no pause, and took %s at most.",
                     words_time(handshakes.most).text));
    if (summary->pacing > 0)
        add(findings, "Pacing", advice_on(TROUBLE_LATE_CYCLE, log),
            "Allocating threads were slowed down by %s in all. That is in no pause.", words_time(summary->pacing).text);
}

// A delay that the pauses do not show matters if a user would notice it, or if it outweighs them.
static bool stands_out(double delay, double longest_pause) {
    return delay >= 100 * MILLISECOND || (delay >= 10 * MILLISECOND && delay > longest_pause);
}

// "A stop of 3.91 s for ThreadDump, ending at uptime 5.916 s,". To be freed.
static char *describe_stop(const GcLog *log, const Stop *stop) {
    const char *operation = log->operations.items[stop->operation];
    AUTO_FREE char *when =
        isnan(log->span) ? NULL : text_format(", ending at %s,", words_moment(log, stop->start + stop->duration).text);
    return text_format("A stop of %s%s%s%s", words_time(stop->duration).text, *operation ? " for " : "", operation,
                       when ? when : "");
}

// A pause is timed from when the last thread has stopped, and the VM stops the threads for other work too.
static void find_long_stops(Findings *findings, const Summary *summary) {
    const GcLog *log = summary->log;
    if (log->stops.count == 0) return;
    const Stop *longest_stop = log->stops.items, *slowest_stop = log->stops.items;
    double total = 0;
    for (const Stop *stop = log->stops.items; stop < log->stops.items + log->stops.count; stop++) {
        if (stop->duration > longest_stop->duration) longest_stop = stop;
        if (stop->reaching > slowest_stop->reaching) slowest_stop = stop;
        total += stop->duration;
    }
    double longest_pause = fmax(summary->all.max, 0), share = log->is_mixed ? NAN : total / log->span;
    AUTO_FREE char *slowest = describe_stop(log, slowest_stop), *longest = describe_stop(log, longest_stop);
    AUTO_FREE char *of_time = share <= 1 ? text_format(", or %s of the time", words_share(share).text) : NULL;
    AUTO_FREE char *sum = text_format("In all, %s took %s%s.", several((double)log->stops.count, "stop").text,
                                      words_time(total).text, of_time ? of_time : "");
    if (stands_out(slowest_stop->reaching, longest_pause))
        add(findings, "Time to safepoint", advice_on(TROUBLE_SLOW_SAFEPOINT, log),
            "%s spent %s waiting for the last thread to reach a safepoint. That is in no pause, but the other threads "
            "stood still. %s Look for a long counted loop, a huge array copy, or a machine short of processors or "
            "memory.",
            slowest, words_time(slowest_stop->reaching).text, sum);
    if (stands_out(longest_stop->duration - fmax(longest_stop->reaching, 0) - longest_pause, longest_pause))
        add(findings, "Long stop", advice_on(TROUBLE_LONG_STOP, log),
            "%s is longer than any pause that the log shows. %s", longest, sum);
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
        add(findings, "Growing live set", advice_on(TROUBLE_LEAK, log),
            "Collections got the heap down to %s in the second quarter of the log, %s in the third and only %s in "
            "the last. If the program should be steady, it leaks.",
            words_size(floors[1]).text, words_size(floors[2]).text, words_size(floors[3]).text);
}

Findings findings_of(const Summary *summary) {
    const GcLog *log = summary->log;
    Findings findings = {0};
    find_long_stops(&findings, summary);
    find_lack_of_cpu(&findings, log);
    find_full_collections(&findings, summary);
    find_failures(&findings, summary);
    if (!log->is_mixed) find_early_promotion(&findings, log);
    find_stalls(&findings, summary);
    if (!log->is_mixed) find_growth(&findings, log);
    find_humongous(&findings, summary);
    find_metaspace(&findings, summary);
    if (summary->all.count == 0)
        add_note(&findings, "No pauses", NULL, text_format("The collector never stopped the program."));
    else if (findings.count == 0 && log->logs_pauses && !log->is_mixed)
        add_note(&findings, "Nothing stands out", NULL,
                 text_format("The log shows no full collection, stall, early promotion or growing live set."));
    for (const Lack *lack = summary->lacks.items; lack < summary->lacks.items + summary->lacks.count; lack++)
        add_note(&findings, lack->subject, lack->flag,
                 lack->flag ? text_format("These are " NOT_LOGGED "; %s would log them.", lack->flag)
                            : text_format("These are " NOT_LOGGED ", and no option logs them."));
    return findings;
}

void findings_print(FILE *out, const Findings *findings) {
    for (size_t i = 0; i < findings->count; i++)
        fprintf(out, "%s: %s\n", findings->items[i].topic, findings->items[i].text);
}
