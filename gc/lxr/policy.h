// LXR's decisions: when to pause, when to trace, and how large the heap is.
//
// A pause costs what has survived and what has been logged. So it comes when either is expected to have reached a
// small amount, and the heap's size has no part in its length.
#pragma once

#include "gc/events.h"

void lxr_policy_initialize(const GcOptions *options);

// With the heap's lock: whether the program may have more memory before the next pause, and that it has got some.
bool lxr_policy_allows_allocation(void);
void lxr_policy_count_allocation(size_t size);

// At the start of a pause that has no decrements left from the last.
bool lxr_policy_wants_trace(void);

// How much the trace that is starting may move.
size_t lxr_policy_start_trace(void);

// At the end of each counting pause, which began at that time of the monotonic clock.
void lxr_policy_record_pause(const CountingWork *work, int64_t start);

// Once the dead objects of a trace are gone, or after a full pause.
void lxr_policy_record_live(GcCause cause, bool was_compacted);

// Whether so little is free, though all else has been tried, that a compaction is worth its pause.
bool lxr_policy_wants_compaction(void);
