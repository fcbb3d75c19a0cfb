#include "vm/threads/safepoint.h"

#include <inttypes.h>
#include <sched.h>

#include "support/cpu.h"
#include "support/log.h"
#include "vm/threads/handshake.h"
#include "vm/threads/turns.h"

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Thread *threads;
    unsigned count;
    Threads awake;
    uint64_t round;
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

static __thread bool is_stopper;
static bool is_stopped; // All threads have arrived.
static Stop stop;
static int64_t latest_end;

// Those that the stopper waits for. It cannot go through `world.awake`, to which a thread that still runs may add.
static Threads awaited;

static void wake(Thread *thread) {
    assert(lock_is_held(&world.lock));
    if (thread->is_dormant) VECTOR_PUSH(&world.awake, thread);
    thread->is_dormant = false;
}

#define FOR_EACH_AWAKE(thread) \
    for (Thread **at = world.awake.items, *thread; at != world.awake.items + world.awake.count && (thread = *at); at++)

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
    wake(thread);
    thread_set_poll(thread, thread->is_summoned ? SAFEPOINT_REQUESTED : 0);
    pthread_mutex_unlock(&world.lock);
    handshake_answer_round(thread);
    handshake_serve(thread);
}

void safepoint_summon(Thread *target, bool is_summoned) {
    pthread_mutex_lock(&world.lock);
    STORE_RELAXED(&target->is_summoned, is_summoned);
    if (is_summoned) thread_set_poll(target, SAFEPOINT_REQUESTED);
    pthread_mutex_unlock(&world.lock);
}

void safepoint_lock(Thread *thread, pthread_mutex_t *lock) {
    assert(thread_is_running(thread));
    if (pthread_mutex_trylock(lock) == 0) return;
    safepoint_enter(thread);
    pthread_mutex_lock(lock);
    safepoint_leave(thread);
}

void safepoint_wait(Thread *thread, pthread_cond_t *condition, pthread_mutex_t *lock) {
    assert(lock_is_held(lock));
    safepoint_enter(thread);
    bool passes_turn = turns_are_on() && turns_block(condition, NULL);
    pthread_cond_wait(condition, lock);
    if (passes_turn) {
        pthread_mutex_unlock(lock);
        turns_await();
        pthread_mutex_lock(lock);
    }
    safepoint_leave(thread);
}

void safepoint_wake_all(pthread_cond_t *condition) {
    if (turns_are_on()) turns_wake(condition);
    pthread_cond_broadcast(condition);
}

// ---- Stopping. ----

void safepoint_spin(unsigned round) {
    if (round < 200)
        cpu_relax();
    else
        sched_yield();
}

static void request_stop(const Thread *except, const char *reason) {
    assert(lock_is_held(&world.lock) && !world_is_stopped());
    stop = (Stop){reason, latest_end, .requested = log_uptime(), .thread_count = world.count};
    awaited.count = 0;
    FOR_EACH_AWAKE(other) {
        if (other == except) continue;
        VECTOR_PUSH(&awaited, other);
        stop.runnable_count += !LOAD_RELAXED(&other->safe);
        thread_set_poll(other, SAFEPOINT_REQUESTED);
    }
}

// The stopper is safe until all the others are, since one of them may be waiting for a handshake with it.
static void stop_world(Thread *thread, const char *reason, bool wakes_all) {
    assert(!thread || thread == current_thread);
    if (thread) safepoint_enter(thread);
    pthread_mutex_lock(&world.lock);
    while (world.stopping || world.held > 0) pthread_cond_wait(&world.changed, &world.lock);
    world.stopping = true;
    if (thread) wake(thread);
    for (Thread *other = world.threads; wakes_all && other; other = other->next) wake(other);
    request_stop(thread, reason);
    pthread_mutex_unlock(&world.lock);

    cpu_full_fence();
    for (size_t i = 0; i < awaited.count; i++)
        for (unsigned round = 0; !thread_is_safe(awaited.items[i]); round++) safepoint_spin(round);
    if (thread) STORE_RELAXED(&thread->safe, false);
    is_stopper = true;
    STORE_RELAXED(&is_stopped, true);
    FOR_EACH_AWAKE(other) handshake_answer_round(other);
    stop.reached = log_uptime();
}

void safepoint_stop_world(Thread *thread, const char *reason) { stop_world(thread, reason, true); }
void safepoint_stop_awake(Thread *thread, const char *reason) { stop_world(thread, reason, false); }

bool world_is_stopped(void) { return LOAD_RELAXED(&is_stopped); }

static void log_stop(const Stop *ended, int64_t leaving, int64_t end) {
    log_print(
        LOG_INFO, LOG_SAFEPOINT,
        "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: %" PRId64 " ns, At safepoint: %" PRId64
        " ns, Leaving safepoint: %" PRId64 " ns, Total: %" PRId64 " ns, Threads: %u runnable, %u total",
        ended->reason, ended->requested - ended->previous_end, ended->reached - ended->requested,
        leaving - ended->reached, end - leaving, end - ended->requested, ended->runnable_count, ended->thread_count);
}

void safepoint_resume_world(void) {
    assert(world_is_stopped());
    is_stopper = false;
    STORE_RELAXED(&is_stopped, false);
    Stop ended = stop;
    int64_t leaving = log_uptime();
    pthread_mutex_lock(&world.lock);
    size_t still_awake = 0;
    FOR_EACH_AWAKE(other) {
        if (other->is_dormant) continue;
        bool must_poll = LOAD_RELAXED(&other->handshake) || handshake_is_owed(other) || other->is_summoned;
        thread_set_poll(other, must_poll ? SAFEPOINT_REQUESTED : 0);
        world.awake.items[still_awake++] = other;
    }
    world.awake.count = still_awake;
    world.stopping = false;
    int64_t end = latest_end = log_uptime();
    pthread_mutex_unlock(&world.lock);
    pthread_cond_broadcast(&world.changed);
    log_stop(&ended, leaving, end);
}

// ---- The list. ----

Thread *safepoint_threads(void) {
    assert(world_is_stopped());
    return world.threads;
}

size_t safepoint_awake_threads(Thread *const **threads) {
    assert(world_is_stopped());
    *threads = world.awake.items;
    return world.awake.count;
}

Threads safepoint_copy_threads(void) {
    Threads threads = {0};
    pthread_mutex_lock(&world.lock);
    for (Thread *thread = world.threads; thread; thread = thread->next) VECTOR_PUSH(&threads, thread);
    pthread_mutex_unlock(&world.lock);
    return threads;
}

void safepoint_add_thread(Thread *thread) {
    assert(thread->safe);
    lock_running_world();
    assert(!thread->is_listed && !LOAD_RELAXED(&thread->handshake));
    thread->next = world.threads;
    world.threads = thread;
    STORE_RELEASE(&thread->arrived_round, world.round);
    STORE_RELEASE(&thread->answered_round, world.round);
    world.count++;
    VECTOR_PUSH(&world.awake, thread);
    thread->is_listed = true;
    pthread_mutex_unlock(&world.lock);
}

void safepoint_remove_thread(Thread *thread) {
    assert(thread->safe);
    lock_running_world();
    assert(thread->is_listed);
    Thread **link = &world.threads;
    while (*link != thread) link = &(*link)->next;
    *link = thread->next;
    world.count--;
    wake(thread);
    size_t place = world.awake.count - 1;
    while (world.awake.items[place] != thread) place--;
    world.awake.items[place] = world.awake.items[--world.awake.count];
    thread->is_listed = false;
    pthread_mutex_unlock(&world.lock);
    handshake_cancel(thread);
}

// The lock keeps the thread from clearing its poll word between the two steps.
bool safepoint_post(Thread *target, const Handshake *handshake) {
    pthread_mutex_lock(&world.lock);
    bool is_busy = target->is_listed && LOAD_ACQUIRE(&target->handshake);
    if (target->is_listed && !is_busy) {
        wake(target);
        STORE_RELEASE(&target->handshake, handshake);
        thread_set_poll(target, SAFEPOINT_REQUESTED);
    }
    pthread_mutex_unlock(&world.lock);
    cpu_full_fence();
    return !is_busy;
}

void safepoint_open_round(Threads *threads) {
    is_stopper ? (void)pthread_mutex_lock(&world.lock) : lock_running_world();
    STORE_RELEASE(&world.round, world.round + 1);
    threads->count = 0;
    for (Thread *thread = world.threads; thread; thread = thread->next) {
        wake(thread);
        thread_set_poll(thread, SAFEPOINT_REQUESTED);
        VECTOR_PUSH(threads, thread);
    }
    pthread_mutex_unlock(&world.lock);
    cpu_full_fence();
}

uint64_t safepoint_round(void) { return LOAD_ACQUIRE(&world.round); }
