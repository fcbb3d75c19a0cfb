// When to start a concurrent cycle. A cycle frees memory only near its end, and the program goes on using memory up
// meanwhile. Starting too late stalls the program, and starting too early wastes the processor on a heap with little
// garbage. So the pacer watches the program, and predicts how much it will use up during the next cycle.
//
// Its unit of memory is its owner's choice.
#pragma once

#include "support/base.h"
#include "support/clock.h"

typedef struct {
    size_t consumed; // By the program since its start.
    size_t consumed_at_cycle, consumed_at_window;
    int64_t cycle_start, window_start;

    // The estimates. Each rises faster than it falls, since a guess that is too low costs more.
    size_t per_cycle;
    int64_t duration; // Of a cycle; 0 until there has been one.
    double rate;      // For each nanosecond.
} Pacer;

// Any thread may call this, and pacer_is_due.
static inline void pacer_consume(Pacer *pacer, size_t size) {
    __atomic_add_fetch(&pacer->consumed, size, __ATOMIC_RELAXED);
}

// What has been used up since the latest cycle started.
static inline size_t pacer_since_cycle(const Pacer *pacer) {
    return LOAD_RELAXED(&pacer->consumed) - pacer->consumed_at_cycle;
}

static inline void pacer_cycle_started(Pacer *pacer) {
    pacer->consumed_at_cycle = pacer->consumed;
    pacer->cycle_start = clock_monotonic();
}

static inline void pacer_cycle_ended(Pacer *pacer) {
    size_t consumed = pacer_since_cycle(pacer);
    int64_t duration = clock_monotonic() - pacer->cycle_start;
    STORE_RELAXED(&pacer->per_cycle, MAX(consumed, (3 * pacer->per_cycle + consumed) / 4));
    pacer->duration = MAX(duration, (3 * pacer->duration + duration) / 4);
}

// An old generation fills in bursts, one for each young collection, so the best guide is what the last cycles saw. One
// is due because `used` has passed a share of the capacity, or because `free` would not last through two.
static inline bool pacer_is_due(const Pacer *pacer, size_t used, size_t capacity, uint64_t percent, size_t free) {
    return used >= capacity / 100 * percent || free < 2 * LOAD_RELAXED(&pacer->per_cycle);
}

// A heap that the program allocates in fills steadily. There the present rate is a better guide, since it shows at once
// when the program speeds up. It is measured over windows of at least 5 ms.
static inline void pacer_sample_rate(Pacer *pacer) {
    int64_t now = clock_monotonic();
    if (now - pacer->window_start < 5 * NANOS_PER_MILLI) return;
    double sample = (double)(pacer->consumed - pacer->consumed_at_window) / (double)(now - pacer->window_start);
    pacer->rate += (sample - pacer->rate) / (sample > pacer->rate ? 2 : 8);
    pacer->consumed_at_window = pacer->consumed;
    pacer->window_start = now;
}

static inline void pacer_forget_rate(Pacer *pacer) {
    pacer->rate = 0;
    pacer->consumed_at_window = pacer->consumed;
    pacer->window_start = clock_monotonic();
}
