// What the VM knows of java.lang.VirtualThread.
//
// A virtual thread is Java code of the JDK's: a continuation (vm/stack/continuation.h), which a scheduler mounts on a
// platform thread, its carrier. It unmounts by itself when it parks. Only a monitor is the VM's business. So there the
// VM sets the thread's state and unmounts it, and later hands it to a thread of the JDK's, which has it scheduled.
#pragma once

#include "vm/threads/thread.h"

// The states that the VM reads or sets, under the names of the class's constants.
#define VIRTUAL_STATES(X) \
    X(RUNNING) X(PARKED) X(TIMED_PARKED) X(BLOCKING) X(BLOCKED) X(WAITING) X(WAIT) X(TIMED_WAITING) X(TIMED_WAIT)

typedef enum {
#define X(name) VIRTUAL_##name,
    VIRTUAL_STATES(X)
#undef X
} VirtualState;

// None of these reaches a safepoint.
bool object_is_virtual_thread(const Object *object);
bool virtual_thread_change(Object *virtual, VirtualState from, VirtualState to);

// What Thread.getState shows of an unmounted one.
ThreadStatus virtual_thread_status(Object *virtual);

// Whether the thread carries a virtual one that may unmount to wait for a monitor.
bool thread_may_unmount_for_monitor(const Thread *thread);

// Has a thread that waited for a monitor scheduled again.
void virtual_thread_unblock(Handle virtual);

// For the JDK's thread that does so, in native state: waits for the next. The caller deletes the global handle.
Handle virtual_thread_take_unblocked(void);
