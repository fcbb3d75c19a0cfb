// What JVMTI keeps for each thread, and the way from a jthread to its stack.
//
// The other files name a thread only by its java.lang.Thread, and reach its frames only through thread_ask. Here a
// virtual thread is simply one more Thread record. To run it on a continuation instead, these are what must change:
// thread_lock and thread_ask find its frames, and its ThreadState moves with it from carrier to carrier.
#pragma once

#include "vm/tools/jvmti/environment.h"

// One environment's share of a thread.
typedef struct ThreadView {
    Environment *environment;
    EventSet events; // Those that are enabled for this thread alone.
    const void *storage;
    struct ThreadView *next;
} ThreadView;

// Something that is to happen when a frame goes on, or ends. Frames move, so it is known by its height: the oldest has
// 1. As long as the note exists, the frame's code is watched.
typedef struct {
    enum { NOTE_POP, NOTE_LOCAL } kind;
    const Code *code;
    size_t height;
    Environment *environment; // It is to be told of the pop.
    uint32_t slot;            // The local that is to get this value, or the object of this global handle.
    Slot value;
    Handle object;
} FrameNote;

typedef struct ThreadState {
    ThreadView *views; // The list only grows.
    // The thread changes these as it runs. Others do so only while it stands still.
    VECTOR(FrameNote) notes;
    unsigned callback_depth;

    bool has_halted;           // It is suspended, has noticed that, and waits.
    Handle exception_to_throw; // A global one, from StopThread.
    struct ThreadState *next, **link;
} ThreadState;

// Those of all live threads that have one. Under jvmti_lock.
extern ThreadState *thread_states;

// The caller is the thread itself, or holds jvmti_lock. The state is made on first use.
ThreadState *thread_state(Thread *thread);
ThreadState *thread_state_locked(Thread *target);

// NULL if there is none.
ThreadView *thread_view(const Thread *thread, const Environment *environment);
ThreadView *thread_view_to_change(Thread *target, Environment *environment); // The caller holds jvmti_lock.

// Finds a live thread; null means the caller. On success it holds jvmti_lock, which keeps the thread from ending.
jvmtiError thread_lock(Thread *thread, jthread object, Thread **target);

// Runs `question` while that thread stands still. It reaches no safepoint, and makes its handles in `asker`.
typedef jvmtiError ThreadQuestion(Thread *asker, Thread *target, void *context);
jvmtiError thread_ask(Thread *thread, jthread object, ThreadQuestion *question, void *context);

void threads_attach(void);

// ---- suspension.c ----

void suspension_attach(void);

// For a thread that is safe. It may be NULL, or have no state.
bool suspension_is_asked(const Thread *thread);
void suspension_wait(Thread *thread);
