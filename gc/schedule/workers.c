// Workers start when they are first needed, and sleep between tasks.
#include "gc/schedule/workers.h"

#include <pthread.h>
#include <semaphore.h>

#include "gc/collector.h"
#include "gc/host.h"
#include "support/background.h"
#include "support/clock.h"
#include "support/processors.h"

static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    WorkerTask *task;
    void *context;
    unsigned started;    // Threads, not counting the caller.
    unsigned unassigned; // Worker numbers from 1 up to this have yet to be taken.
    unsigned unfinished;
    unsigned uncalled;     // Helpers that the present task may yet call.
    unsigned in_lockstep;  // How many workers are, or 0.
    size_t units, longest; // Of the present task.
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER, .finished = PTHREAD_COND_INITIALIZER};

// HotSpot's rule: every processor up to eight, and five in eight of the rest.
unsigned workers_choose_count(GcOptions *options) {
    unsigned processors = processors_available();
    if (!options->parallel_gc_threads)
        options->parallel_gc_threads = processors <= 8 ? processors : MIN(8 + (processors - 8) * 5UL / 8, MOST_WORKERS);
    if (options->parallel_gc_threads > MOST_WORKERS)
        fail("-XX:ParallelGCThreads is %lu, and must be from 1 to %d", options->parallel_gc_threads, MOST_WORKERS);
    return (unsigned)options->parallel_gc_threads;
}

// ---- Threads, and their processor time ----

static VECTOR(clockid_t) cpu_clocks; // The pool's lock guards it.

void workers_start_thread(const char *name, void *(*run)(void *argument), void *argument) {
    int error = background_thread_start(name, run, argument);
    if (error) fail("Could not start a thread for the collector (%s)", strerror(error));
}

void workers_count_cpu_time(void) {
    clockid_t clock;
    pthread_mutex_lock(&pool.lock);
    if (pthread_getcpuclockid(pthread_self(), &clock) == 0) VECTOR_PUSH(&cpu_clocks, clock);
    pthread_mutex_unlock(&pool.lock);
}

int64_t workers_cpu_time(void) {
    int64_t time = 0;
    pthread_mutex_lock(&pool.lock);
    for (size_t i = 0; i < cpu_clocks.count; i++) time += clock_read(cpu_clocks.items[i]);
    pthread_mutex_unlock(&pool.lock);
    return time;
}

// ---- Tasks ----

enum { WORTH_HELP = 1000, LOCKSTEP = 64 }; // In units of work.

__thread struct WorkerState this_worker;
static __thread bool is_in_task;
static __thread size_t units_at_start, time_at_start; // The second is by the lockstep's clocks, and so is `idle_time`.
static __thread size_t idle_time;

static size_t clocks[MOST_WORKERS]; // In lockstep: how far each worker has come. SIZE_MAX if it is not working.
static sem_t turns[MOST_WORKERS];   // Only one runs at a time, and passes the turn to the one that is furthest behind.
static SharedWork counted;
static size_t units_before_pause, callers_shared_units;

static size_t units_in_task(void) { return this_worker.units - units_at_start; }

static unsigned furthest_behind(void) {
    unsigned last = 0;
    for (unsigned i = 1; i < pool.in_lockstep; i++)
        if (clocks[i] < clocks[last]) last = i;
    return last;
}

static void await_turn(unsigned index) {
    while (sem_wait(&turns[index]) != 0) {
    }
}

// Returns with the pool's lock.
static void take_part(unsigned index, size_t time) {
    this_worker.index = index;
    is_in_task = true;
    units_at_start = this_worker.units;
    time_at_start = time;
    idle_time = 0;
    pool.task(index, pool.context);
    is_in_task = false;
    clocks[index] = SIZE_MAX;
    if (pool.in_lockstep && clocks[furthest_behind()] != SIZE_MAX) sem_post(&turns[furthest_behind()]);
    pthread_mutex_lock(&pool.lock);
    pool.units += units_in_task();
    pool.longest = MAX(pool.longest, time + units_in_task() + idle_time);
}

static void *serve(UNUSED void *argument) {
    workers_count_cpu_time();
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (pool.unassigned == 0) pthread_cond_wait(&pool.posted, &pool.lock);
        unsigned index = pool.unassigned--;
        pool.unfinished++;
        pthread_mutex_unlock(&pool.lock);
        if (pool.in_lockstep) await_turn(index);
        take_part(index, pool.in_lockstep ? WORTH_HELP : 0);
        if (--pool.unfinished == 0) pthread_cond_signal(&pool.finished);
    }
    return NULL;
}

static void call_helpers_if_worthwhile(void) {
    if (this_worker.index != 0 || !is_in_task || pool.uncalled == 0 || units_in_task() < WORTH_HELP) return;
    for (; pool.started < pool.uncalled; pool.started++) workers_start_thread("GC Thread", serve, NULL);
    pthread_mutex_lock(&pool.lock);
    pool.in_lockstep = gc_options.workers_in_lockstep ? pool.uncalled + 1 : 0;
    for (unsigned i = 0; i < pool.in_lockstep; i++) {
        clocks[i] = WORTH_HELP;
        sem_init(&turns[i], 0, 0);
    }
    pool.unassigned = pool.uncalled;
    pool.uncalled = 0;
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(&pool.posted);
}

void workers_poll(void) {
    call_helpers_if_worthwhile();
    if (LIKELY(!is_in_task || !pool.in_lockstep)) return;
    size_t now = time_at_start + units_in_task() + idle_time;
    clocks[this_worker.index] = now;
    unsigned last = furthest_behind();
    if (clocks[last] + LOCKSTEP >= now) return;
    sem_post(&turns[last]);
    await_turn(this_worker.index);
}

bool workers_idle_in_lockstep(void) {
    if (!is_in_task || !pool.in_lockstep) return false;
    idle_time += LOCKSTEP;
    workers_poll();
    return true;
}

void workers_run(unsigned count, WorkerTask *task, void *context) {
    assert(count >= 1 && count <= MOST_WORKERS && !is_in_task);
    if (count == 1) return task(0, context);
    pool.task = task;
    pool.context = context;
    pool.uncalled = count - 1;
    pool.units = pool.longest = pool.in_lockstep = 0;
    take_part(0, 0);
    if (!pool.in_lockstep) pool.unassigned = 0;
    while (pool.unassigned + pool.unfinished > 0) pthread_cond_wait(&pool.finished, &pool.lock);
    counted.workers = MAX(counted.workers, count);
    counted.parallel += pool.units;
    counted.longest += pool.longest;
    callers_shared_units += units_in_task();
    pthread_mutex_unlock(&pool.lock);
}

size_t workers_claim(size_t *next) {
    workers_poll();
    return __atomic_fetch_add(next, 1, __ATOMIC_RELAXED);
}

typedef struct {
    size_t next, count, weight;
    ItemTask *task;
    void *context;
} Items;

static void run_items(UNUSED unsigned worker, void *context) {
    Items *items = context;
    for (size_t item; (item = workers_claim(&items->next)) < items->count;) {
        workers_count(items->weight);
        if (item + 1 < items->count) call_helpers_if_worthwhile();
        items->task(item, items->context);
    }
}

void workers_for_each(unsigned count, size_t item_count, size_t weight, ItemTask *task, void *context) {
    workers_run(count, run_items, &(Items){0, item_count, weight, task, context});
}

// Here the parts are numbered from 1.
bool parts_next_is_mine(Parts *parts) {
    if (!parts->scan) return true;
    if (parts->claimed == parts->passed) parts->claimed = workers_claim(&parts->scan->next_part) + 1;
    return ++parts->passed == parts->claimed;
}

void workers_begin_counting(void) {
    counted = (SharedWork){0};
    units_before_pause = this_worker.units;
    callers_shared_units = 0;
}

SharedWork workers_end_counting(void) {
    counted.serial = this_worker.units - units_before_pause - callers_shared_units;
    return counted;
}
