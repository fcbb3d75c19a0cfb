#include "gc/schedule/cycle.h"

#include "support/clock.h"

void cycle_sleep_until(Cycle *cycle, int64_t time) {
    if (cycle_is_aborted(cycle)) return;
    driver_stop_working(cycle->driver);
    struct timespec until = {time / NANOS_PER_SECOND, time % NANOS_PER_SECOND};
    if (time > clock_monotonic()) clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    driver_start_working(cycle->driver);
}

bool cycle_yield(Cycle *cycle) {
    assert(!cycle->pause);
    if (LOAD_RELAXED(&cycle->driver->suspended)) cycle_sleep_until(cycle, 0);
    return !cycle_is_aborted(cycle);
}

void cycle_phase(Cycle *cycle, const char *name, CycleStep *step) {
    if (cycle->pause) return step(cycle);
    if (!cycle_yield(cycle)) return;
    AUTO_FREE char *title = text_format("%s%s", cycle->prefix, name);
    Interval phase = interval_begin(EVENT_CONCURRENT_START, cycle->id, cycle->work, title, GC_CAUSE_NONE);
    step(cycle);
    interval_end(&phase);
}

// Another thread may hold the heap's lock and be waiting for a yield, and its pause may abort the cycle. So the driver
// yields before it takes the lock, and looks again once it has it. Without a name, the step makes its own pauses.
void cycle_pause(Cycle *cycle, Work work, const char *name, const char *operation, CycleStep *step) {
    if (cycle->pause) return step(cycle);
    AUTO_FREE char *title = name ? text_format("%s%s", cycle->prefix, name) : NULL;
    driver_stop_working(cycle->driver);
    pause_lock_heap(NULL);
    if (!cycle_is_aborted(cycle)) {
        pause_stop_world(NULL, operation);
        Pause pause = title ? pause_begin_in_cycle(cycle->id, cycle->work | work, title) : (Pause){0};
        cycle->pause = title ? &pause : NULL;
        step(cycle);
        cycle->pause = NULL;
        if (title) pause_end(&pause);
        pause_resume_world();
    }
    pause_unlock_heap();
    driver_start_working(cycle->driver);
}

void cycle_stop_world(Cycle *cycle, const char *operation, CycleStep *step) {
    cycle_pause(cycle, 0, NULL, operation, step);
}
