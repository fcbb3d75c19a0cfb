// Reference counts beside the heap: four bits for each word, of which those for an object's first word are used.
//
// A collector can then read and change a count without touching the object, and take away the counts of a whole stretch
// of memory at once. A count that has reached the largest value is *stuck*: it no longer says how many references there
// are, so it never changes again, and only a trace can free its object.
#pragma once

#include "gc/object.h"

enum { COUNT_BITS = 4, COUNT_STUCK = (1 << COUNT_BITS) - 1, BYTES_PER_COUNT_BYTE = 2 * OBJECT_ALIGNMENT };

typedef struct {
    uintptr_t bias; // The byte for an address is at bias + address / BYTES_PER_COUNT_BYTE.
} CountTable;

ALWAYS_INLINE uint8_t *count_byte(CountTable table, const void *address) {
    return (uint8_t *)(table.bias + (uintptr_t)address / BYTES_PER_COUNT_BYTE);
}

ALWAYS_INLINE unsigned count_shift(const void *address) {
    return (uintptr_t)address / OBJECT_ALIGNMENT % 2 * COUNT_BITS;
}

ALWAYS_INLINE unsigned count_get(CountTable table, const void *object) {
    return LOAD_RELAXED(count_byte(table, object)) >> count_shift(object) & COUNT_STUCK;
}

// For one thread at a time. Others may be reading.
ALWAYS_INLINE void count_lower(CountTable table, const void *object) {
    assert(count_get(table, object) > 0);
    STORE_RELEASE(count_byte(table, object), *count_byte(table, object) - (1 << count_shift(object)));
}

// Adds as much of `amount` as fits, and returns the count before. With `parallel`, other workers may be doing so too.
ALWAYS_INLINE unsigned count_raise(CountTable table, bool parallel, const void *object, unsigned amount) {
    uint8_t *byte = count_byte(table, object), bits = LOAD_RELAXED(byte);
    for (unsigned shift = count_shift(object);;) {
        unsigned count = bits >> shift & COUNT_STUCK;
        if (count == COUNT_STUCK) return count;
        uint8_t raised = (uint8_t)(bits + (MIN(amount, COUNT_STUCK - count) << shift));
        if (!parallel) return *byte = raised, count;
        if (COMPARE_AND_SWAP(byte, &bits, raised)) return count;
    }
}
