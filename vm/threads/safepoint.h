// Safepoints: how one thread stops all the others.
//
// A collector must find every reference, and may move the objects. It cannot do that while a thread has a pointer in
// some register. So threads stop only at chosen points, where all their references lie in frames and handles. A thread
// is always in one of two states:
//
//     running   It may hold raw pointers to objects. It polls, on every call and every backward branch.
//     safe      It is blocked, or in native code, and touches no object. It polls before it runs again.
//
// To poll is to look at the thread's own poll word, and to block if that is set. The world is stopped when all threads
// but one are safe. Nobody waits for a thread that is safe already, however long it stays in native code.
//
// A thread may be leaving the safe state just as the stopper looks. The stopper sets the word and then reads `safe`;
// the thread clears `safe` and then reads the word. With a fence between on both sides, at least one sees the other, as
// in Dekker's algorithm.
#pragma once

#include "vm/events.h"
#include "vm/threads/thread.h"

// So large that adding it to a frame's size overflows any stack: one comparison in a call tests for both.
#define SAFEPOINT_REQUESTED ((uintptr_t)1 << 48)

// Waits until the world runs again, and then runs the handshake that is waiting for the thread, if any.
void safepoint_block(Thread *thread);

// Brackets native code and anything that blocks.
static inline void safepoint_enter(Thread *thread) {
    assert(thread_is_running(thread));
    STORE_RELEASE(&thread->safe, true);
}

static inline void safepoint_leave(Thread *thread) {
    assert(thread == current_thread && thread->safe);
    __atomic_store_n(&thread->safe, false, __ATOMIC_SEQ_CST);
    if (UNLIKELY(__atomic_load_n(&thread->poll, __ATOMIC_SEQ_CST))) safepoint_block(thread);
}

static inline void safepoint_poll(Thread *thread) {
    assert(thread_is_running(thread));
    if (UNLIKELY(LOAD_RELAXED(&thread->poll))) safepoint_block(thread);
}

// A debugger may hold a thread for hours. It cannot do that at just any safepoint, since the thread might hold one of
// the VM's locks there. So it *summons* the thread, which answers with the event VM_THREAD_SUMMONED where it holds
// none: at the polls of Java code, on return from a native method, and after waiting for a monitor.
void safepoint_summon(Thread *target, bool is_summoned);

static inline bool thread_is_summoned(const Thread *thread) { return UNLIKELY(LOAD_RELAXED(&thread->is_summoned)); }

static inline void safepoint_answer_summons(Thread *thread) {
    if (thread_is_summoned(thread)) VM_EVENT(VM_THREAD_SUMMONED, thread);
}

// Takes a lock whose holder may reach a safepoint. A lock that is never held across one needs no such care.
void safepoint_lock(Thread *thread, pthread_mutex_t *lock);

// pthread_cond_wait as a safepoint, for a lock that all take with safepoint_lock; and the broadcast that ends it.
void safepoint_wait(Thread *thread, pthread_cond_t *condition, pthread_mutex_t *lock);
void safepoint_wake_all(pthread_cond_t *condition);

// In between, the caller may read every thread and must not allocate in the heap. `thread` is NULL for a caller that
// is no Java thread. `reason` names the stop in the log, and must last until it ends.
void safepoint_stop_world(Thread *thread, const char *reason);
void safepoint_resume_world(void);

bool world_is_stopped(void);

// ---- Dormant threads. ----
//
// A server may have thousands of threads that wait for hours, and a young collection should cost nothing for them. So
// one that is safe, and refers to no young object, becomes *dormant*: its poll word stays set, and the collector's
// stops pass it by. It wakes when it next polls. A handshake or any other stop wakes it too, since those may change its
// frames.

// As safepoint_stop_world, for the collector.
void safepoint_stop_awake(Thread *thread, const char *reason);

// In such a stop: the threads that were not dormant at its start. Setting `is_dormant` takes effect at its end.
size_t safepoint_awake_threads(Thread *const **threads);

// ---- The list of threads, youngest first. ----

// In a stopped world: the first, from which `next` leads to the others.
Thread *safepoint_threads(void);

// At any time: a copy, whose items the caller frees. Its threads may end meanwhile.
typedef VECTOR(Thread *) Threads;
Threads safepoint_copy_threads(void);

// The thread is safe, and so is the caller.
void safepoint_add_thread(Thread *thread);
void safepoint_remove_thread(Thread *thread);

// ---- For handshake.c. ----

// If this is true after the thread's poll word was set, the thread will not run before it has seen that.
static inline bool thread_is_safe(const Thread *thread) { return __atomic_load_n(&thread->safe, __ATOMIC_SEQ_CST); }

// Gives a thread the handshake and sets its poll word, unless it has ended. Returns false if it still has another.
bool safepoint_post(Thread *target, const Handshake *handshake);

// Counts a new round, sets every thread's poll word, and lists the threads. If another has stopped the world, it waits.
void safepoint_open_round(Threads *threads);
uint64_t safepoint_round(void);

// One round of waiting for a thread to poll. One that has a processor does so within microseconds. One that has none
// needs ours, so later rounds yield it.
void safepoint_spin(unsigned round);
