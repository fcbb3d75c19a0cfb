// How large the heap is. This is the one place that decides it, for every collector: at the start, from the user's
// options by HotSpot's rules, and later by one policy of growth.
#pragma once

#include "gc/gc.h"

#define HEAP_SMALLEST_INITIAL (1 * MB)
#define HEAP_SMALLEST_MAX (2 * MB)
#define HEAP_LARGEST ((size_t)1 << HEADER_SHAPE_SHIFT) // A forwarding offset must fit below the shape id.
#define NARROW_HEAP_END (32 * GB)

// The largest heap when -Xmx is not given. The percentages are -XX:MinRAMPercentage and -XX:MaxRAMPercentage.
enum { DEFAULT_MIN_RAM_PERCENTAGE = 50, DEFAULT_MAX_RAM_PERCENTAGE = 25 };
size_t sizing_share_of_memory(size_t memory, double small_machine_percent, double percent);

// Sets initial_heap_size and max_heap_size.
void sizing_choose_heap(GcOptions *options);

void sizing_check_generation_options(const GcOptions *options);

// Sets new_size and max_new_size, once the heap's sizes are chosen. It may lower an initial size that the user left
// open, and then returns the size that the old generation would have had; otherwise 0.
size_t sizing_choose_generations(GcOptions *options);

// ---- Growing ----

// Tracing costs as much as there is live data, and buys as much time as there is free memory. So a heap that is a fixed
// multiple of its live data spends a fixed share of the time on collecting, however large the program grows. The heap
// never shrinks, and whoever applies these sizes cuts them off at -Xmx.
typedef struct {
    double live_factor;     // After a collection, the heap is at least this many times its live data.
    double pressure_factor; // When it proves too small before then, it grows by this factor,
    size_t least_step;      // or by this much if that is more.
} Growth;

// A full pause stops the program, so it should be rare. Concurrent cycles can afford a tighter heap.
#define GROWTH_STOP_THE_WORLD ((Growth){.live_factor = 3, .pressure_factor = 2})
#define GROWTH_CONCURRENT ((Growth){.live_factor = 1.5, .pressure_factor = 1.25})

// In the unit of `live`.
static inline size_t sizing_after_collection(Growth growth, size_t live) {
    return (size_t)((double)live * growth.live_factor);
}

// For a heap of `size` that must take `request` more.
static inline size_t sizing_under_pressure(Growth growth, size_t size, size_t request) {
    return MAX((size_t)((double)(size + request) * growth.pressure_factor), size + growth.least_step);
}
