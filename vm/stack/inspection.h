// Looking at other threads: what they wait for, what they hold, and whether they are deadlocked.
//
// A question about one `target` needs it to stand still, in a handshake or a stop. One about all threads needs a stop.
// Nothing here reaches a safepoint. Handles are made in the asking `thread`.
#pragma once

#include "support/map.h"
#include "vm/threads/thread.h"

// Calls `inspect` with a record that shows the frames and monitors of a java.lang.Thread of any kind, while that stands
// still. Returns false if it has none: it is not alive, or it is a virtual one that was just then being mounted.
typedef void Inspector(const Thread *target, void *context);
bool inspect_thread(Thread *thread, Handle object, Inspector *inspect, void *context);

// From each locked Object to the Thread that holds it. One search serves all the questions that are asked while the
// world stays stopped. The caller releases the map.
typedef Map MonitorOwners;
MonitorOwners inspect_monitor_owners(void);

// The monitor that the thread is entering or waiting on, or the blocker that it is parked with. Or NULL.
Handle inspect_awaited_lock(Thread *thread, const Thread *target);

// The java.lang.Thread that holds that lock, or NULL. `owners` is only read if the target has a `wanted_monitor`.
Handle inspect_lock_owner(Thread *thread, const MonitorOwners *owners, const Thread *target);

// The owner of a lock of java.util.concurrent; NULL if it is free, or if the object is no such lock.
Handle inspect_synchronizer_owner(Thread *thread, Object *object);

typedef struct {
    Handle object;
    int32_t depth; // The place in the stack trace of the frame that locked it; -1 if no frame is known to have.
} LockedMonitor;

typedef VECTOR(LockedMonitor) LockedMonitors;

// The newest comes first. The caller frees the items.
LockedMonitors inspect_locked_monitors(Thread *thread, const Thread *target);

// A deadlock is a cycle of threads in which each waits for a lock that the next one holds. The map, which the caller
// releases, leads from each Thread in such a cycle to the next.
Map inspect_deadlocks(bool with_synchronizers);

// In nanoseconds. These may be asked at any time, but mean nothing once the thread has ended.
int64_t inspect_cpu_time(const Thread *target);
int64_t inspect_user_time(const Thread *target);
