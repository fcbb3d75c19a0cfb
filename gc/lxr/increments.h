// The work of a pause: to count the references that the program has made since the last one.
//
// They are in the roots, in the logged slots, and in the young objects that those lead to. A young object that gets its
// first count is *promoted*: it is copied if there is room, its slots are counted in turn, and the barrier watches them
// from then on. So this is a young collection and the first half of reference counting in one.
//
//   - A thread's root is counted for one interval, and uncounted after the next pause. If the thread has long been
//     idle, it goes by the next rule instead.
//   - Any other Root makes its object's count stick. There is no barrier to tell when it is overwritten, and so no
//   later
//     pause need visit it. That goes for weak ones too, and a referent counts like any slot. Only a trace clears them.
#pragma once

#include "gc/heap/field_log.h"

typedef VECTOR(Object *) Objects;

void increments_initialize(unsigned worker_count);

// Counts the present values of the changes from `first` on, and the recent roots. `marks` says that a trace is under
// way.
void increments_run(const ChangeBuffers *changes, size_t first, bool marks, CountingWork *work);

// After a compaction: counts everything that the roots reach, and moves nothing.
void increments_recount(void);

// The objects that have been counted for threads' roots. Whoever uncounts them takes them out.
Objects *increments_rooted(void);
