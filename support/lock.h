// For asserting that the caller holds a lock.
#pragma once

#include <pthread.h>
#include <stdbool.h>

// A plain mutex does not tell its owner, so this only says that some thread holds it. A caller that has forgotten the
// lock is still caught, the first time that no other thread has it.
static inline bool lock_is_held(pthread_mutex_t *lock) {
    return pthread_mutex_trylock(lock) != 0 || pthread_mutex_unlock(lock) != 0;
}
