#include "vm/threads/safepoint.h"

#include <sched.h>

#include "support/cpu.h"

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Thread *threads;
    bool stopping; // A thread has stopped the world, or is stopping it.
    // Threads that a stop has held up. The next stop waits until they have gone on, so that one thread calling
    // System.gc() in a loop cannot starve the others.
    unsigned held;
} world = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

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
    pthread_mutex_unlock(&world.lock);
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

// A thread that has a processor arrives within microseconds. One that has none needs ours.
static void await_safe(const Thread *thread) {
    for (unsigned spins = 0; !__atomic_load_n(&thread->safe, __ATOMIC_SEQ_CST); spins++) {
        if (spins < 200)
            cpu_relax();
        else
            sched_yield();
    }
}

static void set_poll_words(const Thread *except, uintptr_t value) {
    for (Thread *other = world.threads; other; other = other->next) {
        if (other != except) STORE_RELEASE(&other->poll, value);
    }
}

void safepoint_stop_world(Thread *thread) {
    if (thread) safepoint_enter(thread);
    pthread_mutex_lock(&world.lock);
    while (world.stopping || world.held > 0) pthread_cond_wait(&world.changed, &world.lock);
    world.stopping = true;
    if (thread) STORE_RELAXED(&thread->safe, false);
    set_poll_words(thread, SAFEPOINT_REQUESTED);
    pthread_mutex_unlock(&world.lock);

    cpu_full_fence();
    for (Thread *other = world.threads; other; other = other->next) {
        if (other != thread) await_safe(other);
    }
}

void safepoint_resume_world(Thread *thread) {
    pthread_mutex_lock(&world.lock);
    set_poll_words(thread, 0);
    world.stopping = false;
    pthread_cond_broadcast(&world.changed);
    pthread_mutex_unlock(&world.lock);
}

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
}
