// Monitors. An object's header has one bit that says it is locked, and one that says that threads queue to enter it.
// Who holds it, and how often, is written only in the holder's own stack of monitors. So locking and unlocking are one
// compare-and-swap each, and the lock moves with the object.
//
// Threads that are blocked or waiting stand in a side table of queues, found by the object's identity hash. Nothing is
// left there once they have gone. This is the "parking lot" of Pizlo, "Locking in WebKit" (2016).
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
