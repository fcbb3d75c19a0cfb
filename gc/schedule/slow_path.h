// The way into a collection, for the plans in which the thread that needs one stops the world and runs it.
#pragma once

#include "gc/collector.h"
#include "gc/trace/references.h"

// Each function is called with the heap's lock, and returns NULL if it finds no room.
typedef struct {
    Object *(*without_collecting)(Mutator *mutator, size_t size);

    // These collect first, in a stopped world. A plan of one generation has no `after_young`.
    Object *(*after_young)(Mutator *mutator, size_t size);
    Object *(*after_full)(Mutator *mutator, size_t size, bool clear_all_soft);

    const ReferenceProcessor *references; // That of the full collection.
} SlowPath;

// Tries ever costlier ways to find room, and returns NULL if the heap is exhausted.
Object *slow_path_allocate(const SlowPath *path, Mutator *mutator, size_t size);

// Calls `collect` in a stopped world.
void slow_path_collect(void (*collect)(GcCause cause, CollectionScope scope), Mutator *mutator, GcCause cause,
                       CollectionScope scope);
