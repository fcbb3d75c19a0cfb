#include "gc/schedule/timer.h"

#include <malloc.h>
#include <unistd.h>

#include "gc/schedule/slow_path.h"
#include "gc/schedule/workers.h"
#include "support/clock.h"

#define LONGEST_SLEEP (500 * NANOS_PER_MILLI)

// A process is idle while it uses less than this percentage of one processor.
enum { IDLE_PERCENT = 3 };

// A request may arrive in the middle of a collection for idleness. To keep that rare in a large heap, the process must
// have been idle for this many times as long as the last one took.
enum { IDLE_TIME_PER_COLLECTION_TIME = 50 };

static int64_t period, idle_delay;
static int64_t last_collection; // Its end. Any collecting thread writes these two.
static bool has_collected;      // Since the last collection for idleness.

// One cycle leaves garbage: the young objects that dead old ones refer to, and the blocks that it has found to be
// sparse. A busy program's next pauses free that. An idle one has none, so it gets a second cycle.
static void collect(GcCause cause) {
    if (gc_collector->shrinks_after_cycles) {
        slow_path_collect_concurrently(NULL, cause);
        if (cause == GC_CAUSE_IDLE) slow_path_collect_concurrently(NULL, cause);
    } else {
        gc_collector->collect(NULL, cause, COLLECT_FULL);
    }
    malloc_trim(0);
    STORE_RELAXED(&has_collected, false);
    STORE_RELAXED(&last_collection, clock_monotonic());
}

static bool has_memory_to_give_back(void) {
    size_t kept = gc_options.always_pre_touch ? gc_options.initial_heap_size : gc_options.min_heap_size;
    return LOAD_RELAXED(&has_collected) && gc_usage().committed > kept;
}

static void *keep_time(UNUSED void *argument) {
    workers_count_cpu_time();
    int64_t tick = MIN(MIN(period ? period : INT64_MAX, idle_delay ? idle_delay : INT64_MAX) / 4, LONGEST_SLEEP);
    for (int64_t idle_time = 0, delay = idle_delay;;) {
        int64_t cpu_before = clock_read(CLOCK_PROCESS_CPUTIME_ID);
        usleep((useconds_t)(tick / 1000));
        bool was_idle = (clock_read(CLOCK_PROCESS_CPUTIME_ID) - cpu_before) * 100 < tick * IDLE_PERCENT;
        idle_time = was_idle ? idle_time + tick : 0;
        int64_t now = clock_monotonic();
        if (gc_cycle_is_running()) continue;
        if (period && now - LOAD_RELAXED(&last_collection) >= period) {
            collect(gc_options.g1_periodic_interval_millis ? GC_CAUSE_G1_PERIODIC : GC_CAUSE_TIMER);
        } else if (idle_delay && idle_time >= delay && has_memory_to_give_back()) {
            collect(GC_CAUSE_IDLE);
            delay = MAX(idle_delay, IDLE_TIME_PER_COLLECTION_TIME * (clock_monotonic() - now));
        }
    }
    return NULL;
}

static void start(void) {
    static bool has_started;
    if (!LOAD_RELAXED(&has_started) && !__atomic_exchange_n(&has_started, true, __ATOMIC_RELAXED))
        workers_start_thread("GC Timer", keep_time, NULL);
}

static void note_collection(const Event *event) {
    if (event->kind != EVENT_PAUSE_END && event->kind != EVENT_COLLECTION_END) return;
    STORE_RELAXED(&last_collection, clock_monotonic());
    STORE_RELAXED(&has_collected, true);
    start();
}

void timer_initialize(void) {
    double seconds = strtod(gc_options.collection_interval, NULL);
    period = (int64_t)gc_options.g1_periodic_interval_millis * NANOS_PER_MILLI;
    if (seconds > 0) period = MAX((int64_t)(seconds * NANOS_PER_SECOND), NANOS_PER_MILLI);
    idle_delay = gc_options.min_heap_size < gc_options.max_heap_size
                     ? (int64_t)gc_options.idle_delay_millis * NANOS_PER_MILLI
                     : 0;
    last_collection = clock_monotonic();
    if (period || idle_delay) events_listen(note_collection);
}

void timer_start_if_periodic(void) {
    if (UNLIKELY(period)) start();
}
