#include "gc/schedule/concurrent.h"

#include <pthread.h>

#include "gc/collector.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/workers.h"
#include "support/clock.h"

// Under stress the program gets this long between a cycle and the next pause.
#define STRESS_GAP NANOS_PER_MILLI

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*cycle)(unsigned id);
    unsigned id;
    bool started, running, aborted;
    bool working;   // The thread is in a step.
    bool suspended; // A pause wants it to stay out of one.
} state = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

void concurrent_initialize(void (*cycle)(unsigned id)) { state.cycle = cycle; }

static void set_flag(bool *flag, bool value) {
    pthread_mutex_lock(&state.lock);
    STORE_RELAXED(flag, value);
    pthread_mutex_unlock(&state.lock);
    pthread_cond_broadcast(&state.changed);
}

// Waits until no pause is under way. Returns false if one has aborted the cycle.
static bool start_working(void) {
    pthread_mutex_lock(&state.lock);
    while (state.suspended) pthread_cond_wait(&state.changed, &state.lock);
    state.working = true;
    pthread_mutex_unlock(&state.lock);
    return !state.aborted;
}

static void stop_working(void) { set_flag(&state.working, false); }

static bool yield(void) {
    if (!LOAD_RELAXED(&state.suspended)) return !state.aborted;
    stop_working();
    return start_working();
}

void concurrent_suspend(void) {
    pthread_mutex_lock(&state.lock);
    STORE_RELAXED(&state.suspended, true);
    while (state.working) pthread_cond_wait(&state.changed, &state.lock);
    pthread_mutex_unlock(&state.lock);
}

void concurrent_resume(void) { set_flag(&state.suspended, false); }

static void await_running(bool running) {
    pthread_mutex_lock(&state.lock);
    while (state.running != running) pthread_cond_wait(&state.changed, &state.lock);
    pthread_mutex_unlock(&state.lock);
}

static void *run_cycles(UNUSED void *argument) {
    for (;;) {
        await_running(true);
        start_working();
        state.cycle(state.id);
        set_flag(&state.running, false);
        stop_working();
    }
    return NULL;
}

void concurrent_start(unsigned id) {
    if (!state.started) workers_start_thread("GC Concurrent", run_cycles, NULL);
    state.started = true;
    state.id = id;
    state.aborted = false;
    set_flag(&state.running, true);
}

bool concurrent_is_running(void) { return LOAD_RELAXED(&state.running); }

bool concurrent_abort(void) {
    bool was_live = state.running && !state.aborted;
    state.aborted = true;
    return was_live;
}

bool concurrent_phase(EventKind start, const char *name, bool (*step)(void)) {
    if (!yield()) return false;
    int64_t start_time = clock_monotonic();
    events_emit(&(Event){.kind = start, .id = state.id, .name = name});
    while (yield() && step()) {
    }
    events_emit(&(Event){.kind = start + 1, .id = state.id, .name = name, .duration = clock_monotonic() - start_time});
    return !state.aborted;
}

static void sleep_until(int64_t time) {
    struct timespec until = {time / NANOS_PER_SECOND, time % NANOS_PER_SECOND};
    if (time > clock_monotonic()) clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

bool concurrent_pause(int64_t time, void (*pause)(unsigned id)) {
    stop_working();
    sleep_until(time);
    pause_lock_heap(NULL);
    if (!state.aborted) {
        pause_stop_world(NULL, "ConcurrentCyclePause");
        pause(state.id);
        pause_resume_world();
    }
    pause_unlock_heap();
    return start_working();
}

static void *ask_for_cycles(UNUSED void *argument) {
    for (;;) {
        await_running(false);
        sleep_until(clock_monotonic() + STRESS_GAP);
        gc_collector->collect(NULL, GC_CAUSE_STRESS, COLLECT_CONCURRENT);
    }
    return NULL;
}

void concurrent_start_stress(void) {
    static bool started;
    if (state.cycle && !LOAD_RELAXED(&started) && !__atomic_exchange_n(&started, true, __ATOMIC_RELAXED))
        workers_start_thread("GC Stress", ask_for_cycles, NULL);
}
