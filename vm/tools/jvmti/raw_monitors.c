// Raw monitors: locks for agents, which any OS thread may use at any time.
//
// A debugger's agent makes a thread wait on one while it reports that thread's event, and suspends it meanwhile. So a
// suspended thread halts before it takes a raw monitor: afterwards, it would keep the lock from the agent itself.
#include "support/clock.h"
#include "vm/tools/jvmti/threads.h"

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t released, notified;
    pthread_t owner;
    unsigned count; // Zero while it is free.
} RawMonitor;

static bool is_own(const RawMonitor *monitor) {
    return monitor->count > 0 && pthread_equal(monitor->owner, pthread_self());
}

// A thread that is not safe is calling back in a pause.
static void acquire(RawMonitor *monitor, unsigned count) {
    Thread *thread = current_thread;
    for (;;) {
        while (monitor->count > 0) pthread_cond_wait(&monitor->released, &monitor->lock);
        if (!thread || !thread_is_summoned(thread) || !thread->safe) break;
        pthread_cond_signal(&monitor->released);
        pthread_mutex_unlock(&monitor->lock);
        suspension_wait(thread);
        pthread_mutex_lock(&monitor->lock);
    }
    monitor->owner = pthread_self();
    monitor->count = count;
}

static jvmtiError create(UNUSED jvmtiEnv *env, const char *name, jrawMonitorID *result) {
    CHECK(name && result, NULL_POINTER);
    RawMonitor *monitor = allocate_zeroed(1, sizeof *monitor);
    *monitor = (RawMonitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .notified = PTHREAD_COND_INITIALIZER};
    *result = (jrawMonitorID)monitor;
    return JVMTI_ERROR_NONE;
}

static void unlock(RawMonitor **monitor) { pthread_mutex_unlock(&(*monitor)->lock); }

// Declares `monitor`, and holds its inner lock until the function returns.
#define TAKE_MONITOR(id)                                                       \
    CHECK(id, INVALID_MONITOR);                                                \
    RawMonitor *monitor __attribute__((cleanup(unlock))) = (RawMonitor *)(id); \
    pthread_mutex_lock(&monitor->lock)

static jvmtiError check_not_held_by_another(jrawMonitorID id) {
    TAKE_MONITOR(id);
    return monitor->count == 0 || is_own(monitor) ? JVMTI_ERROR_NONE : JVMTI_ERROR_NOT_MONITOR_OWNER;
}

static jvmtiError destroy(UNUSED jvmtiEnv *env, jrawMonitorID id) {
    TRY(check_not_held_by_another(id));
    free(id);
    return JVMTI_ERROR_NONE;
}

static jvmtiError enter(UNUSED jvmtiEnv *env, jrawMonitorID id) {
    TAKE_MONITOR(id);
    if (is_own(monitor))
        monitor->count++;
    else
        acquire(monitor, 1);
    return JVMTI_ERROR_NONE;
}

static jvmtiError leave(UNUSED jvmtiEnv *env, jrawMonitorID id) {
    TAKE_MONITOR(id);
    CHECK(is_own(monitor), NOT_MONITOR_OWNER);
    if (--monitor->count == 0) pthread_cond_signal(&monitor->released);
    return JVMTI_ERROR_NONE;
}

// An interrupt does not end the wait, and stays pending for the program.
static jvmtiError wait_on(UNUSED jvmtiEnv *env, jrawMonitorID id, jlong millis) {
    TAKE_MONITOR(id);
    CHECK(is_own(monitor), NOT_MONITOR_OWNER);
    unsigned count = monitor->count;
    monitor->count = 0;
    pthread_cond_signal(&monitor->released);
    int64_t deadline = millis > 0 && millis < INT32_MAX ? deadline_after(millis * NANOS_PER_MILLI) : NO_DEADLINE;
    pthread_cond_clockwait(&monitor->notified, &monitor->lock, CLOCK_MONOTONIC,
                           &(struct timespec){deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND});
    acquire(monitor, count);
    return JVMTI_ERROR_NONE;
}

// Waking more threads than one is allowed, since a waiter must check its condition anyway.
static jvmtiError notify(UNUSED jvmtiEnv *env, jrawMonitorID id) {
    TAKE_MONITOR(id);
    CHECK(is_own(monitor), NOT_MONITOR_OWNER);
    pthread_cond_broadcast(&monitor->notified);
    return JVMTI_ERROR_NONE;
}

void jvmti_add_raw_monitors(JvmtiFunctions *table) {
    table->CreateRawMonitor = create;
    table->DestroyRawMonitor = destroy;
    table->RawMonitorEnter = enter;
    table->RawMonitorExit = leave;
    table->RawMonitorWait = wait_on;
    table->RawMonitorNotify = table->RawMonitorNotifyAll = notify;
}
