// The side table in which threads wait for monitors. monitor.h says why there is one.
//
// An object's identity hash leads to a queue. In it each object has a line for each kind of waiting, in the order of
// arrival. A line is a ring of Waiters, so joining and leaving take the same time however long it is.
//
// A queue's lock is never held across a safepoint. All functions but the first are for its holder.
#pragma once

#include "vm/threads/thread.h"

typedef struct WaitQueue WaitQueue;

WaitQueue *queue_lock(Thread *thread, Object *object);
void queue_unlock(WaitQueue *queue);

void queue_join(WaitQueue *queue, Waiter *waiter, Object *object, WaitKind kind);

// It ends with the waiter's kind set to `next`, which its thread may be watching. With any but WAIT_NONE the waiter
// goes to the end of that line.
void queue_leave(WaitQueue *queue, Waiter *waiter, WaitKind next);

// The one that has waited longest, or NULL.
Waiter *queue_first(WaitQueue *queue, Object *object, WaitKind kind);
