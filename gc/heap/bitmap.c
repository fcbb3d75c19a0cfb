// The operations on a mark bitmap that go through it a cell at a time.
#include "gc/heap/bitmap.h"

#include "gc/heap/memory.h"

void bitmap_initialize(Bitmap *bitmap, char *heap, size_t size) {
    size_t bytes = size / BITMAP_CELL_SPAN * sizeof(uint64_t);
    *bitmap = (Bitmap){.base = heap, .cells = memory_reserve_side_table(bytes)};
    memory_prefer_huge_pages(bitmap->cells, bytes);
}

char *bitmap_find(const Bitmap *bitmap, bool value, const char *start, char *end) {
    uint64_t invert = value ? 0 : UINT64_MAX;
    size_t index = bitmap_index(bitmap, start), end_index = bitmap_index(bitmap, end);
    for (; index < end_index; index = align_down(index, BITMAP_CELL_BITS) + BITMAP_CELL_BITS) {
        uint64_t bits = (bitmap->cells[index / BITMAP_CELL_BITS] ^ invert) >> (index % BITMAP_CELL_BITS);
        if (!bits) continue;
        index += (size_t)__builtin_ctzll(bits);
        return index < end_index ? bitmap->base + index * OBJECT_ALIGNMENT : end;
    }
    return end;
}

size_t bitmap_count(const Bitmap *bitmap, const char *start, const char *end) {
    if (start >= end) return 0;
    size_t first = bitmap_index(bitmap, start), last = bitmap_index(bitmap, end) - 1, words = 0;
    uint64_t mask = UINT64_MAX << (first % BITMAP_CELL_BITS);
    const uint64_t *cell = &bitmap->cells[first / BITMAP_CELL_BITS];
    for (; cell < &bitmap->cells[last / BITMAP_CELL_BITS]; cell++, mask = UINT64_MAX)
        words += (size_t)__builtin_popcountll(*cell & mask);
    mask &= UINT64_MAX >> (BITMAP_CELL_BITS - 1 - last % BITMAP_CELL_BITS);
    return (words + (size_t)__builtin_popcountll(*cell & mask)) * OBJECT_ALIGNMENT;
}

void bitmap_clear(Bitmap *bitmap, const char *start, const char *end) {
    size_t first = bitmap_index(bitmap, start) / BITMAP_CELL_BITS;
    size_t after = align_up(bitmap_index(bitmap, end), BITMAP_CELL_BITS) / BITMAP_CELL_BITS;
    memset(&bitmap->cells[first], 0, (after - first) * sizeof(uint64_t));
}

static void fill_cell(uint64_t *cell, bool value, uint64_t bits) {
    if (bits == UINT64_MAX)
        STORE_RELAXED(cell, value ? bits : 0);
    else if (value)
        __atomic_fetch_or(cell, bits, __ATOMIC_RELAXED);
    else
        __atomic_fetch_and(cell, ~bits, __ATOMIC_RELAXED);
}

void bitmap_fill_shared(Bitmap *bitmap, bool value, const char *start, const char *end) {
    if (start >= end) return;
    size_t first = bitmap_index(bitmap, start), last = bitmap_index(bitmap, end) - 1;
    uint64_t *cell = &bitmap->cells[first / BITMAP_CELL_BITS], *last_cell = &bitmap->cells[last / BITMAP_CELL_BITS];
    uint64_t bits = UINT64_MAX << (first % BITMAP_CELL_BITS);
    for (; cell < last_cell; cell++, bits = UINT64_MAX) fill_cell(cell, value, bits);
    fill_cell(cell, value, bits & UINT64_MAX >> (BITMAP_CELL_BITS - 1 - last % BITMAP_CELL_BITS));
}
