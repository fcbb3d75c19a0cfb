// A thread as Java sees it: starting, ending, sleeping and being interrupted.
//
// Each Java thread has two halves. The VM's is the Thread record of vm/threads, which knows nothing of classes. Java's
// is an object, a java.lang.Thread. They point to each other for as long as the thread is alive.
#pragma once

#include "vm/threads/thread.h"

// Copies the name from its java.lang.Thread.
void thread_update_name(Thread *thread);

// Thread.start.
void thread_start(Thread *thread, Handle object);

// Makes the calling OS thread a Java thread, in native state. `group` is a global handle; it and `name` may be NULL.
// Returns NULL on failure.
Thread *thread_attach(const char *name, Handle group, bool daemon);

// Ends the calling thread's life in Java, reporting a pending exception as uncaught. It is in native state.
void thread_detach(Thread *thread);

// The Thread behind a java.lang.Thread, or NULL if that is not alive. The thread may end at any moment. Waking it
// then is harmless, and anything more needs a handshake or a stopped world.
Thread *thread_of(Object *object);

// An array of the live platform threads.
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

// How long a thread has been blocked and has waited, in nanoseconds. That is measured only from the moment at which
// somebody asks for it, on the monotonic clock; the variable is zero until then.
typedef struct {
    int64_t blocked, waited;
} ContentionTimes;

extern int64_t contention_measured_since;
ContentionTimes thread_contention_times(const Thread *thread, int64_t now);

// The object that has a java.lang.Thread's status, priority, daemon flag and stack size: itself, or its holder.
Handle thread_attributes(Thread *thread, Handle object);

// The second half of attaching, after thread_adopt_os_thread. Between the two, vm.c initializes the JDK's first
// classes.
bool thread_create_object(Thread *thread, const char *name, Handle group);

// The root of all thread groups. It reaches no safepoint.
Handle thread_system_group(Thread *thread);
