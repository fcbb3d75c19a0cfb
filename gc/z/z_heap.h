// The parts that ZGC's plan owns, and that all its files work on. ZGC calls a region a page.
#pragma once

#include "gc/schedule/concurrent_allocator.h"
#include "gc/trace/relocation.h"
#include "gc/trace/snapshot_marking.h"
#include "gc/z/colours.h"

typedef struct {
    RegionHeap heap;
    ConcurrentAllocator allocator;
    Marker markers[GENERATION_COUNT];
    RelocationSet relocation[GENERATION_COUNT];
    CopyTarget targets[AGE_OLD + 1];
    SatbLog satb; // It serves both markers.
} ZParts;

extern ZParts z;
static Regions *const regions = &z.heap.regions;

// The set that knows where the object of a reference with these bits is now, or NULL if it has not moved. A page may be
// in both, from an old life and then a young one. A reference from the young life is later than the old generation's
// swap.
ALWAYS_INLINE const RelocationSet *z_relocation_for(uintptr_t bits) {
    Object *object = coloured_address(bits);
    if (!object) return NULL;
    if (colours_are_bad_in(bits, OLD) && relocation_has_page_of(&z.relocation[OLD], object)) return &z.relocation[OLD];
    return colours_are_bad_in(bits, YOUNG) ? &z.relocation[YOUNG] : NULL;
}
