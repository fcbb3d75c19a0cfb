// A mark bitmap has one bit for each 8-byte word of the heap. Marks kept beside the objects leave their headers alone,
// and let a collector pass over dead memory without reading it.
#pragma once

#include "gc/object.h"

enum { BITMAP_CELL_BITS = 64, BITMAP_CELL_SPAN = BITMAP_CELL_BITS * OBJECT_ALIGNMENT };

typedef struct {
    char *base;
    uint64_t *cells;
} Bitmap;

// It covers the whole heap, and all bits start clear.
void bitmap_initialize(Bitmap *bitmap, char *heap, size_t size);

ALWAYS_INLINE size_t bitmap_index(const Bitmap *bitmap, const void *address) {
    return (size_t)((const char *)address - bitmap->base) / OBJECT_ALIGNMENT;
}

ALWAYS_INLINE bool bitmap_test(const Bitmap *bitmap, const void *address) {
    size_t index = bitmap_index(bitmap, address);
    return LOAD_RELAXED(&bitmap->cells[index / BITMAP_CELL_BITS]) >> (index % BITMAP_CELL_BITS) & 1;
}

// Sets the bits of `size` bytes, at least one word. Other threads may read the bitmap meanwhile, but not write it.
ALWAYS_INLINE void bitmap_set(Bitmap *bitmap, const void *address, size_t size) {
    assert(size >= OBJECT_ALIGNMENT && (const char *)address >= bitmap->base);
    size_t first = bitmap_index(bitmap, address), last = first + size / OBJECT_ALIGNMENT - 1;
    uint64_t *cell = &bitmap->cells[first / BITMAP_CELL_BITS], *last_cell = &bitmap->cells[last / BITMAP_CELL_BITS];
    uint64_t bits = UINT64_MAX << (first % BITMAP_CELL_BITS);
    for (; cell < last_cell; cell++, bits = UINT64_MAX) STORE_RELAXED(cell, *cell | bits);
    STORE_RELAXED(cell, *cell | (bits & UINT64_MAX >> (BITMAP_CELL_BITS - 1 - last % BITMAP_CELL_BITS)));
}

// The same for several workers at once. Returns false, to all but one, if they race for the same object. Only its first
// and last cell can be shared with other objects.
ALWAYS_INLINE bool bitmap_claim(Bitmap *bitmap, const void *address, size_t size) {
    assert(size >= OBJECT_ALIGNMENT && (const char *)address >= bitmap->base);
    size_t first = bitmap_index(bitmap, address), last = first + size / OBJECT_ALIGNMENT - 1;
    uint64_t *cell = &bitmap->cells[first / BITMAP_CELL_BITS], *last_cell = &bitmap->cells[last / BITMAP_CELL_BITS];
    uint64_t head = UINT64_MAX << (first % BITMAP_CELL_BITS);
    uint64_t tail = UINT64_MAX >> (BITMAP_CELL_BITS - 1 - last % BITMAP_CELL_BITS);
    if (cell == last_cell) head &= tail;
    if (__atomic_fetch_or(cell, head, __ATOMIC_RELAXED) & head) return false;
    if (cell == last_cell) return true;
    while (++cell < last_cell) STORE_RELAXED(cell, UINT64_MAX);
    __atomic_fetch_or(cell, tail, __ATOMIC_RELAXED);
    return true;
}

// The opposite of bitmap_set.
ALWAYS_INLINE void bitmap_unset(Bitmap *bitmap, const void *address, size_t size) {
    assert(size >= OBJECT_ALIGNMENT && (const char *)address >= bitmap->base);
    size_t first = bitmap_index(bitmap, address), last = first + size / OBJECT_ALIGNMENT - 1;
    uint64_t *cell = &bitmap->cells[first / BITMAP_CELL_BITS], *last_cell = &bitmap->cells[last / BITMAP_CELL_BITS];
    uint64_t bits = UINT64_MAX << (first % BITMAP_CELL_BITS);
    for (; cell < last_cell; cell++, bits = UINT64_MAX) *cell &= ~bits;
    *cell &= ~(bits & UINT64_MAX >> (BITMAP_CELL_BITS - 1 - last % BITMAP_CELL_BITS));
}

// Gives the bits of [start, end) this value, whatever they were. Other threads may be changing those around them.
void bitmap_fill_shared(Bitmap *bitmap, bool value, const char *start, const char *end);

// How many bytes of [start, end) are marked.
size_t bitmap_count(const Bitmap *bitmap, const char *start, const char *end);

// The first address in [start, end) whose bit is `value`, or `end`.
char *bitmap_find(const Bitmap *bitmap, bool value, const char *start, char *end);

// Clears every cell that [start, end) touches.
void bitmap_clear(Bitmap *bitmap, const char *start, const char *end);
