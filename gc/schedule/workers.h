// The collector's own threads. Most are workers, which share the work of a pause or of a concurrent phase. The thread
// that hands out a task is worker 0. There is one pool, since the threads are the process's and only one task runs at a
// time.
#pragma once

#include "gc/events.h"

enum { MOST_WORKERS = 256 };

typedef void WorkerTask(unsigned worker, void *context);

// Chooses ParallelGCThreads if the user did not, and returns it.
unsigned workers_choose_count(GcOptions *options);

// Runs the task on the caller, and on up to `count - 1` helpers. To wake a thread costs more than a small task does, so
// they are called only once the caller has counted some work, and those that come after it has finished stay out. So
// the caller must be able to do all of the task alone.
void workers_run(unsigned count, WorkerTask *task, void *context);

// The same for items that are numbered from 0. `weight` is the work to count for each.
typedef void ItemTask(size_t item, void *context);
void workers_for_each(unsigned count, size_t item_count, size_t weight, ItemTask *task, void *context);

// Hands out the numbers from 0 up, each to one worker. It polls, as below.
size_t workers_claim(size_t *next);

// ---- Counting the work ----

// Times tell how well a pause would scale only on a machine that has the processors. Counts tell it on any. The unit is
// about what it takes to trace one object, or to visit one root.
extern __thread struct WorkerState {
    unsigned index; // 0 outside a task.
    size_t units;   // All that this thread has counted.
} this_worker;

// What a unit is worth in bytes of the heap: to trace, to copy, or to read the marks or the cards of.
enum {
    TRACED_BYTES_PER_UNIT = 64,
    MOVED_BYTES_PER_UNIT = 256,
    MARKED_BYTES_PER_UNIT = 8 * KB,
    CARDED_BYTES_PER_UNIT = 128 * KB
};

ALWAYS_INLINE void workers_count(size_t units) { this_worker.units += units; }

// A worker calls this now and then, with no lock held. It may wake the helpers, or wait for them.
void workers_poll(void);

// With more workers than processors, one does in its time slice what should have been shared. Under
// -XX:+GCWorkersInLockstep none gets ahead of the others, as if each had a processor. One that has no work must then
// not sleep but call this, which counts the wait. It returns false if they are not in lockstep.
bool workers_idle_in_lockstep(void);

// They bracket a pause, on the thread that runs it.
void workers_begin_counting(void);
SharedWork workers_end_counting(void);

// Starts a thread of the collector's own, which takes no signals and never ends.
void workers_start_thread(const char *name, void *(*run)(void *argument), void *argument);

// Each such thread calls the first as it starts. The second gives their processor time so far, in nanoseconds.
void workers_count_cpu_time(void);
int64_t workers_cpu_time(void);
