// The threads that share the work of a pause. The thread that runs the pause is worker 0.
#pragma once

#include "gc/gc.h"

enum { MOST_WORKERS = 256 };

typedef void WorkerTask(unsigned worker, void *context);

// Chooses ParallelGCThreads if the user did not, and returns it.
unsigned workers_choose_count(GcOptions *options);

// Runs the task once on each of `count` workers, and waits for all.
void workers_run(unsigned count, WorkerTask *task, void *context);

// Hands out the numbers from 0 up, each to one worker.
static inline size_t workers_claim(size_t *next) { return __atomic_fetch_add(next, 1, __ATOMIC_RELAXED); }

// Starts a thread of the collector's own, which takes no signals and never ends.
void workers_start_thread(const char *name, void *(*run)(void *argument), void *argument);
