// Turns the user's options into the sizes of the heap and of its generations, by HotSpot's rules.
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
