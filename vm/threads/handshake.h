// Handshakes: running a function for one thread while that stands still, and all the others go on.
//
// To read a thread's stack, only that thread has to be at a safepoint. So whoever asks posts a function with the
// target, and sets its poll word alone. If the target is running, it runs the function itself, at its next poll. If it
// is safe, it may stay blocked for hours, so the asker runs the function on its behalf. Should the target wake
// meanwhile, it polls, and waits until the function has returned. HotSpot calls these thread-local handshakes (JEP
// 312).
//
// A thread has room for one handshake. That is enough, because an asker stays running until it has its answer. No stop
// can come in between, so a stop finds the room free for a handshake of its own.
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

// ---- A handshake that nobody waits for. This is how a concurrent collector keeps stacks out of its pauses. ----

// In a stopped world: posts a handshake with every thread, to be run after the stop and before that thread does
// anything else. The next stop finds them all done.
void handshake_post_all(HandshakeFunction *function, void *context);

// Runs that handshake for one thread, if it is still to do. This must precede any look at another thread's references.
void handshake_catch_up(Thread *target);

// The same for all, by the thread that posted it.
void handshake_catch_up_all(void);

// For assertions: whether the caller may look at this thread's frames and references.
static inline bool thread_stands_still(const Thread *target) {
    return target == current_thread || world_is_stopped() || LOAD_RELAXED(&target->handshake) || !target->is_listed;
}

// ---- For safepoint.c. ----

// Runs the handshake that is waiting for the calling thread, if any.
void handshake_serve(Thread *thread);

// For a thread that has left the list: nobody may look at its stacks once they are gone.
void handshake_cancel(Thread *thread);
