#include "vm/threads/parker.h"

#include "support/clock.h"
#include "vm/threads/turns.h"

void parker_initialize(Parker *parker) {
    *parker = (Parker){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

bool parker_park(Parker *parker, int64_t deadline) {
    pthread_mutex_lock(&parker->lock);
    bool passes_turn = turns_are_on() && !parker->permit && deadline > 0 && turns_block(parker, &deadline);
    struct timespec until = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    while (!parker->permit && pthread_cond_clockwait(&parker->changed, &parker->lock, CLOCK_MONOTONIC, &until) == 0) {
    }
    bool permitted = parker->permit;
    parker->permit = false;
    pthread_mutex_unlock(&parker->lock);
    if (passes_turn) turns_await();
    return permitted;
}

void parker_unpark(Parker *parker) {
    pthread_mutex_lock(&parker->lock);
    parker->permit = true;
    if (turns_are_on()) turns_wake(parker);
    pthread_mutex_unlock(&parker->lock);
    pthread_cond_signal(&parker->changed);
}

int64_t deadline_after(int64_t nanos) {
    assert(nanos >= 0);
    int64_t now = clock_monotonic();
    return now + MIN(nanos, NO_DEADLINE - 1 - now);
}
