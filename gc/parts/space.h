// A space is a contiguous range that is filled from the bottom by bumping a pointer.
//
//     start            top              end                limit
//       | objects       | free           | room to grow      |
//
// Between the objects there may be zero words, the unused ends of TLABs. No header is zero, so a walk skips them.
#pragma once

#include "gc/object.h"

#define SPACE_GRANULE (64 * KB) // Spaces are sized and placed in multiples of this.

enum { SPACE_POISON = 0xBD };

typedef struct {
    const char *name;
    char *start, *top, *end, *limit;
    char *fresh; // What lies above both this and `top` was never used, and is still zero.
} Space;

void space_initialize(Space *space, const char *name, char *start, size_t reserved);

static inline size_t space_used(const Space *space) { return (size_t)(LOAD_RELAXED(&space->top) - space->start); }
static inline size_t space_capacity(const Space *space) { return (size_t)(LOAD_RELAXED(&space->end) - space->start); }
static inline size_t space_reserved(const Space *space) { return (size_t)(space->limit - space->start); }
static inline size_t space_free(const Space *space) { return space_capacity(space) - space_used(space); }
static inline bool space_is_empty(const Space *space) { return space_used(space) == 0; }

static inline bool space_contains(const Space *space, const void *address) {
    return (const char *)address >= space->start && (const char *)address < space->top;
}

// Returns `size` zeroed bytes, or NULL. Any number of mutators may call it at once.
char *space_allocate(Space *space, size_t size);

// Returns `size` bytes below `bound` as they are, or NULL. For a collector that has the space to itself.
ALWAYS_INLINE char *space_bump(Space *space, size_t size, const char *bound) {
    char *memory = space->top;
    if (size > (size_t)(bound - memory)) return NULL;
    space->top = memory + size;
    return memory;
}

// Raises the capacity to at least `capacity`, or as far as the limit allows. One thread at a time may call it.
void space_grow(Space *space, size_t capacity);

// Moves the top after a collection. Under stress, what is given up is poisoned, so a stale pointer fails at once.
void space_set_top(Space *space, char *top);
