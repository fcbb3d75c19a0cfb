// java.lang.management.ThreadInfo. What it says is captured while the thread stands still. The objects are made
// afterwards, when the heap may be used again.
#pragma once

#include "vm/stack/backtrace.h"
#include "vm/stack/inspection.h"

typedef struct {
    Handle object; // The java.lang.Thread; NULL in a capture of no thread.
    int32_t state;
    Handle lock, lock_owner;
    int64_t blocked_count, waited_count, blocked_millis, waited_millis;
    Backtrace stack;
    LockedMonitors monitors;
    VECTOR(Handle) synchronizers;
} ThreadCapture;

// The target stands still. The second function needs a stopped world: it searches the whole heap, once for all the
// captures.
ThreadCapture thread_capture(Thread *thread, const Thread *target, const MonitorOwners *owners, size_t max_depth,
                             bool with_monitors);
void thread_capture_synchronizers(Thread *thread, ThreadCapture *captures, size_t count);

Handle thread_info_new(Thread *thread, const ThreadCapture *capture);
void thread_capture_free(ThreadCapture *capture);
