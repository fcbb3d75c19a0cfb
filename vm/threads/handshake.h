// Handshakes: running a function for one thread while that stands still, and all the others go on.
//
// To read a thread's stack, only that thread has to be at a safepoint. So whoever asks posts a function with the
// target, and sets its poll word alone. If the target is running, it runs the function itself, at its next poll. If it
// is safe, it may stay blocked for hours, so the asker runs the function on its behalf. Should the target wake
// meanwhile, it polls, and waits until the function has returned. HotSpot calls these thread-local handshakes (JEP
// 312).
//
// A thread has room for one such handshake, and askers take turns. The collector's rounds, below, are apart from that.
#pragma once

#include "vm/threads/safepoint.h"

// It may read the target's frames, monitors and other references. It runs in the target or in another thread, and must
// reach no safepoint.
typedef void HandshakeFunction(Thread *target, void *context);

// Returns when the function has run, or when it is clear that the target has ended. Records are reused, so the function
// must check that `target` is still the thread that was meant. It may make handles in the asking `thread`.
// The caller holds no lock. It reaches no safepoint.
void handshake(Thread *thread, Thread *target, HandshakeFunction *function, void *context);

// The same for every thread that exists now. The function runs for several at once, so it makes no handles.
void handshake_all(Thread *thread, HandshakeFunction *function, void *context);

// And for these threads. It frees the list.
void handshake_each(Thread *thread, Threads targets, HandshakeFunction *function, void *context);

// ---- Rounds. This is how a concurrent collector keeps stacks out of its pauses, or does without pauses. ----
//
// A round is a handshake with every thread, for which no thread waits. Each *answers* at its next poll, or before it
// leaves the safe state. It has *arrived* once it cannot run Java without having answered: it is answering, or has been
// seen safe. Rounds are numbered, and only one is open at a time.
//
// Invariant: a thread that has answered gets no reference from the roots of one that has not.

// `arrive`, which may be NULL, runs first. The world may be running, or stopped by the caller.
void handshake_post_round(HandshakeFunction *arrive, HandshakeFunction *answer, void *context);

// Both are for the thread that posted it. The first returns when all have arrived, and the second then answers for
// those that have yet to.
void handshake_await_arrivals(void);
void handshake_finish_round(void);

// The longest time that a thread has spent on answering since the last call, in nanoseconds.
int64_t handshake_take_longest_answer(void);

// Gives a thread that has not started its java.lang.Thread, from among the caller's roots.
void handshake_give_object(Thread *target, Object *object);

// Whether the thread has yet to answer the open round.
bool handshake_is_owed(const Thread *thread);

// For assertions: whether the caller may look at this thread's frames and references.
static inline bool thread_stands_still(const Thread *target) {
    return target == current_thread || world_is_stopped() || LOAD_RELAXED(&target->handshake) || !target->is_listed ||
           handshake_is_owed(target);
}

// ---- For safepoint.c. ----

// Answers the open round, if that is still to do, for the calling thread or one in a stopped world.
void handshake_answer_round(Thread *thread);

// Runs the handshake that is waiting for the calling thread, if any.
void handshake_serve(Thread *thread);

// For a thread that has left the list: nobody may look at its stacks once they are gone.
void handshake_cancel(Thread *thread);
