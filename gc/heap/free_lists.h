// Free lists let a space reuse the memory of dead objects without moving the live ones.
//
// Sweeping turns each run of unmarked words into a hole: a filler, linked into the list for its size. Allocation takes
// from a small hole rather than a large one, and goes above the space's top only when no hole will do.
//
// Sweeping is lazy: whoever finds the lists empty sweeps some more. Any thread may call these functions.
#pragma once

#include <pthread.h>

#include "gc/heap/sizing.h"
#include "gc/heap/walk.h"

// Each size below this has a list of its own, so the many small holes are never searched. The larger ones have a list
// for each power of two.
#define LARGE_HOLE (16 * KB)

enum { EXACT_LIST_COUNT = LARGE_HOLE / OBJECT_ALIGNMENT, FREE_LIST_COUNT = EXACT_LIST_COUNT + 64 };

typedef struct {
    Space *space;
    const Bitmap *live;
    // The most memory that the space may occupy, or 0 for all up to its limit. The whole pages within large holes do
    // not count, since they go back to the system. So a space with more addresses than this can still place a large
    // object when small survivors are scattered all over it.
    size_t budget;

    pthread_mutex_t lock;
    struct Hole *lists[FREE_LIST_COUNT];
    uint64_t occupied[FREE_LIST_COUNT / 64]; // A bit for each list that is not empty.
    size_t hole_count, in_spare_pages;
    bool pages_released;
    Range unswept;
    size_t holes_to_find; // The bytes that were free before this sweep, and that it has not come to yet.
} FreeLists;

// Takes from `least` to `most` bytes, as they are; or nothing.
Range free_lists_take(FreeLists *lists, size_t least, size_t most);
void free_lists_give_back(FreeLists *lists, Range unused);

// In a pause, after marking: forgets the holes, and makes the whole space unswept.
void free_lists_begin_sweep(FreeLists *lists);

// Sweeps a little. Returns false if nothing was left.
bool free_lists_sweep(FreeLists *lists);

// In a pause: how many more bytes the rest of the sweep will free.
size_t free_lists_unswept_garbage(const FreeLists *lists);

// In a pause that has compacted the space: forgets the holes, and any sweep under way.
void free_lists_reset(FreeLists *lists);

// After a whole sweep, for a space with a budget: lowers that towards the capacity, and gives free pages back.
void free_lists_shrink(FreeLists *lists, Shrinkage shrinkage);

static inline Unswept free_lists_unswept(const FreeLists *lists) {
    return (Unswept){lists->live, lists->unswept.start, lists->unswept.end};
}

// Emits the state of the free memory, up to a capacity.
void free_lists_report(FreeLists *lists, unsigned id, size_t capacity);
