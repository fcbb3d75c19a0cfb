#include "vm/threads/safepoint.h"

#include <inttypes.h>
#include <sched.h>

#include "support/cpu.h"
#include "support/log.h"

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Thread *threads;
    bool stopping; // A thread has stopped the world, or is stopping it.
    // Threads that a stop has held up. The next stop waits until they have gone on, so that one thread calling
    // System.gc() in a loop cannot starve the others.
    unsigned held;
} world = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

// The present or the latest stop, for the log. The times are of the process's uptime.
typedef struct {
    const char *reason;
    int64_t previous_end, requested, reached;
    unsigned thread_count, runnable_count;
} Stop;

static Stop stop;
static int64_t latest_end;

// Thread records are never freed, so the list may name one that has ended.
static struct {
    void (*task)(Thread *thread);
    VECTOR(Thread *) threads;
} deferred;

// ---- Deferred tasks. ----

void safepoint_defer(void (*task)(Thread *thread)) {
    deferred.task = task;
    deferred.threads.count = 0;
    for (Thread *thread = world.threads; thread; thread = thread->next) {
        thread->has_task = true;
        VECTOR_PUSH(&deferred.threads, thread);
    }
}

void safepoint_catch_up(Thread *target) {
    if (LIKELY(!LOAD_ACQUIRE(&target->has_task))) return;
    pthread_mutex_lock(&target->task_lock);
    if (target->has_task) deferred.task(target);
    STORE_RELEASE(&target->has_task, false);
    pthread_mutex_unlock(&target->task_lock);
}

void safepoint_catch_up_all(void) {
    for (size_t i = 0; i < deferred.threads.count; i++) safepoint_catch_up(deferred.threads.items[i]);
}

// ---- Being stopped. ----

// Takes the lock at a moment when the world is running. The caller is safe, or not in the list.
static void lock_running_world(void) {
    pthread_mutex_lock(&world.lock);
    if (!world.stopping) return;
    world.held++;
    while (world.stopping) pthread_cond_wait(&world.changed, &world.lock);
    if (--world.held == 0) pthread_cond_broadcast(&world.changed);
}

void safepoint_block(Thread *thread) {
    safepoint_enter(thread);
    lock_running_world();
    STORE_RELAXED(&thread->safe, false);
    thread_set_poll(thread, 0);
    pthread_mutex_unlock(&world.lock);
    safepoint_catch_up(thread);
}

void safepoint_lock(Thread *thread, pthread_mutex_t *lock) {
    if (pthread_mutex_trylock(lock) == 0) return;
    safepoint_enter(thread);
    pthread_mutex_lock(lock);
    safepoint_leave(thread);
}

void safepoint_wait(Thread *thread, pthread_cond_t *condition, pthread_mutex_t *lock) {
    safepoint_enter(thread);
    pthread_cond_wait(condition, lock);
    safepoint_leave(thread);
}

// ---- Stopping. ----

// A thread that has a processor arrives within microseconds. One that has none needs ours.
static void await_safe(const Thread *thread) {
    for (unsigned spins = 0; !__atomic_load_n(&thread->safe, __ATOMIC_SEQ_CST); spins++) {
        if (spins < 200)
            cpu_relax();
        else
            sched_yield();
    }
}

static void request_stop(const Thread *except, const char *reason) {
    stop = (Stop){reason, latest_end, .requested = log_uptime()};
    for (Thread *other = world.threads; other; other = other->next) {
        stop.thread_count++;
        if (other == except) continue;
        stop.runnable_count += !LOAD_RELAXED(&other->safe);
        thread_set_poll(other, SAFEPOINT_REQUESTED);
    }
}

void safepoint_stop_world(Thread *thread, const char *reason) {
    if (thread) safepoint_enter(thread);
    pthread_mutex_lock(&world.lock);
    while (world.stopping || world.held > 0) pthread_cond_wait(&world.changed, &world.lock);
    world.stopping = true;
    if (thread) STORE_RELAXED(&thread->safe, false);
    request_stop(thread, reason);
    pthread_mutex_unlock(&world.lock);

    cpu_full_fence();
    for (Thread *other = world.threads; other; other = other->next) {
        if (other != thread) await_safe(other);
        safepoint_catch_up(other);
    }
    stop.reached = log_uptime();
}

static void log_stop(const Stop *ended, int64_t leaving, int64_t end) {
    log_print(
        LOG_INFO, LOG_SAFEPOINT,
        "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: %" PRId64 " ns, At safepoint: %" PRId64
        " ns, Leaving safepoint: %" PRId64 " ns, Total: %" PRId64 " ns, Threads: %u runnable, %u total",
        ended->reason, ended->requested - ended->previous_end, ended->reached - ended->requested,
        leaving - ended->reached, end - leaving, end - ended->requested, ended->runnable_count, ended->thread_count);
}

void safepoint_resume_world(void) {
    Stop ended = stop;
    int64_t leaving = log_uptime();
    pthread_mutex_lock(&world.lock);
    for (Thread *other = world.threads; other; other = other->next)
        thread_set_poll(other, other->has_task ? SAFEPOINT_REQUESTED : 0);
    world.stopping = false;
    int64_t end = latest_end = log_uptime();
    pthread_mutex_unlock(&world.lock);
    pthread_cond_broadcast(&world.changed);
    log_stop(&ended, leaving, end);
}

// ---- The list. ----

Thread *safepoint_threads(void) { return world.threads; }

void safepoint_add_thread(Thread *thread) {
    assert(thread->safe);
    lock_running_world();
    thread->next = world.threads;
    world.threads = thread;
    pthread_mutex_unlock(&world.lock);
}

void safepoint_remove_thread(Thread *thread) {
    safepoint_enter(thread);
    lock_running_world();
    Thread **link = &world.threads;
    while (*link != thread) link = &(*link)->next;
    *link = thread->next;
    pthread_mutex_unlock(&world.lock);
    // Its roots no longer matter, and no other thread may look for them when the stacks are gone.
    pthread_mutex_lock(&thread->task_lock);
    STORE_RELEASE(&thread->has_task, false);
    pthread_mutex_unlock(&thread->task_lock);
}
