// The driver is the thread that runs a collector's concurrent cycles, one at a time, while the program goes on.
//
// A cycle comes about in one of three ways:
//   - A pause has done its first step, and hands the rest over: driver_start. G1 and CMS work like this.
//   - A thread asks for one and waits, as System.gc() does under ZGC: driver_collect.
//   - The driver decides for itself that one is due: `choose`.
//
// Other threads may stop the world in the middle of a cycle, for a young collection. Such a pause changes the very data
// that the cycle works on. So the two take turns: a pause first waits until the driver has *yielded*, which that does
// between any two small pieces of work. The collector's data then needs no further lock. A pause that collects the
// whole heap makes the cycle pointless, and *aborts* it.
//
// gc/schedule/cycle.h has the steps that a plan writes its cycle with.
#pragma once

#include "gc/collector.h"

typedef struct Cycle Cycle;

// A thread that waits, for a collection or for memory. The record lies on that thread's stack.
typedef struct Waiter {
    struct Waiter *next;
    pthread_cond_t woken;
    Request request;
    uint64_t arrival; // How many cycles had started before it came.
    bool has_failed;  // It has found no memory, and none has been freed since.
    bool is_answered; // Its collection has ended; or, if it waits for memory, there is none.
} Waiter;

typedef struct Driver {
    // ---- Set by the owner. The rest starts zeroed. ----
    void (*run)(Cycle *cycle);
    // May be NULL. Is asked with the lock, and with the last cycle's request. Returns whether it has written a new one.
    bool (*choose)(void *owner, Request *request);
    void *owner;

    pthread_mutex_t lock; // Guards the rest, and is never held across a safepoint.
    pthread_cond_t changed;
    Waiter *askers;
    uint64_t started; // Cycles so far.
    unsigned id;      // Of the latest,
    Request request;  // and why it runs.
    bool has_thread, has_stress_thread;
    bool running, aborted; // The first holds from the start of a cycle until `run` has returned.
    bool working;          // The thread is between two yields.
    bool suspended;        // A pause wants it to stay in a yield.
    bool is_held;          // -XX:+Repeatable: the cycle does not start until the program waits for its end.
} Driver;

// As Collector.collect. It waits for a cycle that starts after the call.
void driver_collect(Mutator *mutator, GcCause cause, CollectionScope scope);

// Waits for the end of any cycle that is running, and returns how many have ended so far.
uint64_t driver_await_rest(Driver *driver, Mutator *mutator);

// For -XX:+GCStressConcurrent. Starts, once, a thread that asks for the next cycle soon after one has ended.
void driver_start_stress(Driver *driver);

// ---- For pauses ----

void driver_suspend(Driver *driver);
void driver_resume(Driver *driver);

// Has the thread run a cycle with this number.
void driver_start(Driver *driver, unsigned id, GcCause cause);

// Returns whether there was a cycle to abort. The caller clears up after it.
bool driver_abort(Driver *driver);

// ---- For the driver's own thread ----

// They bracket a yield. In between, pauses may run.
void driver_stop_working(Driver *driver);
void driver_start_working(Driver *driver);

// ---- For the owner, with the lock ----

// Has `choose` asked again.
void driver_wake(Driver *driver);

void driver_enqueue(const Driver *driver, Waiter **queue, Waiter *waiter);
void driver_answer(Waiter *waiter);
