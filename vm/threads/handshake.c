#include "vm/threads/handshake.h"

#include <unistd.h>

#include "support/clock.h"

// ---- Rounds. ----

static struct {
    HandshakeFunction *arrive, *answer;
    void *context;
    Threads threads; // Those that there were when it was posted.
    int64_t longest_answer;
} latest;

bool handshake_is_owed(const Thread *thread) { return LOAD_ACQUIRE(&thread->answered_round) < safepoint_round(); }

static void arrive(Thread *target, uint64_t number) {
    assert(lock_is_held(&target->handshake_lock));
    if (target->arrived_round >= number) return;
    if (latest.arrive) latest.arrive(target, latest.context);
    STORE_RELEASE(&target->arrived_round, number);
}

static void answer(Thread *target, uint64_t number) {
    if (target->answered_round >= number) return;
    arrive(target, number);
    latest.answer(target, latest.context);
    STORE_RELEASE(&target->answered_round, number);
}

// The time includes any wait for the collector, which may be answering on the thread's behalf.
void handshake_answer_round(Thread *thread) {
    uint64_t number = safepoint_round();
    if (LIKELY(LOAD_ACQUIRE(&thread->answered_round) >= number)) return;
    int64_t start = thread == current_thread ? clock_monotonic() : 0;
    pthread_mutex_lock(&thread->handshake_lock);
    answer(thread, number);
    pthread_mutex_unlock(&thread->handshake_lock);
    int64_t time = start ? clock_monotonic() - start : 0, longest = LOAD_RELAXED(&latest.longest_answer);
    while (time > longest && !COMPARE_AND_SWAP(&latest.longest_answer, &longest, time)) {
    }
}

void handshake_post_round(HandshakeFunction *on_arrival, HandshakeFunction *on_answer, void *context) {
    latest.arrive = on_arrival;
    latest.answer = on_answer;
    latest.context = context;
    safepoint_open_round(&latest.threads);
}

// A thread that is answering holds its lock, but has arrived. One that takes long to poll may take very long.
void handshake_await_arrivals(void) {
    enum { EAGER_TRIES = 1000, NAP_MICROS = 100 };
    uint64_t number = safepoint_round();
    for (size_t i = 0; i < latest.threads.count; i++) {
        Thread *target = latest.threads.items[i];
        for (unsigned tries = 0; LOAD_ACQUIRE(&target->arrived_round) < number; tries++) {
            if (thread_is_safe(target) && pthread_mutex_trylock(&target->handshake_lock) == 0) {
                arrive(target, number);
                pthread_mutex_unlock(&target->handshake_lock);
            } else {
                tries < EAGER_TRIES ? safepoint_spin(tries) : (void)usleep(NAP_MICROS);
            }
        }
    }
}

void handshake_finish_round(void) {
    handshake_await_arrivals();
    for (size_t i = 0; i < latest.threads.count; i++) handshake_answer_round(latest.threads.items[i]);
}

int64_t handshake_take_longest_answer(void) { return __atomic_exchange_n(&latest.longest_answer, 0, __ATOMIC_RELAXED); }

// The root is as far as its giver's are, so the target owes just what that one does.
void handshake_give_object(Thread *target, Object *object) {
    pthread_mutex_lock(&target->handshake_lock);
    target->object = target->current = object;
    STORE_RELEASE(&target->answered_round, current_thread->answered_round);
    pthread_mutex_unlock(&target->handshake_lock);
}

// ---- Serving one asker. ----

struct Handshake {
    HandshakeFunction *function;
    void *context;
    uint64_t round; // The latest that the asker has answered.
};

static bool is_waiting(const Handshake *handshake, const Thread *target) {
    return LOAD_ACQUIRE(&target->handshake) == handshake;
}

// The target and others may race to get here. One runs the function, and the rest wait at the lock until it is done.
static void run_once(const Handshake *handshake, Thread *target) {
    pthread_mutex_lock(&target->handshake_lock);
    if (is_waiting(handshake, target)) {
        answer(target, handshake->round);
        handshake->function(target, handshake->context);
        STORE_RELEASE(&target->handshake, NULL);
    }
    pthread_mutex_unlock(&target->handshake_lock);
}

void handshake_serve(Thread *thread) {
    assert(thread_is_running(thread));
    const Handshake *handshake = LOAD_ACQUIRE(&thread->handshake);
    if (handshake) run_once(handshake, thread);
}

void handshake_cancel(Thread *thread) {
    pthread_mutex_lock(&thread->handshake_lock);
    STORE_RELEASE(&thread->handshake, NULL);
    STORE_RELEASE(&thread->arrived_round, UINT64_MAX);
    STORE_RELEASE(&thread->answered_round, UINT64_MAX);
    pthread_mutex_unlock(&thread->handshake_lock);
}

// ---- Asking and waiting. ----

// Takes the handshake with one target as far as it can go without waiting. Returns whether it is over.
static bool advance(const Handshake *handshake, Thread *target, bool *is_posted) {
    if (!*is_posted && !(*is_posted = safepoint_post(target, handshake))) return false;
    if (thread_is_safe(target)) run_once(handshake, target);
    return !is_waiting(handshake, target);
}

// Two threads may ask about each other, or one about itself. So an asker serves its own handshakes while it waits. But
// it is at no safepoint and cannot answer a round, so another that has answered one must wait until it has finished.
static void serve_while_asking(Thread *thread) {
    pthread_mutex_lock(&thread->handshake_lock);
    const Handshake *handshake = LOAD_ACQUIRE(&thread->handshake);
    bool can_serve = handshake && handshake->round <= thread->answered_round;
    pthread_mutex_unlock(&thread->handshake_lock);
    if (can_serve) run_once(handshake, thread);
}

static void ask(Thread *thread, const Handshake *handshake, Thread **targets, size_t count) {
    assert(thread_is_running(thread));
    AUTO_FREE bool *is_posted = allocate_zeroed(count, sizeof(bool));
    for (size_t left = count, tries = 0; left > 0; safepoint_spin(tries++)) {
        for (size_t i = 0; i < count; i++) {
            if (!targets[i] || !advance(handshake, targets[i], &is_posted[i])) continue;
            targets[i] = NULL;
            left--;
        }
        if (LOAD_RELAXED(&thread->handshake)) serve_while_asking(thread);
    }
}

void handshake(Thread *thread, Thread *target, HandshakeFunction *function, void *context) {
    assert(target);
    ask(thread, &(Handshake){function, context, thread->answered_round}, &target, 1);
}

void handshake_all(Thread *thread, HandshakeFunction *function, void *context) {
    handshake_each(thread, safepoint_copy_threads(), function, context);
}

void handshake_each(Thread *thread, Threads targets, HandshakeFunction *function, void *context) {
    ask(thread, &(Handshake){function, context, thread->answered_round}, targets.items, targets.count);
    free(targets.items);
}
