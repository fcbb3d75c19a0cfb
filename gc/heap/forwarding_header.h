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
