// The collector's own threads. Most are workers, which share the work of a pause or of a concurrent phase. The thread
// that hands out a task is worker 0. There is one pool, since the threads are the process's and only one task runs at a
// time.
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

// Each such thread calls the first as it starts. The second gives their processor time so far, in nanoseconds.
void workers_count_cpu_time(void);
int64_t workers_cpu_time(void);
