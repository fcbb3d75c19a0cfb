#include "lab/compare/search.h"

#include <unistd.h>

// The search ends when the largest heap that failed is within this share of the least that did not, or within 1 MB.
#define PRECISION 0.02

// In a heap that is just too small, a collector can thrash for hours. Without --timeout, a run is given up when it has
// taken this many times as long as in the largest heap, and at least that many seconds.
#define PATIENCE 20

#define TYPICAL_STEPS 9

// The program must complete as often as there are rounds.
static Contender probe(const Contender *contender, Comparison *comparison, uint64_t heap, size_t steps_left) {
    Contender probe = *contender;
    probe.heap = heap;
    probe.is_probe = true;
    comparison->runs_left = (steps_left + 1) * comparison->rounds;
    for (uint64_t round = 0; round < comparison->rounds && !probe.failure; round++) contender_run(&probe, comparison);
    contender_read_logs(&probe);
    return probe;
}

// The largest size that is told apart from this one. Sizes are in whole megabytes here.
static double step_below(double size) { return size - fmax(floor(size * PRECISION), 1); }

static size_t steps_between(double low, double high) {
    return (size_t)ceil(log2(fmax(log(high / fmax(low, 1)) / log1p(fmax(PRECISION, 1 / high)), 1)));
}

// Without -Xmx, a JVM takes a quarter of the memory.
static double largest_heap(const Contender *first, const Comparison *comparison) {
    double heap = contender_heap_option(first, comparison);
    if (isnan(heap)) heap = first->runs.items[0].log.heap_limit;
    return isnan(heap) ? (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 4 : heap;
}

// The precision is a ratio, so each step takes the geometric mean. If `to_beat` is not 0, only a heap below that is of
// interest, and one run shows whether there is any.
static LeastHeap search(const Contender *contender, Comparison *comparison, size_t later, uint64_t to_beat) {
    size_t later_steps = later * (to_beat ? 2 : TYPICAL_STEPS + 1);
    LeastHeap least = {.first = probe(contender, comparison, 0, TYPICAL_STEPS + later_steps)};
    if (least.first.failure || trials_interrupted()) return least;
    uint64_t time_limit = comparison->time_limit;
    if (!time_limit)
        comparison->time_limit = (uint64_t)(PATIENCE * fmax(least.first.runs.items[0].trial.wall_time / SECOND, 1));

    double low = 0, high = ceil(largest_heap(&least.first, comparison) / MB), rival = (double)to_beat / MB;
    while (low < step_below(high) && !(to_beat && low >= step_below(rival)) && !trials_interrupted()) {
        double size = to_beat && high >= rival ? step_below(rival)
                                               : fmin(fmax(rint(sqrt(fmax(low, 1) * high)), low + 1), high - 1);
        const char *failure =
            probe(contender, comparison, (uint64_t)size * MB, steps_between(low, high) + later_steps).failure;
        *(failure ? &low : &high) = size;
        if (failure) least.why = failure;
    }
    comparison->time_limit = time_limit;
    least.too_small = (uint64_t)low * MB;
    least.heap = trials_interrupted() ? 0 : (uint64_t)high * MB;
    return least;
}

LeastHeap search_least_heap(const Contender *contender, Comparison *comparison, size_t later) {
    return search(contender, comparison, later, 0);
}

uint64_t search_least_of_all(Comparison *comparison) {
    const Contenders *contenders = &comparison->contenders;
    uint64_t best = 0, rounds = comparison->rounds;
    const char *failure = NULL;
    comparison->rounds = 1; // The result is only a scale.
    for (size_t i = 0; i < contenders->count; i++) {
        LeastHeap least = search(&contenders->items[i], comparison, contenders->count - i - 1, best);
        if (least.heap && (!best || least.heap < best)) best = least.heap;
        if (!failure) failure = least.first.failure;
    }
    comparison->rounds = rounds;
    if (trials_interrupted()) return 0;
    if (!best) fail("there is no least heap, for every run failed. The first: %s", failure);
    return best;
}
