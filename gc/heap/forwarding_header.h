// An object that has been copied says in its old header where the copy is, as an offset from the heap's base.
#pragma once

#include "gc/object.h"

#define FORWARDING_MASK ((((uint64_t)1 << HEADER_SHAPE_SHIFT) - 1) & ~(uint64_t)(OBJECT_ALIGNMENT - 1))

// In a header that is not forwarded: the object has failed evacuation, and stays where it is. It is one of the bits
// that only the reference-counting collector uses otherwise.
#define HEADER_FAILED ((uint64_t)1 << HEADER_COUNT_SHIFT)

ALWAYS_INLINE uint64_t header_forwarded_to(uint64_t header, const char *base, const char *copy) {
    assert(!(header & HEADER_FORWARDED) && ((uint64_t)(copy - base) & ~FORWARDING_MASK) == 0);
    return (header & ~FORWARDING_MASK) | (uint64_t)(copy - base) | HEADER_FORWARDED;
}

ALWAYS_INLINE Object *header_forwardee(uint64_t header, char *base) {
    assert(header & HEADER_FORWARDED);
    return (Object *)(base + (header & FORWARDING_MASK));
}

// The caller then writes the copy's header. Most objects are small, and two moves that may overlap copy them faster
// than a call would.
ALWAYS_INLINE void object_copy_bytes(char *to, const char *from, size_t size) {
#ifdef __SANITIZE_THREAD__
    // To TSan, a losing worker's failed compare-and-swap writes the header.
    return (void)memcpy(to + OBJECT_HEADER_SIZE, from + OBJECT_HEADER_SIZE, size - OBJECT_HEADER_SIZE);
#endif
    if (size <= 16) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size <= 32) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size <= 64) {
        memcpy(to, from, 32);
        memcpy(to + size - 32, from + size - 32, 32);
    } else {
        memcpy(to, from, size);
    }
}
