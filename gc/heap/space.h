// A space is a contiguous range that is filled from the bottom by bumping a pointer.
//
//     start            top              end                limit
//       | objects       | free           | room to grow      |
//
// Between the objects there may be zero words, the unused ends of TLABs. No header is zero, so a walk skips them.
// Any other unused memory below `top` is dressed up as an array, a filler, so that a walk can step over it.
//
// A collection cannot lower the top past a pinned array. It leaves a gap in front of that instead: a filler that is
// used for allocation when the top has reached the end.
#pragma once

#include "gc/collector.h"
#include "gc/heap/frontier.h"
#include "gc/heap/pins.h"

#define SPACE_GRANULE (64 * KB) // Spaces are sized and placed in multiples of this.

#define FILLER_LARGEST (8 * GB)

enum { SPACE_POISON = 0xBD };

typedef struct Space {
    const char *name; // For the verifier's messages.
    const char *role; // For gc/layout.h, if the name will not do.
    bool is_young;
    char *start, *top, *end, *limit;
    char *fresh;   // What lies above both this and `top` was never used, and is still zero.
    size_t holes;  // Bytes below `top` that are free again, in gaps or on free lists.
    size_t pinned; // Bytes that the last collection had to leave in it.
    VECTOR(Range) gaps;
    Frontier frontier; // Unused in a region.
} Space;

void space_initialize(Space *space, const char *name, char *start, size_t reserved);

static inline size_t space_extent(const Space *space) { return (size_t)(LOAD_RELAXED(&space->top) - space->start); }
static inline size_t space_used(const Space *space) {
    size_t extent = space_extent(space), holes = LOAD_RELAXED(&space->holes);
    return extent - MIN(holes, extent);
}
static inline size_t space_capacity(const Space *space) { return (size_t)(LOAD_RELAXED(&space->end) - space->start); }
static inline size_t space_reserved(const Space *space) { return (size_t)(space->limit - space->start); }
static inline size_t space_free(const Space *space) { return space_capacity(space) - space_used(space); }

static inline Range space_objects(const Space *space) { return (Range){space->start, space->top}; }

// Appends a space to the heap's figures, and adds it to the total.
void snapshot_add(HeapSnapshot *snapshot, const Space *space);

// Arrays that were pinned aside.
static inline bool space_is_empty(const Space *space) { return space_used(space) <= space->pinned; }

static inline bool space_contains(const Space *space, const void *address) {
    return range_contains(space_objects(space), address);
}

// Gets the pages for what the next pause will probably add to the space, but for none above `bound`.
static inline void space_prepare(Space *space, size_t size, char *bound) {
    char *top = LOAD_RELAXED(&space->top);
    frontier_prepare(&space->frontier, top, top + size, bound);
}

// Zeroes the memory of a new object or TLAB. The world may be stopped, so a large piece is only noted in the mutator,
// for gc_allocate_unzeroed to pass on.
void space_zero(Mutator *mutator, Range range);

// The part of a range, from its start, that has been used before and so needs zeroing.
static inline Range space_used_before(const Space *space, Range range) {
    return (Range){range.start, MAX(range.start, MIN(range.end, space->fresh))};
}

// Returns `size` bytes, zeroed in that way, or NULL. Any number of mutators may call it at once.
char *space_allocate(Mutator *mutator, Space *space, size_t size);

// Takes from `least` to `most` bytes below `bound`, as they are; or nothing. Any number of workers may call it at once.
Range space_take(Space *space, size_t least, size_t most, const char *bound);

// Gives back the unused end of what was taken. If others have taken more meanwhile, it becomes a filler.
void space_give_back(Space *space, Range unused);

// Is called once, before the host has taken any shape.
void space_create_filler_shapes(void);

// Makes a range one filler, and records it in the card table.
void space_fill(Range range);

bool space_is_filler(const Object *object);

// Raises the capacity to at least `capacity`, or as far as the limit allows. One thread at a time may call it.
void space_grow(Space *space, size_t capacity);

// Lowers the capacity towards `capacity`, but not below the top, and gives back the unused pages above `resident`.
void space_shrink(Space *space, size_t capacity, size_t resident);

// Moves the top after a collection. What is given up is poisoned.
void space_set_top(Space *space, char *top);

// After a collection, in this order: forgets the gaps, and makes new ones below the top.
void space_forget_gaps(Space *space);
void space_add_gap(Space *space, Range gap);

// Gives up all of the space but the pinned arrays.
void space_empty_around(Space *space, Pins pins);

// For memory whose objects are gone. It tells the recorder, and under stress overwrites the memory, so that a stale
// pointer fails at once.
void space_poison(Range range);
