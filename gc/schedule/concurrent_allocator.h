// Allocation for the collectors that never stop the world because memory has run out: ZGC and Shenandoah. It is their
// counterpart of gc/schedule/slow_path.h, and tells the driver when to collect and how hard to try.
//
// A cycle is started early enough to end before the free regions do. If the program outruns it all the same, a thread
// that finds no memory *stalls*: it waits, while the other threads run on. Stalled threads stand in one queue and only
// the first may take a region, so none is overtaken for ever. Each collection that does not help that one is followed
// by a more thorough one, and after the last resort it gets an OutOfMemoryError.
#pragma once

#include "gc/heap/region_heap.h"
#include "gc/schedule/driver.h"
#include "gc/schedule/pacer.h"

// The driver's lock guards it.
typedef struct {
    Driver driver;
    RegionHeap *heap;
    void (*collect)(Cycle *cycle);
    Pacer pacer; // It counts regions.
    Waiter *stalled;
    unsigned efforts_spent;       // On the stall, since the program last got memory.
    uint64_t started_last_resort; // The driver's count of cycles when the last of that kind began.
} ConcurrentAllocator;

#define CONCURRENT_ALLOCATOR_FLAGS \
    "ConcGCThreads", "GCStressConcurrent", "SoftMaxHeapSize", "GCIdleDelay", "ZCollectionInterval"

// Chooses ConcGCThreads if the user did not. The driver will call `collect`.
void allocator_initialize(ConcurrentAllocator *allocator, RegionHeap *heap, GcOptions *options,
                          void (*collect)(Cycle *cycle));

// As Collector.allocate.
Object *allocator_allocate(ConcurrentAllocator *allocator, Mutator *mutator, size_t size);

// They bracket the work that has to be done before the program gets new memory. The pacer learns its duration.
void allocator_cycle_begins(ConcurrentAllocator *allocator);
void allocator_cycle_ends(ConcurrentAllocator *allocator);

// Lets a stalled thread try again, after regions have been freed. A plan that frees many in a row calls it once, at the
// end: woken for each, the thread would take the collector's processor, fill that one region, and stall again.
void allocator_wake_stalled(ConcurrentAllocator *allocator);

// For a plan that can run a usual collection in the middle of a long one. Returns whether one is needed now.
bool allocator_wants_usual(ConcurrentAllocator *allocator, Request *request);
