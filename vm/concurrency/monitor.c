#include "vm/concurrency/monitor.h"

#include "support/cpu.h"
#include "vm/concurrency/java_thread.h"
#include "vm/events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/threads/safepoint.h"

// Threads that wait for any of the objects whose hashes lead here, in the order of their arrival. The lock is never
// held across a safepoint. An object's queue bit is only changed under it, and is set whenever a thread waits to enter.
typedef struct {
    pthread_mutex_t lock;
    Thread *first;
} Queue;

static Queue queues[256];

// Most monitors are held so briefly that trying again is cheaper than sleeping.
enum { SPINS_BEFORE_SLEEP = 100 };

static Queue *lock_queue(Thread *thread, Object *object) {
    Queue *queue = &queues[(size_t)object_identity_hash(thread, object) % COUNT_OF(queues)];
    pthread_mutex_lock(&queue->lock);
    return queue;
}

static void unlock_queue(Queue *queue) { pthread_mutex_unlock(&queue->lock); }

static void join_queue(Queue *queue, Thread *thread, Object *object, WaitKind kind) {
    assert(lock_is_held(&queue->lock) && thread->wait_kind == WAIT_NONE);
    root_store(&thread->awaited, object);
    thread->wait_kind = kind;
    thread->next_waiter = NULL;
    Thread **link = &queue->first;
    while (*link) link = &(*link)->next_waiter;
    *link = thread;
}

static void leave_queue(Queue *queue, Thread *thread) {
    assert(lock_is_held(&queue->lock) && thread->wait_kind != WAIT_NONE);
    Thread **link = &queue->first;
    while (*link != thread) link = &(*link)->next_waiter;
    *link = thread->next_waiter;
    root_store(&thread->awaited, NULL);
    STORE_RELEASE(&thread->wait_kind, WAIT_NONE);
}

static Thread *find_waiter(Thread *from, const Object *object, WaitKind kind) {
    while (from && !(from->wait_kind == kind && root_load(&from->awaited) == object)) from = from->next_waiter;
    return from;
}

static void sleep_until_dequeued(Thread *thread) {
    safepoint_enter(thread);
    while (LOAD_ACQUIRE(&thread->wait_kind) != WAIT_NONE) parker_park(&thread->wakeup, NO_DEADLINE);
    safepoint_leave(thread);
}

static bool spin_to_lock(Object *object) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        uint64_t header = object_header(object) & ~HEADER_LOCKED;
        if (object_header(object) == header && COMPARE_AND_SWAP(&object->header, &header, header | HEADER_LOCKED))
            return true;
        cpu_relax();
    }
    return false;
}

static void unlock_object(Thread *thread, Object *object) {
    assert(object_header(object) & HEADER_LOCKED);
    uint64_t header = object_header(object) & ~HEADER_QUEUE;
    if (COMPARE_AND_SWAP(&object->header, &header, header & ~HEADER_LOCKED)) return;

    Queue *queue = lock_queue(thread, object);
    Thread *successor = find_waiter(queue->first, object, WAIT_TO_ENTER);
    bool more = successor && find_waiter(successor->next_waiter, object, WAIT_TO_ENTER);
    __atomic_and_fetch(&object->header, ~(HEADER_LOCKED | (more ? 0 : HEADER_QUEUE)), __ATOMIC_SEQ_CST);
    if (successor) leave_queue(queue, successor);
    unlock_queue(queue);
    if (successor) parker_unpark(&successor->wakeup);
}

// A woken thread is not handed the lock, but competes for it again. That is unfair, and much faster under contention.
static void wait_to_lock(Thread *thread, Handle handle) {
    thread->wanted_monitor = handle;
    while (!spin_to_lock(handle_get(handle))) {
        Object *object = handle_get(handle);
        Queue *queue = lock_queue(thread, object);
        uint64_t header = object_header(object) | HEADER_LOCKED;
        bool still_locked = COMPARE_AND_SWAP(&object->header, &header, header | HEADER_QUEUE);
        if (still_locked) join_queue(queue, thread, object, WAIT_TO_ENTER);
        unlock_queue(queue);
        if (!still_locked) continue;
        if (thread->status != THREAD_BLOCKED) thread_set_status(thread, THREAD_BLOCKED);
        sleep_until_dequeued(thread);
    }
}

// A thread that a debugger has suspended must not keep a monitor from the others.
static void lock_object(Thread *thread, Handle handle) {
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
    bool is_contended = !nested && !spin_to_lock(handle_get(object));
    if (is_contended) {
        thread->wanted_monitor = object;
        VM_EVENT(VM_MONITOR_CONTENDED, thread, .object = object);
        lock_object(thread, object);
    }
    if (thread->monitors_top == thread->monitors_end) {
        size_t count = (size_t)(thread->monitors_top - thread->monitors);
        thread->monitors = reallocate(thread->monitors, 2 * count, sizeof(HeldMonitor));
        thread->monitors_top = thread->monitors + count;
        thread->monitors_end = thread->monitors + 2 * count;
    }
    *thread->monitors_top++ = (HeldMonitor){handle_get(object), nested};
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
    while (in_time && LOAD_ACQUIRE(&thread->wait_kind) == WAIT_FOR_NOTIFY && !thread_is_interrupted(thread)) {
        safepoint_enter(thread);
        in_time = parker_park(&thread->wakeup, deadline);
        safepoint_leave(thread);
    }
    Queue *queue = lock_queue(thread, handle_get(object));
    bool notified = thread->wait_kind != WAIT_FOR_NOTIFY;
    if (!notified) leave_queue(queue, thread);
    unlock_queue(queue);
    if (notified) sleep_until_dequeued(thread);
    return notified;
}

// The thread's stack of monitors stays as it is meanwhile, so the count of acquisitions needs no saving.
void monitor_wait(Thread *thread, Handle object, int64_t deadline) {
    if (!require_held(thread, object) || thread_throw_if_interrupted(thread, NULL)) return;
    VM_EVENT(VM_MONITOR_WAIT, thread, .object = object, .deadline = deadline);
    thread_set_status(thread, deadline == NO_DEADLINE ? THREAD_WAITING : THREAD_WAITING_TIMED);
    Queue *queue = lock_queue(thread, handle_get(object));
    join_queue(queue, thread, handle_get(object), WAIT_FOR_NOTIFY);
    unlock_queue(queue);
    thread->wanted_monitor = object;
    unlock_object(thread, handle_get(object));

    bool notified = await_notification(thread, object, deadline);
    lock_object(thread, object);
    thread_set_status(thread, THREAD_RUNNABLE);
    VM_EVENT(VM_MONITOR_WAITED, thread, .object = object, .deadline = deadline,
             .has_timed_out = !notified && !thread_is_interrupted(thread));
    if (!notified) thread_throw_if_interrupted(thread, NULL);
}

// A notified thread cannot run before the notifier unlocks, so it is not woken: it now waits to enter.
void monitor_notify(Thread *thread, Handle handle, bool all) {
    if (!require_held(thread, handle)) return;
    Object *object = handle_get(handle);
    Queue *queue = lock_queue(thread, object);
    for (Thread *waiter = queue->first; (waiter = find_waiter(waiter, object, WAIT_FOR_NOTIFY));) {
        thread_set_status(waiter, THREAD_BLOCKED);
        STORE_RELEASE(&waiter->wait_kind, WAIT_TO_ENTER);
        __atomic_or_fetch(&object->header, HEADER_QUEUE, __ATOMIC_SEQ_CST);
        if (!all) break;
    }
    unlock_queue(queue);
}
