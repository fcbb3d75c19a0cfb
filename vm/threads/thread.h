// The VM's record of a thread.
//
// Each Java thread is an OS thread, and almost every function of the VM takes its record. The record holds whatever a
// thread must reach without a lock: its allocation buffer, its pending exception, and its stacks of frames, handles and
// monitors. Java's frames are not on C's stack, but on one of their own (see vm/code/code.h), so that the VM knows
// their layout and can find each reference in them.
//
// Most members belong to the thread itself. Another thread may look at them only while it stands still, in a stopped
// world (safepoint.h) or a handshake (handshake.h). This folder knows no classes: java.lang.Thread is in
// vm/concurrency.
#pragma once

#include <time.h>

#include "gc/gc.h"
#include "support/lock.h"
#include "vm/threads/parker.h"
#include "vm/types.h"

// One acquisition of a monitor. See vm/concurrency/monitor.h.
typedef struct {
    Object *object;
    bool nested; // The thread held this monitor already.
} HeldMonitor;

typedef enum { WAIT_NONE, WAIT_TO_ENTER, WAIT_UNMOUNTED_TO_ENTER, WAIT_FOR_NOTIFY } WaitKind;

// A place in a monitor's queue. See vm/concurrency/wait_queue.h.
typedef struct Waiter {
    WaitKind kind;
    int32_t hash; // The object's.
    struct Waiter *next, *previous, *next_line;
    Thread *thread;          // The one that sleeps. Or NULL for an unmounted virtual thread,
    Handle virtual, awaited; // which has these two global handles instead.
} Waiter;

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

typedef struct Handshake Handshake;

enum { MOST_HANDLES = 1 << 21 };

struct Thread {
    Mutator mutator;
    uintptr_t poll; // Zero, or SAFEPOINT_REQUESTED.
    // The same for machine code, whose frames may not go below `frame_floor`: it is the sum of that and `poll`. So one
    // comparison with the stack pointer both polls and checks for overflow.
    uintptr_t machine_poll, frame_floor;
    bool safe; // It is in native code or blocked, and touches no object.

    // While machine code runs: where C's stack stands, and the first slot that no interpreted frame has.
    void *c_stack;
    Slot *free_slots;
    int32_t stress_countdown; // For -XX:StressDeoptimization.
    uint32_t arena_closings;  // How often it has been told that another thread closes a shared arena.

    Frame *frame;      // The top frame, whenever C code is running.
    Frame *stack_base; // One past the oldest frame.
    char *stack_memory;
    const Frame *native_frame; // That of the newest native method that is running, for a crash report.
    char *c_stack_limit;       // Java may not be entered from deeper than this.

    Object *exception; // Pending, or NULL.
    Object *object;    // Its java.lang.Thread.
    Object *current;   // The same, or the virtual thread that it carries.
    Object *scoped_value_cache;

    // See vm/stack/continuation.h.
    Frame *mount; // The entry of that virtual thread, or NULL.
    int32_t pins;

    Object **handles, **handles_top, **handles_end; // There are addresses for MOST_HANDLES, committed up to the end.
    HeldMonitor *monitors, *monitors_top, *monitors_end;

    // While it is in a monitor's queue.
    Root awaited;
    Root waiting_object; // Its `object`, for the thread that notifies it. That may not read another's bare roots.
    Waiter waiter;

    Parker wakeup; // For monitors and sleep.
    Parker permit; // For LockSupport.

    // For those who watch it. See vm/stack/inspection.h.
    ThreadStatus status;
    Handle wanted_monitor; // The one that it is entering or waiting on, and so does not hold. Or NULL.
    int64_t blocked_count, waited_count;
    int64_t blocked_nanos, waited_nanos, status_since; // See thread_contention_times.
    pid_t os_id;                                       // The kernel's number for its OS thread, once that runs.
    clockid_t cpu_clock;                               // Zero until its OS thread runs.
    size_t reported_bytes; // How much of its allocation the beans have added to their total.
    int64_t platform_id;   // For the beans: its ID while it is a live platform thread, and else 0.

    // See vm/threads/handshake.h.
    const Handshake *handshake;     // The one that is waiting for this thread, or NULL.
    pthread_mutex_t handshake_lock; // Is held while its function, or a round's, runs.
    uint64_t arrived_round, answered_round;
    bool is_dormant;  // See vm/threads/safepoint.h.
    bool is_summoned; // See safepoint_summon.
    bool is_listed;   // It is in the list of threads.

    char name[64]; // For the log, which cannot always read the heap.
    uint32_t hash_state;
    int throw_depth; // How many of the VM's own exceptions are being constructed.
    bool daemon;
    bool runs_agent; // A JVMTI agent has started it for a function of its own.
    Thread *next;

    const void *jni_functions;
    void *jni_state;  // For native/ to keep what it likes; it starts as NULL.
    void *tool_state; // For vm/tools, likewise.
};

// NULL in a thread that is not attached.
extern __thread Thread *current_thread;

// For assertions: the caller is this thread, and may touch objects.
static inline bool thread_is_running(const Thread *thread) { return thread == current_thread && !thread->safe; }

static inline void thread_set_poll(Thread *thread, uintptr_t poll) {
    STORE_RELEASE(&thread->poll, poll);
    STORE_RELEASE(&thread->machine_poll, thread->frame_floor + poll);
}

static inline bool thread_failed(const Thread *thread) { return thread->exception != NULL; }

// Whether the calling thread may go deeper in C, by recursion or by calling Java.
static inline bool thread_has_c_stack(const Thread *thread) {
    return (char *)__builtin_frame_address(0) > thread->c_stack_limit;
}

// It reaches no safepoint.
void thread_push_monitor(Thread *thread, HeldMonitor held);

// Commits more of the stack of handles, or ends the process with a message if that is full.
void thread_grow_handles(Thread *thread);

// The size of stack that a thread gets if it asks for this one; 0 asks for -Xss.
size_t thread_stack_size(size_t requested);

// A record with its interpreter stack, safe and not yet in the list of threads. NULL if there is no memory for it.
// Records are reused and never freed, so a stale pointer to one leads to a thread that has ended, or to another thread.
Thread *thread_new(size_t stack_size, bool daemon);
void thread_delete(Thread *thread);

// Starts an OS thread for a record that is in the list. It runs `run`, which calls thread_become_current first.
bool thread_spawn(Thread *thread, size_t stack_size, void *(*run)(void *record));

// All that for a daemon of the VM's own, which starts without a java.lang.Thread. The caller is safe, or not attached.
bool thread_start_service(const char *name, void *(*run)(void *record));

// Makes the calling OS thread the record's, and leaves it running.
void thread_become_current(Thread *thread);

// All of that for an OS thread that exists already. It has no java.lang.Thread yet. NULL if there is no memory.
Thread *thread_adopt_os_thread(bool daemon);

// The reverse: the calling thread, which is running, gives up its record.
void thread_release_current(Thread *thread);

// Waits until no thread is left that is not a daemon. The caller is not attached.
void threads_await_non_daemons(void);
