#include "vm/threads/turns.h"

#include <stdio.h>

#include "support/clock.h"
#include "vm/threads/safepoint.h"

// A finalizer may wait for the main thread in a way that the VM does not see, such as spinning.
enum { LONGEST_TURN_SECONDS = 10 };

// A cleaner wakes each minute, to find nothing to do. A helper's wait that is longer than this gets no time limit.
#define LONGEST_TIMED_WAIT (59 * NANOS_PER_SECOND)

typedef struct {
    Thread *thread;
    const void *awaited; // NULL if it is ready, or running.
} Taker;

bool turns_are_taken;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t passed;
    VECTOR(Taker) takers;  // The main thread is the first.
    Thread *main, *holder; // The second is NULL while all are blocked.
} turns = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, {0}, NULL, NULL};

// ---- With the lock. ----

static Taker *taker_of(const Thread *thread) {
    for (size_t i = 0; turns_are_taken && i < turns.takers.count; i++)
        if (turns.takers.items[i].thread == thread) return &turns.takers.items[i];
    return NULL;
}

static void pass_turn(void) {
    turns.holder = NULL;
    for (size_t i = 1; i <= turns.takers.count && !turns.holder; i++) {
        const Taker *taker = &turns.takers.items[i % turns.takers.count];
        if (!taker->awaited) turns.holder = taker->thread;
    }
    pthread_cond_broadcast(&turns.passed);
}

// This may be in a pause, where safepoint_summon would wait for the world's lock.
static void make_ready(Taker *taker) {
    taker->awaited = NULL;
    if (!turns.holder) return pass_turn();
    if (turns.holder != turns.main) return;
    STORE_RELAXED(&turns.main->is_summoned, true);
    thread_set_poll(turns.main, SAFEPOINT_REQUESTED);
}

static void end(const char *obstacle) {
    if (turns_are_taken && obstacle)
        fprintf(stderr, "Warning: -XX:+Repeatable cannot hold from here on: %s\n", obstacle);
    STORE_RELAXED(&turns_are_taken, false);
    pthread_cond_broadcast(&turns.passed);
}

static void await_turn(const Thread *thread) {
    struct timespec limit = {.tv_sec = clock_monotonic() / NANOS_PER_SECOND + LONGEST_TURN_SECONDS};
    while (turns_are_taken && turns.holder != thread) {
        if (thread != turns.main)
            pthread_cond_wait(&turns.passed, &turns.lock);
        else if (pthread_cond_clockwait(&turns.passed, &turns.lock, CLOCK_MONOTONIC, &limit) != 0 &&
                 turns.holder != thread)
            end("a finalizer or a cleaner runs for so long that the program must go on beside it");
    }
}

// ---- Without it. ----

static void give_way(const VmEvent *event) {
    if (event->thread != LOAD_RELAXED(&turns.main)) return;
    safepoint_summon(event->thread, false);
    safepoint_enter(event->thread);
    pthread_mutex_lock(&turns.lock);
    if (turns_are_taken) pass_turn();
    await_turn(event->thread);
    pthread_mutex_unlock(&turns.lock);
    safepoint_leave(event->thread);
}

void turns_begin(Thread *main) {
    VECTOR_PUSH(&turns.takers, (Taker){main, NULL});
    turns.main = turns.holder = main;
    vm_listen(VM_THREAD_SUMMONED, give_way);
    STORE_RELAXED(&turns_are_taken, true);
}

void turns_end(const char *obstacle) {
    pthread_mutex_lock(&turns.lock);
    end(obstacle);
    pthread_mutex_unlock(&turns.lock);
}

void turns_add_helper(Thread *helper) {
    pthread_mutex_lock(&turns.lock);
    VECTOR_PUSH(&turns.takers, (Taker){helper, NULL});
    if (turns_are_taken) make_ready(&turns.takers.items[turns.takers.count - 1]);
    pthread_mutex_unlock(&turns.lock);
}

void turns_remove(Thread *thread) {
    pthread_mutex_lock(&turns.lock);
    Taker *taker = taker_of(thread);
    if (thread == turns.main) {
        end(NULL);
    } else if (taker) {
        memmove(taker, taker + 1, (size_t)(turns.takers.items + --turns.takers.count - taker) * sizeof *taker);
        if (turns.holder == thread) pass_turn();
    }
    pthread_mutex_unlock(&turns.lock);
}

bool turns_block(const void *awaited, int64_t *deadline) {
    pthread_mutex_lock(&turns.lock);
    Taker *self = taker_of(current_thread);
    if (self) {
        assert(turns.holder == current_thread);
        if (deadline && current_thread != turns.main && *deadline - clock_monotonic() > LONGEST_TIMED_WAIT)
            *deadline = NO_DEADLINE;
        self->awaited = awaited;
        pass_turn();
    }
    pthread_mutex_unlock(&turns.lock);
    return self != NULL;
}

void turns_wake(const void *awaited) {
    pthread_mutex_lock(&turns.lock);
    for (size_t i = 0; turns_are_taken && i < turns.takers.count; i++)
        if (turns.takers.items[i].awaited == awaited) make_ready(&turns.takers.items[i]);
    pthread_mutex_unlock(&turns.lock);
}

// If nobody has woken the thread, its time has run out. For the main thread that changes no order.
void turns_await(void) {
    pthread_mutex_lock(&turns.lock);
    Taker *self = taker_of(current_thread);
    if (self && self->awaited && current_thread != turns.main) end("a finalizer or a cleaner has waited for the clock");
    if (self && self->awaited && current_thread == turns.main) make_ready(self);
    if (self) await_turn(current_thread);
    pthread_mutex_unlock(&turns.lock);
}
