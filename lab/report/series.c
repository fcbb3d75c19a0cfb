#include "lab/report/series.h"

#include "lab/stats/words.h"

// A longer series is cut into this many slices of time, about one for each pixel, and a few points stand for each.
#define SLICES 600
#define MOST_POINTS (5 * SLICES)
#define LONGEST_KEPT 300

static double milliseconds(double time) { return time / MILLISECOND; }

// Where a point lies on the x axis: at its time, or without time stamps at its ordinal number.
static double position(const GcLog *log, double time, size_t index) {
    return isnan(log->span) ? (double)index + 1 : milliseconds(time);
}

static size_t slice_of(const GcLog *log, double time, size_t index, size_t count) {
    double progress = log->span > 0 ? time / log->span : (double)index / (double)count;
    return (size_t)(fmin(fmax(progress, 0), 1) * (SLICES - 1));
}

// ---- Pauses and stalls ----

typedef struct {
    size_t slice;
    double duration;
} Dot;

// Chooses the longest of each slice, the longest of all, and evenly spaced ones that show where the bulk lies.
static bool *choose_dots(const Dot *dots, size_t count, double threshold) {
    bool *chosen = allocate_zeroed(count + 1, sizeof *chosen);
    const Dot *longest[SLICES] = {0};
    // A stride without small factors does not fall into step with a short cycle of pauses.
    size_t stride = 1;
    if (count > MOST_POINTS) {
        for (stride = count / MOST_POINTS + 1; stride % 2 == 0 || stride % 3 == 0 || stride % 5 == 0;) stride++;
    }
    for (size_t i = 0; i < count; i++) {
        chosen[i] = i % stride == 0 || dots[i].duration > threshold;
        const Dot **best = &longest[dots[i].slice];
        if (!*best || dots[i].duration > (*best)->duration) *best = &dots[i];
    }
    for (size_t slice = 0; slice < SLICES; slice++) {
        if (longest[slice]) chosen[longest[slice] - dots] = true;
    }
    return chosen;
}

static json_t *pauses_json(const Summary *summary) {
    const GcLog *log = summary->log;
    const Pause *pauses = log->pauses.items;
    size_t count = log->pauses.count;
    AUTO_FREE Dot *dots = allocate_zeroed(count + 1, sizeof *dots);
    for (size_t i = 0; i < count; i++) dots[i] = (Dot){slice_of(log, pauses[i].start, i, count), pauses[i].duration};
    AUTO_FREE bool *chosen = choose_dots(dots, count, summary->sorted[count - MIN(count, LONGEST_KEPT + 1)]);
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        if (chosen[i])
            json_array_append_new(array,
                                  json_pack("[ffib]", position(log, pauses[i].start, i),
                                            milliseconds(pauses[i].duration), pauses[i].kind, pauses[i].is_full));
    }
    return array;
}

static json_t *stalls_json(const GcLog *log) {
    const Stall *stalls = log->stalls.items;
    size_t count = isnan(log->span) ? 0 : log->stalls.count;
    AUTO_FREE Dot *dots = allocate_zeroed(count + 1, sizeof *dots);
    for (size_t i = 0; i < count; i++) dots[i] = (Dot){slice_of(log, stalls[i].start, i, count), stalls[i].duration};
    AUTO_FREE bool *chosen = choose_dots(dots, count, INFINITY);
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        if (chosen[i])
            json_array_append_new(array, json_pack("[ffs]", milliseconds(stalls[i].start),
                                                   milliseconds(stalls[i].duration), words_stall_kind(stalls[i].kind)));
    }
    return array;
}

// ---- The heap ----

// One point stands for a slice of a long log: the most before a collection, and the least after one.
static json_t *heap_json(const GcLog *log) {
    const HeapSample *samples = log->heap.items;
    size_t count = log->heap.count;
    json_t *array = json_array();
    for (size_t i = 0, next; i < count; i = next) {
        HeapSample point = samples[i];
        size_t slice = slice_of(log, point.time, i, count);
        for (next = i + 1; count > SLICES && next < count && slice_of(log, samples[next].time, next, count) == slice;
             next++) {
            point.before = MAX(point.before, samples[next].before);
            point.after = MIN(point.after, samples[next].after);
        }
        json_array_append_new(array, json_pack("[fff]", position(log, point.time, i), point.before / (double)MB,
                                               point.after / (double)MB));
    }
    return array;
}

// ---- Percentiles ----

// A point's rarity says that one in so many pauses is that long or longer. The points grow denser towards the tail,
// where each pause has its own.
static json_t *percentiles_json(const Summary *summary) {
    size_t count = summary->log->pauses.count;
    json_t *array = json_array();
    for (size_t left = count; left > 0; left -= MAX(left / 25, 1))
        json_array_append_new(
            array, json_pack("[ff]", (double)count / (double)left, milliseconds(summary->sorted[count - left])));
    return array;
}

// ---- Minimum mutator utilisation (Cheng and Blelloch, 2001) ----

// The most time that pauses take of any window of that length. Some worst window starts with a pause, because sliding a
// window to the start of its first pause loses nothing. One that then passes the log's end holds no more than the
// last window inside the log does.
static double most_paused(const GcLog *log, double window) {
    const Pause *pauses = log->pauses.items;
    double most = 0, sum = 0; // The sum is of the pauses from `first` to before `next`.
    for (size_t first = 0, next = 0; first < log->pauses.count; first++) {
        double end = pauses[first].start + window;
        while (next < log->pauses.count && (next <= first || pauses[next].start < end)) sum += pauses[next++].duration;
        double overhang = pauses[next - 1].start + pauses[next - 1].duration - end;
        most = MAX(most, sum - MAX(overhang, 0));
        sum -= pauses[first].duration;
    }
    return most;
}

static void add_utilisation(json_t *array, const GcLog *log, double window) {
    json_array_append_new(array,
                          json_pack("[ff]", milliseconds(window), fmax(1 - most_paused(log, window) / window, 0)));
}

// The curve leaves zero at the longest pause, so that is one of the windows.
static json_t *utilisation_json(const Summary *summary) {
    enum { POINTS_PER_DECADE = 10, SHORTEST = 1000 };
    const GcLog *log = summary->log;
    json_t *array = json_array();
    if (!log->logs_pauses || log->is_mixed || !(log->span > SHORTEST)) return array;
    double longest = summary->all.max;
    add_utilisation(array, log, SHORTEST);
    if (longest > SHORTEST && longest < log->span) add_utilisation(array, log, longest);
    for (int step = 1;; step++) {
        double window = SHORTEST * pow(10, (double)step / POINTS_PER_DECADE);
        if (window >= log->span) break;
        if (window > longest) add_utilisation(array, log, window);
    }
    add_utilisation(array, log, log->span);
    return array;
}

// The wall clock at time 0. There is none if it jumps, as between two runs.
static json_t *clock_json(const GcLog *log) {
    Moment start = gc_log_moment(log, 0), end = gc_log_moment(log, log->span);
    if (log->is_mixed || !(fabs(end.date - start.date - log->span) < SECOND + log->span / 1000)) return json_null();
    return json_pack("{sI so? ss}", "date", (json_int_t)rint(milliseconds(start.date)), "zone",
                     json_real(milliseconds(start.zone)), "text", words_date(start, ' ').text);
}

json_t *series_json(const Summary *summary) {
    const GcLog *log = summary->log;
    json_t *kinds = json_array();
    for (size_t i = 0; i < log->kinds.count; i++) json_array_append_new(kinds, json_string(log->kinds.items[i]));
    return json_pack("{so so? so? so sb sb sI so so so so so}", "clock", clock_json(log), "span",
                     json_real(milliseconds(log->span)), "origin", json_real(milliseconds(log->origin)), "kinds", kinds,
                     "logsPauses", log->logs_pauses, "isMixed", log->is_mixed, "pauseCount",
                     (json_int_t)log->pauses.count, "pauses", pauses_json(summary), "stalls", stalls_json(log), "heap",
                     heap_json(log), "percentiles", percentiles_json(summary), "utilisation",
                     utilisation_json(summary));
}
