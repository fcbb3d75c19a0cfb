// Stopping the world. A thread is either running, when it may hold raw pointers to objects, or safe, when all its
// references are where the collector finds them. The world is stopped when all threads but one are safe.
//
// A running thread looks at its poll word on every call and every backward branch. A safe thread looks at it before it
// runs again. The stopper sets the word and then reads `safe`; the thread clears `safe` and then reads the word. With a
// fence between on both sides, at least one of them sees the other.
//
// A stop may leave a task behind for each thread, so that no pause has to walk the stacks. The thread's poll word then
// stays set, and it does its task before it runs again, unless another thread has done it meanwhile.
#pragma once

#include "vm/threads/thread.h"

// So large that adding it to a frame's size overflows any stack: one comparison in a call tests for both.
#define SAFEPOINT_REQUESTED ((uintptr_t)1 << 48)

// Waits until the world runs again.
void safepoint_block(Thread *thread);

// Brackets native code and anything that blocks.
static inline void safepoint_enter(Thread *thread) {
    assert(!thread->safe);
    STORE_RELEASE(&thread->safe, true);
}

static inline void safepoint_leave(Thread *thread) {
    assert(thread->safe);
    __atomic_store_n(&thread->safe, false, __ATOMIC_SEQ_CST);
    if (UNLIKELY(__atomic_load_n(&thread->poll, __ATOMIC_SEQ_CST))) safepoint_block(thread);
}

static inline void safepoint_poll(Thread *thread) {
    if (UNLIKELY(LOAD_RELAXED(&thread->poll))) safepoint_block(thread);
}

// Takes a lock whose holder may reach a safepoint. A lock that is never held across one needs no such care.
void safepoint_lock(Thread *thread, pthread_mutex_t *lock);

// pthread_cond_wait as a safepoint, for a lock that all take with safepoint_lock.
void safepoint_wait(Thread *thread, pthread_cond_t *condition, pthread_mutex_t *lock);

// In between, the caller may read every thread and must not allocate in the heap. `thread` is NULL for a caller that
// is no Java thread. `reason` names the stop in the log, and must last until it ends.
void safepoint_stop_world(Thread *thread, const char *reason);
void safepoint_resume_world(void);

// In a stopped world: gives every thread a task, to be done after the stop. The next stop finds them all done.
void safepoint_defer(void (*task)(Thread *thread));

// Does a thread's task, if it is still to do. That must precede any look at another thread's references.
void safepoint_catch_up(Thread *target);

// The same for all, by the thread that deferred the task.
void safepoint_catch_up_all(void);

// The list of threads, linked through `next`. It is stable while the world is stopped.
Thread *safepoint_threads(void);

// A thread joins the list safe, and leaves it running.
void safepoint_add_thread(Thread *thread);
void safepoint_remove_thread(Thread *thread);
