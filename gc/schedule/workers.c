// Workers start when they are first needed, and sleep between tasks.
#include "gc/schedule/workers.h"

#include <pthread.h>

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

static void *serve(UNUSED void *argument) {
    workers_count_cpu_time();
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (pool.unassigned == 0) pthread_cond_wait(&pool.posted, &pool.lock);
        unsigned worker = pool.unassigned--;
        pthread_mutex_unlock(&pool.lock);
        pool.task(worker, pool.context);
        pthread_mutex_lock(&pool.lock);
        if (--pool.unfinished == 0) pthread_cond_signal(&pool.finished);
    }
    return NULL;
}

void workers_run(unsigned count, WorkerTask *task, void *context) {
    assert(count >= 1 && count <= MOST_WORKERS);
    if (count == 1) return task(0, context);
    for (; pool.started < count - 1; pool.started++) workers_start_thread("GC Thread", serve, NULL);
    pthread_mutex_lock(&pool.lock);
    assert(pool.unfinished == 0);
    pool.task = task;
    pool.context = context;
    pool.unassigned = pool.unfinished = count - 1;
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(&pool.posted);

    task(0, context);
    pthread_mutex_lock(&pool.lock);
    while (pool.unfinished > 0) pthread_cond_wait(&pool.finished, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}
