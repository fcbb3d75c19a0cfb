// Allocation for the collectors that stop the world when memory has run out. The thread that finds no room runs the
// collection itself.
//
// Collecting is costly, and a full collection most of all. So the ways to find room are tried from the cheapest on:
//
//   1. Allocate without a lock, as by bumping a space's top.
//   2. Take the heap's lock and try again. Another thread may have collected during the wait.
//   3. Stop the world, collect the young generation, and try again.
//   4. Collect the whole heap, and try again.
//   5. If that has spared soft references, collect once more without sparing any.
//
// The world stays stopped from 3 to 5, so no other thread can take the room that a collection makes.
#pragma once

#include "gc/collector.h"

Object *slow_path_allocate(Mutator *mutator, size_t size);
void slow_path_collect(Mutator *mutator, GcCause cause, CollectionScope scope);

// For a plan with concurrent cycles: runs one from its start, and waits for its end.
void slow_path_collect_concurrently(Mutator *mutator, GcCause cause);

// Fills in a Collector, from the functions of its `slow_path` and the ReferenceProcessor of its full collection.
#define STOPS_THE_WORLD(try_allocate, collect_young, collect_full, references) \
    .allocate = slow_path_allocate, .collect = slow_path_collect,              \
    .slow_path = {try_allocate, collect_young, collect_full, &(references).spared_soft}
