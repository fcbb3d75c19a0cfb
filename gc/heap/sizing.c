// A size that is impossible ends the process. One that only conflicts with another gives way, with a warning.
#include "gc/heap/sizing.h"

#include <inttypes.h>

#include "gc/heap/ages.h"
#include "gc/heap/memory.h"
#include "gc/heap/space.h"
#include "support/log.h"

#define MODEST_INITIAL_HEAP (128 * MB)     // The default on a machine with 8 GB.
#define SMALLEST_YOUNG (3 * SPACE_GRANULE) // Eden and two survivor spaces.

// A collector may reserve several times its heap, and the rest of the process needs addresses too.
enum { ADDRESSES_PER_HEAP_BYTE = 8 };

static bool initial_heap_is_default;

static void check_heap_size(const char *option, size_t size, size_t smallest) {
    if (size != 0 && (size < smallest || size > HEAP_LARGEST))
        fail("Too %s heap: %s is %zu bytes, and must be from %zum to %zug", size < smallest ? "small a" : "large a",
             option, size, smallest / MB, HEAP_LARGEST / GB);
}

// A default gives way to the user's choice for the other ratio.
static void choose_free_ratios(GcOptions *options) {
    uint64_t *min = &options->min_heap_free_ratio, *max = &options->max_heap_free_ratio;
    if (!gc_flag_was_given(options, "MinHeapFreeRatio")) *min = MIN(*min, *max);
    if (!gc_flag_was_given(options, "MaxHeapFreeRatio")) *max = MAX(*min, *max);
    if (*min > *max)
        fail("-XX:MinHeapFreeRatio is %" PRIu64 ", and must be from 0 to MaxHeapFreeRatio, %" PRIu64, *min, *max);
}

void sizing_choose_heap(GcOptions *options) {
    size_t initial = options->initial_heap_size, max = options->max_heap_size;
    check_heap_size("-Xmx", max, HEAP_SMALLEST_MAX);
    check_heap_size("-Xms", initial, HEAP_SMALLEST_INITIAL);
    if (max && initial > max)
        fail("The initial heap is larger than the maximum heap: -Xms is %zuk, and must be from %zuk to -Xmx, %zuk",
             initial / KB, HEAP_SMALLEST_INITIAL / KB, max / KB);

    size_t memory = memory_physical();
    if (!max) {
        max = sizing_share_of_memory(memory, DEFAULT_MIN_RAM_PERCENTAGE, DEFAULT_MAX_RAM_PERCENTAGE);
        max = MAX(MIN(max, memory_addressable() / ADDRESSES_PER_HEAP_BYTE), SMALLEST_DEFAULT_HEAP);
        if (options->use_compressed_oops) max = MIN(max, NARROW_HEAP_END - 2 * GB);
        max = MAX(max, initial);
    }
    initial_heap_is_default = !initial;
    if (!initial) {
        size_t around_young = MIN(options->new_size, max) + SMALLEST_DEFAULT_HEAP;
        initial = MIN(MAX(memory / 64, around_young), max);
    }
    options->initial_heap_size = align_up(initial, CPU_HUGE_PAGE_SIZE);
    options->max_heap_size = align_up(max, CPU_HUGE_PAGE_SIZE);
    options->min_heap_size = initial_heap_is_default ? MIN(SMALLEST_DEFAULT_HEAP, initial) : options->initial_heap_size;
    if (options->soft_max_heap_size > options->max_heap_size)
        fail("-XX:SoftMaxHeapSize is %zuk, and must be from 0 to -Xmx, %zuk", options->soft_max_heap_size / KB,
             options->max_heap_size / KB);
    if (!options->soft_max_heap_size) options->soft_max_heap_size = options->max_heap_size;
    choose_free_ratios(options);
}

// The young generation needs its three spaces, and must leave room for an old one.
static size_t fit_young(size_t size, size_t heap) {
    return MIN(MAX(align_down(size, SPACE_GRANULE), SMALLEST_YOUNG), heap - SPACE_GRANULE);
}

static size_t fit_young_option(const char *option, size_t size, const char *heap_name, size_t heap) {
    size_t fitted = fit_young(size, heap);
    if (size >= heap)
        log_print(LOG_WARNING, LOG_GC | LOG_ERGO,
                  "%s (%zuk) leaves no old generation in the %s heap (%zuk). Using %zuk.", option, size / KB, heap_name,
                  heap / KB, fitted / KB);
    else if (size < SMALLEST_YOUNG)
        log_print(LOG_WARNING, LOG_GC | LOG_ERGO, "%s (%zuk) is too small for eden and two survivors. Using %zuk.",
                  option, size / KB, fitted / KB);
    return fitted;
}

static void check_range(const char *option, uint64_t value, uint64_t low, uint64_t high) {
    if (value < low || value > high)
        fail("-XX:%s is %" PRIu64 ", and must be from %" PRIu64 " to %" PRIu64, option, value, low, high);
}

void sizing_check_generation_options(const GcOptions *options) {
    check_range("NewRatio", options->new_ratio, 1, INT32_MAX);
    check_range("SurvivorRatio", options->survivor_ratio, 1, INT32_MAX);
    check_range("MaxTenuringThreshold", options->max_tenuring_threshold, 0, AGE_COUNT);
}

// A program touches all of eden, however little it keeps. So unless the user has chosen a size, the heap starts small.
static size_t start_modestly(GcOptions *options) {
    size_t usual = options->initial_heap_size;
    if (!initial_heap_is_default || options->new_size || usual <= MODEST_INITIAL_HEAP) return 0;
    options->initial_heap_size = MODEST_INITIAL_HEAP;
    return usual - usual / (options->new_ratio + 1);
}

size_t sizing_choose_generations(GcOptions *options) {
    sizing_check_generation_options(options);
    size_t usual_old_size = start_modestly(options);

    size_t initial_heap = options->initial_heap_size, max_heap = options->max_heap_size;
    size_t initial = options->new_size ? fit_young_option("NewSize", options->new_size, "initial", initial_heap)
                                       : fit_young(initial_heap / (options->new_ratio + 1), initial_heap);
    size_t max = options->max_new_size ? fit_young_option("MaxNewSize", options->max_new_size, "maximum", max_heap)
                                       : fit_young(max_heap / (options->new_ratio + 1), max_heap);
    if (initial > max && options->new_size) {
        if (options->max_new_size)
            log_print(LOG_WARNING, LOG_GC | LOG_ERGO, "MaxNewSize (%zuk) is below NewSize. Using %zuk.", max / KB,
                      initial / KB);
        max = initial;
    }
    // The old generation cannot start above its own maximum, so the young one makes up the initial heap.
    size_t max_old = max_heap - max;
    if (initial_heap - initial > max_old) initial = initial_heap - max_old;
    options->new_size = MIN(initial, max);
    options->max_new_size = max;
    return usual_old_size;
}

// ---- While the program runs ----

// The size of a heap of which this percentage is free.
static size_t size_with_free(size_t live, uint64_t percent) {
    return percent >= 100 ? HEAP_LARGEST : live * 100 / (100 - percent);
}

size_t sizing_after_collection(Growth growth, size_t live) {
    size_t least = size_with_free(live, gc_options.min_heap_free_ratio);
    if (gc_flag_was_given(&gc_options, "MinHeapFreeRatio")) return least;
    size_t usual = (size_t)((double)live * growth.live_factor);
    if (!gc_flag_was_given(&gc_options, "MaxHeapFreeRatio")) return usual;
    return MIN(usual, sizing_largest_for(live));
}

static bool misses_goal(double share) { return share * (double)(1 + gc_options.gc_time_ratio) > 1; }

void time_share_add_pause(TimeShare *time, int64_t start, int64_t end) {
    double share = time->last_end ? (double)(end - start) / (double)MAX(end - time->last_end, 1) : 0;
    time->share += 0.4 * (share - time->share);
    time->misses_in_a_row = misses_goal(share) ? time->misses_in_a_row + 1 : 0;
    time->last_end = end;
}

bool time_share_misses_goal(const TimeShare *time, bool pauses_are_brief) {
    enum { PERSISTENT = 4 };
    return pauses_are_brief ? time->misses_in_a_row >= PERSISTENT : misses_goal(time->share);
}

bool sizing_may_shrink(GcCause cause) {
    return cause == GC_CAUSE_SYSTEM_GC || cause == GC_CAUSE_IDLE || cause == GC_CAUSE_TIMER ||
           cause == GC_CAUSE_G1_PERIODIC || gc_flag_was_given(&gc_options, "MaxHeapFreeRatio");
}

size_t sizing_largest_for(size_t live) { return size_with_free(live, gc_options.max_heap_free_ratio); }

Shrinkage sizing_shrink(size_t live) {
    size_t size = sizing_largest_for(live);
    size_t capacity = MAX(size, gc_options.initial_heap_size);
    size_t resident = gc_flag_was_given(&gc_options, "MaxHeapFreeRatio") ? size : live;
    return (Shrinkage){capacity, gc_options.always_pre_touch ? capacity : MAX(resident, gc_options.min_heap_size)};
}
