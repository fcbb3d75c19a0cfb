#include "vm/concurrency/monitor.h"

#include "support/cpu.h"
#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/concurrency/wait_queue.h"
#include "vm/events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/threads/safepoint.h"

// Most monitors are held so briefly that trying again is cheaper than sleeping.
enum { SPINS_BEFORE_SLEEP = 100 };

static void sleep_until_dequeued(Thread *thread) {
    safepoint_enter(thread);
    while (LOAD_ACQUIRE(&thread->waiter.kind) != WAIT_NONE) parker_park(&thread->wakeup, NO_DEADLINE);
    safepoint_leave(thread);
}

bool monitor_spin_to_lock(Object *object) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        uint64_t header = object_header(object) & ~HEADER_LOCKED;
        if (object_header(object) == header && COMPARE_AND_SWAP(&object->header, &header, header | HEADER_LOCKED))
            return true;
        cpu_relax();
    }
    return false;
}

// Returns false if the monitor has become free.
static bool queue_to_enter(Thread *thread, Waiter *waiter, Object *object) {
    WaitQueue *queue = queue_lock(thread, object);
    uint64_t header = object_header(object) | HEADER_LOCKED;
    bool still_locked = COMPARE_AND_SWAP(&object->header, &header, header | HEADER_QUEUE);
    if (still_locked) queue_join(queue, waiter, object, waiter->thread ? WAIT_TO_ENTER : WAIT_UNMOUNTED_TO_ENTER);
    queue_unlock(queue);
    return still_locked;
}

// An unmounted thread may have to wait for a carrier, which a sleeping one may be holding. So one of each is woken.
static void unlock_object(Thread *thread, Object *object) {
    assert(object_header(object) & HEADER_LOCKED);
    uint64_t header = object_header(object) & ~HEADER_QUEUE;
    if (COMPARE_AND_SWAP(&object->header, &header, header & ~HEADER_LOCKED)) return;

    WaitQueue *queue = queue_lock(thread, object);
    Waiter *sleeper = queue_first(queue, object, WAIT_TO_ENTER),
           *unmounted = queue_first(queue, object, WAIT_UNMOUNTED_TO_ENTER);
    bool more = (sleeper && sleeper->next != sleeper) || (unmounted && unmounted->next != unmounted);
    __atomic_and_fetch(&object->header, ~(HEADER_LOCKED | (more ? 0 : HEADER_QUEUE)), __ATOMIC_SEQ_CST);
    if (sleeper) queue_leave(queue, sleeper, WAIT_NONE);
    if (unmounted) queue_leave(queue, unmounted, WAIT_NONE);
    if (unmounted) virtual_thread_unblock(unmounted->virtual);
    queue_unlock(queue);
    if (sleeper) parker_unpark(&sleeper->thread->wakeup);
}

// A woken thread is not handed the lock, but competes for it again. That is unfair, and much faster under contention.
static void wait_to_lock(Thread *thread, Handle handle) {
    thread->wanted_monitor = handle;
    while (!monitor_spin_to_lock(handle_get(handle))) {
        if (!queue_to_enter(thread, &thread->waiter, handle_get(handle))) continue;
        if (thread->status != THREAD_BLOCKED) thread_set_status(thread, THREAD_BLOCKED);
        sleep_until_dequeued(thread);
    }
}

// A thread that a debugger has suspended must not keep a monitor from the others.
void monitor_lock(Thread *thread, Handle handle) {
    for (wait_to_lock(thread, handle); thread_is_summoned(thread); wait_to_lock(thread, handle)) {
        unlock_object(thread, handle_get(handle));
        safepoint_answer_summons(thread);
    }
    thread->wanted_monitor = NULL;
    if (thread->status == THREAD_BLOCKED) thread_set_status(thread, THREAD_RUNNABLE);
}

// The latest acquisition of this monitor, or NULL.
static HeldMonitor *find_held(const Thread *thread, const Object *object) {
    assert(thread->monitors < thread->monitors_top && thread->monitors_top <= thread->monitors_end);
    for (HeldMonitor *held = thread->monitors_top - 1; held > thread->monitors; held--) {
        if (held->object == object) return held;
    }
    return NULL;
}

bool monitor_is_held(const Thread *thread, const Object *object) { return find_held(thread, object) != NULL; }

static HeldMonitor *require_held(Thread *thread, Handle object) {
    HeldMonitor *held = find_held(thread, handle_get(object));
    if (!held) throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return held;
}

void monitor_enter(Thread *thread, Handle object) {
    assert(thread_is_running(thread) && object);
    bool nested = monitor_is_held(thread, handle_get(object));
    bool is_contended = !nested && !monitor_spin_to_lock(handle_get(object));
    if (is_contended) {
        thread->wanted_monitor = object;
        VM_EVENT(VM_MONITOR_CONTENDED, thread, .object = object);
        monitor_lock(thread, object);
    }
    thread_push_monitor(thread, (HeldMonitor){handle_get(object), nested});
    if (is_contended) VM_EVENT(VM_MONITOR_ENTERED, thread, .object = object);
}

void monitor_exit(Thread *thread, Handle object) {
    HeldMonitor *held = require_held(thread, object);
    if (!held) return;
    if (!held->nested) unlock_object(thread, held->object);
    thread->monitors_top--;
    memmove(held, held + 1, (size_t)(thread->monitors_top - held) * sizeof *held);
}

// Sleeps until a notification, an interrupt or the deadline, and leaves the queue. Returns whether it was notified.
static bool await_notification(Thread *thread, Handle object, int64_t deadline) {
    bool in_time = true;
    while (in_time && LOAD_ACQUIRE(&thread->waiter.kind) == WAIT_FOR_NOTIFY && !thread_is_interrupted(thread)) {
        safepoint_enter(thread);
        in_time = parker_park(&thread->wakeup, deadline);
        safepoint_leave(thread);
    }
    WaitQueue *queue = queue_lock(thread, handle_get(object));
    bool notified = thread->waiter.kind != WAIT_FOR_NOTIFY;
    if (!notified) queue_leave(queue, &thread->waiter, WAIT_NONE);
    queue_unlock(queue);
    if (notified) sleep_until_dequeued(thread);
    return notified;
}

static void queue_for_notify(Thread *thread, Waiter *waiter, Object *object) {
    WaitQueue *queue = queue_lock(thread, object);
    queue_join(queue, waiter, object, WAIT_FOR_NOTIFY);
    queue_unlock(queue);
    unlock_object(thread, object);
}

// The thread's stack of monitors stays as it is meanwhile, so the count of acquisitions needs no saving.
void monitor_wait(Thread *thread, Handle object, int64_t deadline) {
    if (!require_held(thread, object) || thread_throw_if_interrupted(thread, NULL)) return;
    VM_EVENT(VM_MONITOR_WAIT, thread, .object = object, .deadline = deadline);
    thread_set_status(thread, deadline == NO_DEADLINE ? THREAD_WAITING : THREAD_WAITING_TIMED);
    thread->wanted_monitor = object;
    queue_for_notify(thread, &thread->waiter, handle_get(object));

    bool notified = await_notification(thread, object, deadline);
    monitor_lock(thread, object);
    thread_set_status(thread, THREAD_RUNNABLE);
    VM_EVENT(VM_MONITOR_WAITED, thread, .object = object, .deadline = deadline,
             .has_timed_out = !notified && !thread_is_interrupted(thread));
    if (!notified) thread_throw_if_interrupted(thread, NULL);
}

// One that is still on its way off its carrier sees the flag once it is off.
static void mark_notified(Handle virtual) {
    field_set_int(virtual, "notified", true);
    if (!virtual_thread_change(handle_get(virtual), VIRTUAL_WAIT, VIRTUAL_BLOCKED))
        virtual_thread_change(handle_get(virtual), VIRTUAL_TIMED_WAIT, VIRTUAL_BLOCKED);
}

// A notified thread cannot run before the notifier unlocks, so it is not woken: it now waits to enter.
void monitor_notify(Thread *thread, Handle handle, bool all) {
    if (!require_held(thread, handle)) return;
    Object *object = handle_get(handle);
    WaitQueue *queue = queue_lock(thread, object);
    for (Waiter *waiter; (waiter = queue_first(queue, object, WAIT_FOR_NOTIFY));) {
        if (waiter->thread)
            thread_set_status(waiter->thread, THREAD_BLOCKED);
        else
            mark_notified(waiter->virtual);
        queue_leave(queue, waiter, waiter->thread ? WAIT_TO_ENTER : WAIT_UNMOUNTED_TO_ENTER);
        __atomic_or_fetch(&object->header, HEADER_QUEUE, __ATOMIC_SEQ_CST);
        if (!all) break;
    }
    queue_unlock(queue);
}

// ---- Virtual threads that wait unmounted. ----

static Waiter *waiter_new(Thread *thread, Handle object) {
    Waiter *waiter = allocate_zeroed(1, sizeof *waiter);
    waiter->virtual = global_new(thread->current, HANDLE_GLOBAL);
    waiter->awaited = global_new(handle_get(object), HANDLE_GLOBAL);
    return waiter;
}

Waiter *monitor_enter_unmounted(Thread *thread, Handle object) {
    Waiter *waiter = waiter_new(thread, object);
    if (queue_to_enter(thread, waiter, handle_get(object))) {
        virtual_thread_change(thread->current, VIRTUAL_RUNNING, VIRTUAL_BLOCKING);
        VM_EVENT(VM_MONITOR_UNMOUNTS, thread, .object = object);
        return waiter;
    }
    monitor_stop_waiting(thread, waiter);
    return NULL;
}

Waiter *monitor_wait_unmounted(Thread *thread, Handle object, int64_t millis) {
    Waiter *waiter = waiter_new(thread, object);
    field_set_int(waiter->virtual, "notified", false);
    field_set_int(waiter->virtual, "timeout", millis);
    virtual_thread_change(thread->current, VIRTUAL_RUNNING, millis ? VIRTUAL_TIMED_WAITING : VIRTUAL_WAITING);
    queue_for_notify(thread, waiter, handle_get(object));
    return waiter;
}

void monitor_stop_waiting(Thread *thread, Waiter *waiter) {
    WaitQueue *queue = queue_lock(thread, handle_get(waiter->awaited));
    if (waiter->kind != WAIT_NONE) queue_leave(queue, waiter, WAIT_NONE);
    queue_unlock(queue);
    global_delete(waiter->virtual);
    global_delete(waiter->awaited);
    free(waiter);
}
