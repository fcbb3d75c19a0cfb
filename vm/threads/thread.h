// A Java thread is an OS thread with two stacks: C's, and the interpreter's (see vm/code/code.h).
#pragma once

#include <time.h>

#include "gc/gc.h"
#include "vm/threads/parker.h"
#include "vm/types.h"

// One acquisition of a monitor. See vm/concurrency/monitor.h.
typedef struct {
    Object *object;
    bool nested; // The thread held this monitor already.
} HeldMonitor;

typedef enum { WAIT_NONE, WAIT_TO_ENTER, WAIT_FOR_NOTIFY } WaitKind;

// The values of java.lang.Thread's threadStatus, which are JVMTI's bits.
typedef enum {
    THREAD_NEW = 0,
    THREAD_TERMINATED = 0x2,
    THREAD_RUNNABLE = 0x5,
    THREAD_SLEEPING = 0xE1,
    THREAD_WAITING = 0x191,
    THREAD_WAITING_TIMED = 0x1A1,
    THREAD_PARKED = 0x291,
    THREAD_PARKED_TIMED = 0x2A1,
    THREAD_BLOCKED = 0x401,
} ThreadStatus;

enum { MOST_HANDLES = 1 << 21 };

struct Thread {
    Mutator mutator;
    uintptr_t poll; // Zero, or SAFEPOINT_REQUESTED.
    // The same for machine code, whose frames may not go below `frame_floor`: it is the sum of that and `poll`. So one
    // comparison with the stack pointer both polls and checks for overflow.
    uintptr_t machine_poll, frame_floor;
    bool safe; // It is in native code or blocked, and touches no object.

    Frame *frame;      // The top frame, whenever C code is running.
    Frame *stack_base; // One past the oldest frame.
    char *stack_memory;
    const Frame *native_frame; // That of the newest native method that is running, for a crash report.
    char *c_stack_limit;       // Java may not be entered from deeper than this.

    Object *exception; // Pending, or NULL.
    Object *object;    // Its java.lang.Thread.
    Object *scoped_value_cache;

    Object **handles, **handles_top, **handles_end; // There are addresses for MOST_HANDLES, committed up to the end.
    HeldMonitor *monitors, *monitors_top, *monitors_end;

    // While it is in a monitor's queue.
    Root awaited;
    WaitKind wait_kind;
    Thread *next_waiter;

    Parker wakeup; // For monitors and sleep.
    Parker permit; // For LockSupport.

    // For those who watch it. See vm/stack/inspection.h.
    ThreadStatus status;
    Handle wanted_monitor; // The one that it is entering or waiting on, and so does not hold. Or NULL.
    int64_t blocked_count, waited_count;
    clockid_t cpu_clock; // Zero until its OS thread runs.
    bool in_census;      // It is a platform thread, and alive as Java sees it.

    // What the latest stop has left for it to do. See vm/threads/safepoint.h.
    bool has_task;
    pthread_mutex_t task_lock;

    char name[64]; // For the log, which cannot always read the heap.
    uint32_t hash_state;
    int throw_depth; // How many of the VM's own exceptions are being constructed.
    bool daemon;
    Thread *next;

    const void *jni_functions;
    void *jni_state; // For native/ to keep what it likes; it starts as NULL.
};

// NULL in a thread that is not attached.
extern __thread Thread *current_thread;

static inline void thread_set_poll(Thread *thread, uintptr_t poll) {
    STORE_RELEASE(&thread->poll, poll);
    STORE_RELEASE(&thread->machine_poll, thread->frame_floor + poll);
}

static inline bool thread_failed(const Thread *thread) { return thread->exception != NULL; }

// Whether the calling thread may go deeper in C, by recursion or by calling Java.
static inline bool thread_has_c_stack(const Thread *thread) {
    return (char *)__builtin_frame_address(0) > thread->c_stack_limit;
}

// Commits more of the stack of handles, or ends the process with a message if that is full.
void thread_grow_handles(Thread *thread);

// Copies the name from its java.lang.Thread.
void thread_update_name(Thread *thread);

// Thread.start.
void thread_start(Thread *thread, Handle object);

// Makes the calling OS thread a Java thread, in native state. `group` is a global handle; it and `name` may be NULL.
// Returns NULL on failure.
Thread *thread_attach(const char *name, Handle group, bool daemon);

// Ends the calling thread's life in Java, reporting a pending exception as uncaught. It is in native state.
void thread_detach(Thread *thread);

// The Thread behind a java.lang.Thread, or NULL if that is not alive. Thread records are reused and never freed, so
// waking one that has just ended is harmless. Anything more needs a stopped world.
Thread *thread_of(Object *object);

// An array of all live java.lang.Threads.
Handle threads_snapshot(Thread *thread);

// Thread.sleep, which throws InterruptedException, and LockSupport.park. Deadlines are on the monotonic clock.
void thread_sleep(Thread *thread, int64_t deadline);
void thread_park(Thread *thread, int64_t deadline);
static inline void thread_unpark(Thread *target) { parker_unpark(&target->permit); }

// Wakes a thread whose `interrupted` field Java code has just set.
void thread_interrupt(Thread *target);

// Throws InterruptedException if the thread was interrupted, clears the flag, and says whether it did.
bool thread_throw_if_interrupted(Thread *thread, const char *message);

// These reach no safepoint. The second may also be used on a thread that is waiting for a monitor.
bool thread_is_interrupted(const Thread *thread);
void thread_set_status(Thread *thread, ThreadStatus status);

// The object that has a java.lang.Thread's status, priority, daemon flag and stack size: itself, or its holder.
Handle thread_attributes(Thread *thread, Handle object);

// The two halves of attaching, between which vm.c initializes the JDK's first classes. The first leaves it running.
Thread *thread_adopt_os_thread(bool daemon);
bool thread_create_object(Thread *thread, const char *name, Handle group);

// Waits until no thread is left that is not a daemon. The caller is not attached.
void threads_await_non_daemons(void);
