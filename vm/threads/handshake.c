#include "vm/threads/handshake.h"

struct Handshake {
    HandshakeFunction *function;
    void *context;
};

// The one that the latest stop has posted, and the threads that it found.
static Handshake posted;
static Threads posted_to;

static bool is_waiting(const Handshake *handshake, const Thread *target) {
    return LOAD_ACQUIRE(&target->handshake) == handshake;
}

// The target and others may race to get here. One runs the function, and the rest wait at the lock until it is done.
static void run_once(const Handshake *handshake, Thread *target) {
    pthread_mutex_lock(&target->handshake_lock);
    if (is_waiting(handshake, target)) {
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
    pthread_mutex_unlock(&thread->handshake_lock);
}

// ---- Asking and waiting. ----

// Takes the handshake with one target as far as it can go without waiting. Returns whether it is over.
static bool advance(const Handshake *handshake, Thread *target, bool *is_posted) {
    if (!*is_posted) {
        handshake_catch_up(target);
        if (!(*is_posted = safepoint_post(target, handshake))) return false;
    }
    if (thread_is_safe(target)) run_once(handshake, target);
    return !is_waiting(handshake, target);
}

// Two threads may ask about each other, or one about itself. So an asker serves its own handshakes while it waits.
static void ask(Thread *thread, const Handshake *handshake, Thread **targets, size_t count) {
    assert(thread_is_running(thread));
    AUTO_FREE bool *is_posted = allocate_zeroed(count, sizeof(bool));
    for (size_t left = count, round = 0; left > 0; safepoint_spin(round++)) {
        for (size_t i = 0; i < count; i++) {
            if (!targets[i] || !advance(handshake, targets[i], &is_posted[i])) continue;
            targets[i] = NULL;
            left--;
        }
        handshake_serve(thread);
    }
}

void handshake(Thread *thread, Thread *target, HandshakeFunction *function, void *context) {
    assert(target);
    ask(thread, &(Handshake){function, context}, &target, 1);
}

void handshake_all(Thread *thread, HandshakeFunction *function, void *context) {
    Threads targets = safepoint_copy_threads();
    ask(thread, &(Handshake){function, context}, targets.items, targets.count);
    free(targets.items);
}

// ---- Posted by a stop. ----

// Resuming the world leaves the poll words of these threads set.
void handshake_post_all(HandshakeFunction *function, void *context) {
    posted = (Handshake){function, context};
    posted_to.count = 0;
    for (Thread *thread = safepoint_threads(); thread; thread = thread->next) {
        assert(!thread->handshake || thread->handshake == &posted);
        STORE_RELEASE(&thread->handshake, &posted);
        VECTOR_PUSH(&posted_to, thread);
    }
}

// The target need not be safe: it has not run since the stop, and cannot before this is done.
void handshake_catch_up(Thread *target) {
    if (UNLIKELY(is_waiting(&posted, target))) run_once(&posted, target);
}

void handshake_catch_up_all(void) {
    for (size_t i = 0; i < posted_to.count; i++) handshake_catch_up(posted_to.items[i]);
}
