// The heap verifier checks what every collection relies on, and ends the process at the first fault, naming it:
//
//   - Every object has a sound header, and lies within its space.
//   - Every root and every slot is null or refers to the start of an object.
//   - Every old slot that refers to a young object lies on a dirty card, and every old card knows its first object.
#pragma once

#include "gc/parts/bitmap.h"
#include "gc/parts/space.h"

typedef struct {
    Space *const *spaces;
    size_t space_count;
    const Space *old; // The space that the card table remembers, or NULL.
    Bitmap *scratch;  // Clear before and after.
} VerifiedHeap;

void verifier_check(const VerifiedHeap *heap);
