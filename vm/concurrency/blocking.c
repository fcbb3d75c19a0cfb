// Sleeping, parking and interrupting, and the status that Thread.getState shows meanwhile.
#include "support/clock.h"
#include "vm/concurrency/java_thread.h"
#include "vm/jdk/known.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/threads/safepoint.h"

// Sleeping, waiting and parked threads have this bit in their status.
enum { THREAD_WAITING_BIT = 0x80 };

Handle thread_attributes(Thread *thread, Handle object) {
    return jdk->thread_has_holder ? field_get_ref(thread, object, "holder") : object;
}

int64_t contention_measured_since;

ContentionTimes thread_contention_times(const Thread *thread, int64_t now) {
    int64_t present = now - MAX(thread->status_since, LOAD_RELAXED(&contention_measured_since));
    return (ContentionTimes){thread->blocked_nanos + (thread->status == THREAD_BLOCKED ? present : 0),
                             thread->waited_nanos + (thread->status & THREAD_WAITING_BIT ? present : 0)};
}

static void end_status(Thread *thread) {
    int64_t now = clock_monotonic();
    ContentionTimes times = thread_contention_times(thread, now);
    thread->blocked_nanos = times.blocked;
    thread->waited_nanos = times.waited;
    thread->status_since = now;
}

void thread_set_status(Thread *thread, ThreadStatus status) {
    assert(thread_is_running(current_thread));
    if (status != thread->status) {
        if (UNLIKELY(LOAD_RELAXED(&contention_measured_since))) end_status(thread);
        thread->blocked_count += status == THREAD_BLOCKED;
        thread->waited_count += (status & THREAD_WAITING_BIT) != 0;
        thread->status = status;
    }
    Object *object = thread != current_thread && thread->waiter.kind != WAIT_NONE ? root_load(&thread->waiting_object)
                                                                                  : thread->object;
    HANDLE_SCOPE(current_thread);
    Handle attributes = thread_attributes(current_thread, handle_new(current_thread, object));
    if (attributes) field_set_int(attributes, "threadStatus", status);
}

static bool *interrupt_flag(const Thread *thread) {
    return &FIELD_AT(bool, thread->object, known_field.Thread_interrupted);
}

bool thread_is_interrupted(const Thread *thread) { return thread->object && LOAD_ACQUIRE(interrupt_flag(thread)); }

bool thread_throw_if_interrupted(Thread *thread, const char *message) {
    if (!thread_is_interrupted(thread)) return false;
    __atomic_store_n(interrupt_flag(thread), false, __ATOMIC_SEQ_CST);
    if (message)
        throw_new(thread, "java/lang/InterruptedException", "%s", message);
    else
        throw_plain(thread, "java/lang/InterruptedException");
    return true;
}

void thread_interrupt(Thread *target) {
    parker_unpark(&target->wakeup);
    parker_unpark(&target->permit);
}

static bool park_as(Thread *thread, ThreadStatus status, Parker *parker, int64_t deadline) {
    thread_set_status(thread, status);
    safepoint_enter(thread);
    bool in_time = parker_park(parker, deadline);
    safepoint_leave(thread);
    thread_set_status(thread, THREAD_RUNNABLE);
    return in_time;
}

void thread_sleep(Thread *thread, int64_t deadline) {
    VM_EVENT(VM_THREAD_SLEEPS, thread);
    while (!thread_throw_if_interrupted(thread, "sleep interrupted") &&
           park_as(thread, THREAD_SLEEPING, &thread->wakeup, deadline)) {
    }
    VM_EVENT(VM_THREAD_SLEPT, thread, .deadline = deadline);
}

void thread_park(Thread *thread, int64_t deadline) {
    // An interrupted thread does not wait, but still uses up its permit.
    ThreadStatus status = deadline == NO_DEADLINE ? THREAD_PARKED : THREAD_PARKED_TIMED;
    VM_EVENT(VM_THREAD_PARKS, thread);
    park_as(thread, status, &thread->permit, thread_is_interrupted(thread) ? 0 : deadline);
    VM_EVENT(VM_THREAD_PARKED, thread, .deadline = deadline);
}
