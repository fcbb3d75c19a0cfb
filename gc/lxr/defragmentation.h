// Counting frees objects where they lie, so in time many lines hold one small object and nothing else. Each trace
// therefore also empties a few of the worst blocks:
//
//   1. As it starts, the blocks are chosen. Nothing more is allocated in them.
//   2. The marker, and the pauses meanwhile, remember each slot that they find to refer into one.
//   3. The pause that ends it copies their live objects out, and corrects those slots and the roots.
//
// A remembered slot's object may die, and its line be used again for something that only looks like a reference. So
// each entry notes how often its line had been handed out, and is dropped if that has changed.
#pragma once

#include "gc/lxr/decrements.h"

void defragmentation_initialize(unsigned worker_count);

// In a pause, with no block taken. The chosen blocks have at most `budget` bytes to copy.
void defragmentation_choose(size_t budget);

// As MarkCounts.remember.
void defragmentation_remember(HeapSlot *slot);

// After the marking and before the sweep, which frees the old copies. Returns the bytes that it has moved.
size_t defragmentation_run(Decrements *decrements);

// Ahead of a compaction.
void defragmentation_cancel(void);
