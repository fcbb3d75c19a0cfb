// Monitors: the lock and the wait set that every Java object has (JLS 17.1 and 17.2).
//
// Any object can be locked, but few ever are, and hardly any by two threads at once. A mutex in each would waste far
// more memory than most objects hold. So an object's header has just two bits: one says that it is locked, and one that
// threads queue to enter it. Who holds the lock, and how often, is written only in the holder's own stack of monitors.
// Locking and unlocking are then one compare-and-swap each, and the lock moves with the object.
//
// Threads that have to sleep stand in a side table of queues, which is found by the object's identity hash. Nothing is
// left there once they have gone. This is the "parking lot" of Pizlo, "Locking in WebKit" (2016).
//
// Invariant: while a thread waits to enter a monitor that is locked, the queue bit is set. So the holder's
// compare-and-swap fails as it unlocks, and it goes to the table to wake that thread.
#pragma once

#include "vm/threads/thread.h"

// The fast paths reach no safepoint. They return false, having done nothing, if the full function is needed.
ALWAYS_INLINE bool monitor_try_enter(Thread *thread, Object *object) {
    HeldMonitor *top = thread->monitors_top;
    if (UNLIKELY(top == thread->monitors_end)) return false;
    uint64_t header = object_header(object);
    bool nested = header & HEADER_LOCKED;
    // The stack starts with an empty entry, so that there is always one to look at.
    if (nested ? top[-1].object != object : !COMPARE_AND_SWAP(&object->header, &header, header | HEADER_LOCKED))
        return false;
    *top = (HeldMonitor){object, nested};
    thread->monitors_top = top + 1;
    return true;
}

ALWAYS_INLINE bool monitor_try_exit(Thread *thread, Object *object) {
    HeldMonitor *held = thread->monitors_top - 1;
    if (UNLIKELY(held->object != object)) return false;
    if (!held->nested) {
        uint64_t header = object_header(object) & ~HEADER_QUEUE;
        if (UNLIKELY(!COMPARE_AND_SWAP(&object->header, &header, header & ~HEADER_LOCKED))) return false;
    }
    thread->monitors_top = held;
    return true;
}

void monitor_enter(Thread *thread, Handle object);

// These throw IllegalMonitorStateException if the thread does not hold the monitor.
void monitor_exit(Thread *thread, Handle object);
void monitor_wait(Thread *thread, Handle object, int64_t deadline);
void monitor_notify(Thread *thread, Handle object, bool all);

bool monitor_is_held(const Thread *thread, const Object *object);

// ---- The steps of those, for a virtual thread that waits unmounted. ----

// These take a monitor that the thread does not own, and leave its stack of monitors alone. The first soon gives up.
bool monitor_spin_to_lock(Object *object);
void monitor_lock(Thread *thread, Handle object);

// Each queues the virtual thread, and sets its state. It has been frozen, and must then leave its carrier. The first
// returns NULL, having done nothing, if the monitor has become free. The second unlocks it; zero is no time limit.
Waiter *monitor_enter_unmounted(Thread *thread, Handle object);
Waiter *monitor_wait_unmounted(Thread *thread, Handle object, int64_t millis);

// Once it is mounted again, for whatever reason.
void monitor_stop_waiting(Thread *thread, Waiter *waiter);
