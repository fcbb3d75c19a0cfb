// The parts that ZGC's plan owns, and that all its files work on. ZGC calls a region a page.
#pragma once

#include "gc/schedule/concurrent_allocator.h"
#include "gc/trace/snapshot_marking.h"
#include "gc/z/colours.h"

typedef struct {
    RegionHeap heap;
    ConcurrentAllocator allocator;
    Marker markers[GENERATION_COUNT];
    SatbLog satb; // It serves both markers.
} ZParts;

extern ZParts z;
static Regions *const regions = &z.heap.regions;
