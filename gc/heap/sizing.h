// How large the heap is. This is the one place that decides it, for every collector: at the start, from the user's
// options by HotSpot's rules, and later by one policy of growing and shrinking.
#pragma once

#include "gc/collector.h"

#define HEAP_SMALLEST_INITIAL (1 * MB)
#define HEAP_SMALLEST_MAX (2 * MB)
#define HEAP_LARGEST ((size_t)1 << HEADER_SHAPE_SHIFT) // A forwarding offset must fit below the shape id.
#define SMALLEST_DEFAULT_HEAP (8 * MB)
#define SMALL_HEAP (125 * MB)
#define NARROW_HEAP_END (32 * GB)

// The largest heap when -Xmx is not given. The percentages are -XX:MinRAMPercentage and -XX:MaxRAMPercentage.
enum { DEFAULT_MIN_RAM_PERCENTAGE = 50, DEFAULT_MAX_RAM_PERCENTAGE = 25 };

// As in HotSpot, a machine is small if even the larger share of its memory makes only a small heap.
static inline size_t sizing_share_of_memory(size_t memory, double small_machine_percent, double percent) {
    size_t small_machine_share = (size_t)((double)memory * small_machine_percent / 100);
    if (small_machine_share < SMALL_HEAP) return MAX(small_machine_share, SMALLEST_DEFAULT_HEAP);
    return MAX((size_t)((double)memory * percent / 100), SMALL_HEAP);
}

// Sets the heap's four sizes: min, initial, soft max and max.
void sizing_choose_heap(GcOptions *options);

void sizing_check_generation_options(const GcOptions *options);

// Sets new_size and max_new_size, once the heap's sizes are chosen. It may lower an initial size that the user left
// open, and then returns the size that the old generation would have had; otherwise 0.
size_t sizing_choose_generations(GcOptions *options);

#define SIZING_FLAGS "MinHeapFreeRatio", "MaxHeapFreeRatio", "GCIdleDelay"

// ---- Growing ----

// Tracing costs as much as there is live data, and buys as much time as there is free memory. So a heap that is a fixed
// multiple of its live data spends a fixed share of the time on collecting, however large the program grows. Whoever
// applies these sizes cuts them off at -Xmx.
typedef struct {
    double live_factor;     // After a collection, the heap is at least this many times its live data.
    double pressure_factor; // When it proves too small before then, it grows by this factor,
    size_t least_step;      // or by this much if that is more.
} Growth;

// A full pause stops the program, so it should be rare. Concurrent cycles can afford a tighter heap.
#define GROWTH_STOP_THE_WORLD ((Growth){.live_factor = 3, .pressure_factor = 2})
#define GROWTH_CONCURRENT ((Growth){.live_factor = 1.5, .pressure_factor = 1.25})

// In the unit of `live`. -XX:MinHeapFreeRatio replaces the factor, and -XX:MaxHeapFreeRatio limits it.
size_t sizing_after_collection(Growth growth, size_t live);

// For a heap of `size` that must take `request` more.
static inline size_t sizing_under_pressure(Growth growth, size_t size, size_t request) {
    return MAX((size_t)((double)(size + request) * growth.pressure_factor), size + growth.least_step);
}

// The share of recent time that has gone into pauses. A larger young generation makes them rarer.
typedef struct {
    int64_t last_end;
    double share;
    unsigned misses_in_a_row;
} TimeShare;

// The times are those of gc/schedule/policy_clock.h.
void time_share_add_pause(TimeShare *time, int64_t start, int64_t end);

// -XX:GCTimeRatio=N asks that the program get N times as much time as the pauses. A brief pause takes many times as
// long if its thread loses the processor, so there one slow pause proves nothing.
bool time_share_misses_goal(const TimeShare *time, bool pauses_are_brief);

// A young pause that copies less than this is brief.
#define LITTLE_TO_COPY (2 * MB)

// ---- Shrinking ----

// A busy program needs the room that the heap has grown to, and would only make it grow again. So the heap shrinks
// after a collection of the whole heap that was not for lack of memory, or if the user has limited its free share.
bool sizing_may_shrink(GcCause cause);

// The largest size that -XX:MaxHeapFreeRatio allows for this much live data.
size_t sizing_largest_for(size_t live);

// The sizes to shrink to, in bytes. Pages are given back even within the capacity, so a heap whose initial size was
// left to the machine's memory does not hold that much for ever.
typedef struct {
    size_t capacity; // At least -Xms, given or not.
    size_t resident; // Free memory above this goes back to the system. At least -Xms if that was given.
} Shrinkage;

Shrinkage sizing_shrink(size_t live);
