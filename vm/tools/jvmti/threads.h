// What JVMTI keeps for each Java thread, and the way from a jthread to its stack.
//
// A platform thread has a Thread record to itself. A virtual one has its carrier's while it is mounted, and otherwise
// only frozen frames. The other files need not care: they keep what they like in a ThreadState, which goes with the
// java.lang.Thread, and reach frames only through thread_ask.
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

// All of it is under jvmti_lock, except that a thread uses its own views and notes as it runs.
typedef struct ThreadState {
    ThreadView *views;             // The list only grows.
    VECTOR(FrameNote) notes;       // Others change them only while the thread stands still.
    bool is_suspended, has_halted; // The second: it has noticed that, and waits.
    unsigned callback_depth;       // How many calls of agents are under way on it.
    Handle exception_to_throw;     // A global one, from StopThread.

    Thread *record;              // Its own or its carrier's. NULL while it is unmounted.
    Handle virtual;              // A weak one for a virtual thread, and else NULL.
    bool has_been_mounted;       // A virtual thread has no frames before.
    struct ThreadState *mounted; // That of the virtual thread which this one carries, or NULL.
    struct ThreadState *next, **link;
} ThreadState;

// Those of all live threads that have one.
extern ThreadState *thread_states;

// The Java thread that is running on a record. The caller is that thread, or holds jvmti_lock. The first makes the
// state if there is none, and the second gives NULL then.
ThreadState *thread_state(Thread *thread);
ThreadState *thread_state_if_any(const Thread *thread);
Handle thread_self(Thread *thread);

// Whether it is a virtual thread that has ended for agents, but has still to unmount.
bool thread_has_left(const Thread *thread);

// NULL if there is none. The second makes one, for the holder of jvmti_lock.
ThreadView *thread_view(const ThreadState *state, const Environment *environment);
ThreadView *thread_view_to_change(ThreadState *state, Environment *environment);

// Finds a live thread; null means the caller. On success it holds jvmti_lock, which keeps the thread from ending.
jvmtiError thread_lock(Thread *thread, jthread object, ThreadState **state);

typedef struct {
    Thread *asker; // Handles are made in this one.
    ThreadState *state;
    const Thread *stack; // The thread's record, or a view (vm/stack/continuation.h).
    bool is_on_record;   // It is the record, so its frames are the real ones and may be running.
} Asked;

// Runs `question` while that thread stands still, under jvmti_lock. It reaches no safepoint.
typedef jvmtiError ThreadQuestion(const Asked *asked, void *context);
jvmtiError thread_ask(Thread *thread, jthread object, ThreadQuestion *question, void *context);

void threads_attach(void);

// Only a debugger tells a virtual thread from its carrier, so no other agent makes mounting any slower.
void threads_follow_virtual(void);

// ---- thread_functions.c ----

void agent_threads_attach(void);

// ---- suspension.c ----

void suspension_attach(void);

// Whether a virtual thread is suspended from its start. Under jvmti_lock.
extern bool suspends_virtual_threads;

// Summons a record if the thread that now runs on it is suspended, and else ends that. The caller holds jvmti_lock.
void suspension_update(Thread *record);

// For a thread that is safe: returns once it is not summoned.
void suspension_wait(Thread *thread);
