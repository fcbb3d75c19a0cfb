#include "gc/lxr/policy.h"

#include "gc/heap/field_log.h"
#include "gc/lxr/immix.h"
#include "support/clock.h"

// What one worker is to do in a pause.
#define FEWEST_SURVIVORS (128 * KB)
#define MOST_SURVIVORS (2 * MB)
enum { CHANGES_PER_WORKER = 64 * 1024 };

// Briefer pauses come more often, and promote more. A program can afford that while they take less than this share of
// its time, as with a server that waits for requests.
#define AFFORDABLE_SHARE 0.06

// What the program may allocate between two pauses.
#define SMALLEST_NURSERY (512 * KB)
#define FIRST_NURSERY (4 * MB)
#define LARGEST_NURSERY (32 * MB)

#define GROWTH ((Growth){.live_factor = 2, .pressure_factor = 1.25})

// Only a trace clears references and unloads classes. So one also runs after this many pauses, if it is cheap: if the
// time since the last is that many times as long as it took.
enum { PROACTIVE_RATIO = 32 };

static size_t nursery_size, allocated; // The second is since the last pause.
static double survival;
static size_t survivors_per_worker = MOST_SURVIVORS;
static size_t trace_threshold, promoted_since_compaction;
static unsigned pauses_since_trace;
static int64_t trace_start, trace_end, last_pause_end;

static size_t capacity(void) { return LOAD_RELAXED(&regions->capacity) * BLOCK_SIZE; }
static size_t room_within(size_t size) { return size - MIN(immix_used(), size); }
static size_t survivor_budget(void) { return survivors_per_worker * gc_options.parallel_gc_threads; }

void lxr_policy_initialize(const GcOptions *options) {
    nursery_size = FIRST_NURSERY;
    trace_threshold = options->initial_heap_size / 2;
    last_pause_end = clock_monotonic();
}

// The survivors will need room too. Without it they would stay where they are, one to a line.
bool lxr_policy_allows_allocation(void) {
    return allocated < nursery_size && (double)allocated * survival <= (double)room_within(capacity()) &&
           field_log_size() < CHANGES_PER_WORKER * gc_options.parallel_gc_threads;
}

void lxr_policy_count_allocation(size_t size) { allocated += size; }

// What counting cannot free piles up, until it has taken half of the room that the last trace left.
bool lxr_policy_wants_trace(void) {
    bool is_cheap = pauses_since_trace >= PROACTIVE_RATIO &&
                    clock_monotonic() - trace_end > PROACTIVE_RATIO * (trace_end - trace_start);
    return immix_used() > trace_threshold + allocated || is_cheap;
}

size_t lxr_policy_start_trace(void) {
    trace_start = clock_monotonic();
    return MIN(MAX(survivor_budget() / 2, immix_used() / 32), room_within(regions->max_count * BLOCK_SIZE) / 2);
}

static void adjust_survivor_budget(int64_t pause_start) {
    int64_t now = clock_monotonic();
    bool is_affordable = (double)(now - pause_start) < AFFORDABLE_SHARE * (double)(now - last_pause_end);
    size_t wanted = is_affordable ? survivors_per_worker * 4 / 5 : survivors_per_worker * 5 / 4;
    survivors_per_worker = MIN(MAX(wanted, FEWEST_SURVIVORS), MOST_SURVIVORS);
    last_pause_end = now;
}

// A guess that is too low makes a long pause, so the estimate rises at once and falls slowly.
void lxr_policy_record_pause(const CountingWork *work, int64_t start) {
    adjust_survivor_budget(start);
    size_t promoted = work->copied + work->kept_in_place;
    if (allocated >= SMALLEST_NURSERY / 4) {
        double sample = MIN((double)promoted / (double)allocated, 1);
        survival = MAX(sample, (survival + sample) / 2);
        double affordable = MIN((double)survivor_budget() / MAX(survival, 0.001), (double)(2 * nursery_size));
        nursery_size = MIN(MAX((size_t)affordable, SMALLEST_NURSERY), LARGEST_NURSERY);
    }
    allocated = 0;
    pauses_since_trace++;
    promoted_since_compaction += promoted;
    if (room_within(capacity()) < MIN(nursery_size, capacity() / 4))
        regions_grow(regions, sizing_under_pressure(GROWTH, regions->capacity, 1));
}

void lxr_policy_record_live(GcCause cause, bool was_compacted) {
    pthread_mutex_lock(&immix.lock);
    if (was_compacted) allocated = promoted_since_compaction = 0;
    size_t live = immix_used() - MIN(allocated, immix_used());
    regions_grow(regions, sizing_after_collection(GROWTH, regions_needed(regions, live)));
    pthread_mutex_unlock(&immix.lock);
    if (sizing_may_shrink(cause)) regions_shrink(regions, regions_shrinkage(regions), &immix.lock);
    trace_threshold = (live + capacity()) / 2;
    pauses_since_trace = 0;
    trace_end = clock_monotonic();
    if (was_compacted) trace_start = trace_end;
}

bool lxr_policy_wants_compaction(void) {
    size_t little = regions->max_count * BLOCK_SIZE / 32;
    return room_within(regions->max_count * BLOCK_SIZE) < little && promoted_since_compaction > little;
}
