// Looking at other threads: what they wait for, what they hold, and whether they are deadlocked.
//
// All of this needs a stopped world, and reaches no safepoint. Handles are made in the caller's own thread.
#pragma once

#include "vm/threads/thread.h"

// The monitor that the thread is entering or waiting on, or the blocker that it is parked with. Or NULL.
Handle inspect_awaited_lock(const Thread *target);

// The java.lang.Thread that holds that lock, or NULL.
Handle inspect_lock_owner(const Thread *target);

// The owner of a lock of java.util.concurrent; NULL if it is free, or if the object is no such lock.
Handle inspect_synchronizer_owner(Object *object);

typedef struct {
    Handle object;
    int32_t depth; // The place in the stack trace of the frame that locked it; -1 if no frame is known to have.
} LockedMonitor;

typedef VECTOR(LockedMonitor) LockedMonitors;

// The newest comes first. The caller frees the items.
LockedMonitors inspect_locked_monitors(const Thread *target);

// The thread that must go on before this one can, or NULL. A thread in Object.wait needs a notification, not the owner.
const Thread *inspect_obstacle(const Thread *target, bool with_synchronizers);

// Whether the thread is part of a cycle in which each waits for a lock that the next one holds.
bool inspect_is_deadlocked(const Thread *target, bool with_synchronizers);

// In nanoseconds. A thread may ask about itself while the world runs.
int64_t inspect_cpu_time(const Thread *target);
int64_t inspect_user_time(const Thread *target);
