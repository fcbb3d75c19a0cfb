#include "gc/schedule/driver.h"

#include <unistd.h>

#include "gc/host.h"
#include "gc/schedule/cycle.h"
#include "gc/schedule/workers.h"
#include "support/clock.h"

// Under stress the program gets this many microseconds between two cycles.
enum { STRESS_GAP = 1000 };

// ---- Taking turns with pauses ----

static void clear_flag(Driver *driver, bool *flag) {
    pthread_mutex_lock(&driver->lock);
    STORE_RELAXED(flag, false);
    pthread_mutex_unlock(&driver->lock);
    pthread_cond_broadcast(&driver->changed);
}

void driver_start_working(Driver *driver) {
    pthread_mutex_lock(&driver->lock);
    while (driver->suspended || driver->is_held) pthread_cond_wait(&driver->changed, &driver->lock);
    driver->working = true;
    pthread_mutex_unlock(&driver->lock);
}

void driver_stop_working(Driver *driver) { clear_flag(driver, &driver->working); }

// The driver looks at `suspended` only now and then, so that must be set before the wait.
void driver_suspend(Driver *driver) {
    pthread_mutex_lock(&driver->lock);
    STORE_RELAXED(&driver->suspended, true);
    while (driver->working) pthread_cond_wait(&driver->changed, &driver->lock);
    pthread_mutex_unlock(&driver->lock);
}

void driver_resume(Driver *driver) { clear_flag(driver, &driver->suspended); }

bool driver_abort(Driver *driver) {
    assert(gc_is_paused());
    bool was_live = driver->running && !driver->aborted;
    driver->aborted = true;
    return was_live;
}

// ---- The thread ----

static void begin_cycle(Driver *driver, unsigned id) {
    assert(!driver->running);
    driver->id = id;
    driver->aborted = false;
    driver->started++;
    STORE_RELAXED(&driver->running, true);
}

static void await_cycle(Driver *driver) {
    Request *request = &driver->request;
    while (!driver->running) {
        bool is_chosen = driver->choose && driver->choose(driver->owner, request);
        if (!is_chosen && driver->askers) *request = driver->askers->request;
        if (is_chosen || driver->askers) return begin_cycle(driver, pause_next_id());
        pthread_cond_wait(&driver->changed, &driver->lock);
    }
}

// One cycle serves all who had asked for the same before it began. Who came later may have made garbage since.
static void answer_askers(Driver *driver, Request done) {
    for (Waiter **link = &driver->askers, *asker; (asker = *link);) {
        bool is_same = asker->request.cause == done.cause && asker->request.scope == done.scope;
        if (is_same && asker->arrival < driver->started) {
            *link = asker->next;
            driver_answer(asker);
        } else {
            link = &asker->next;
        }
    }
}

static void *drive(void *argument) {
    Driver *driver = argument;
    workers_count_cpu_time();
    pthread_mutex_lock(&driver->lock);
    for (;;) {
        await_cycle(driver);
        Request request = driver->request;
        pthread_mutex_unlock(&driver->lock);
        driver_start_working(driver);
        driver->run(&(Cycle){driver, driver->id, request, .work = WORK_MAJOR, .prefix = ""});

        pthread_mutex_lock(&driver->lock);
        answer_askers(driver, request);
        STORE_RELAXED(&driver->running, false);
        driver->working = false;
        pthread_cond_broadcast(&driver->changed);
    }
    return NULL;
}

// A program that needs no cycle never has the thread.
static void start_thread_once(Driver *driver) {
    assert(lock_is_held(&driver->lock));
    if (!driver->has_thread) workers_start_thread("GC Driver", drive, driver);
    driver->has_thread = true;
}

void driver_wake(Driver *driver) {
    start_thread_once(driver);
    pthread_cond_broadcast(&driver->changed);
}

// ---- Asking for a cycle ----

// The thread can do nothing before the pause has ended, and driver_resume wakes it then.
void driver_start(Driver *driver, unsigned id, GcCause cause) {
    pthread_mutex_lock(&driver->lock);
    assert(gc_is_paused() && driver->suspended);
    driver->request = (Request){cause, .scope = COLLECT_CONCURRENT};
    driver->is_held = gc_options.is_repeatable;
    begin_cycle(driver, id);
    start_thread_once(driver);
    pthread_mutex_unlock(&driver->lock);
}

void driver_enqueue(const Driver *driver, Waiter **queue, Waiter *waiter) {
    *waiter = (Waiter){.woken = PTHREAD_COND_INITIALIZER, .request = waiter->request, .arrival = driver->started};
    while (*queue) queue = &(*queue)->next;
    *queue = waiter;
}

void driver_answer(Waiter *waiter) {
    waiter->is_answered = true;
    pthread_cond_signal(&waiter->woken);
}

void driver_collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    Driver *driver = gc_collector->driver;
    Waiter self = {.request = {cause, scope, .effort = EFFORT_USUAL}};
    int64_t start = clock_monotonic();
    host_enter_safe(mutator);
    pthread_mutex_lock(&driver->lock);
    driver_enqueue(driver, &driver->askers, &self);
    driver_wake(driver);
    while (!self.is_answered) pthread_cond_wait(&self.woken, &driver->lock);
    pthread_mutex_unlock(&driver->lock);
    host_leave_safe(mutator);
    // The program did not ask for these collections. It only defined a class, and had to wait for memory.
    if (cause == GC_CAUSE_METADATA_THRESHOLD || cause == GC_CAUSE_METADATA_CLEAR_SOFT)
        events_emit_stall(STALL_FOR_MEMORY, start);
}

uint64_t driver_await_rest(Driver *driver, Mutator *mutator) {
    host_enter_safe(mutator);
    pthread_mutex_lock(&driver->lock);
    if (driver->is_held) pthread_cond_broadcast(&driver->changed);
    driver->is_held = false;
    for (uint64_t latest = driver->started; driver->running && driver->started == latest;)
        pthread_cond_wait(&driver->changed, &driver->lock);
    uint64_t ended = driver->started - driver->running;
    pthread_mutex_unlock(&driver->lock);
    host_leave_safe(mutator);
    return ended;
}

// Verifying takes most of a collection's time, with the world stopped. The program then gets as much for itself.
static void *ask_for_cycles(void *argument) {
    Driver *driver = argument;
    workers_count_cpu_time();
    bool verifies = gc_options.verify_before_gc || gc_options.verify_after_gc;
    for (int64_t time = 0;;) {
        driver_await_rest(driver, NULL);
        usleep(STRESS_GAP + (verifies ? (useconds_t)(time / 1000) : 0));
        int64_t start = clock_monotonic();
        gc_collector->collect(NULL, GC_CAUSE_STRESS, COLLECT_CONCURRENT);
        time = clock_monotonic() - start;
    }
    return NULL;
}

void driver_start_stress(Driver *driver) {
    bool *started = &driver->has_stress_thread;
    if (!LOAD_RELAXED(started) && !__atomic_exchange_n(started, true, __ATOMIC_RELAXED))
        workers_start_thread("GC Stress", ask_for_cycles, driver);
}
