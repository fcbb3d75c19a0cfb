// The heap verifier checks what every collection relies on, and ends the process at the first fault, naming it:
//
//   - Every object has a sound header, and lies within its space.
//   - Every root and every slot is null or refers to the start of an object. So a marking has missed nothing.
//   - Every old slot that refers to a young object lies on a dirty card, and every old card knows its first object.
//   - Under reference counting, every slot that refers to a new object is new itself, or has been logged.
#pragma once

#include "gc/heap/free_lists.h"
#include "gc/trace/evacuator.h"
#include "gc/trace/verdict.h"

typedef struct {
    const char *name;
    Range range;
    bool is_old; // Its cards are scanned.
    Unswept unswept;
} VerifiedSpace;

typedef struct {
    VECTOR(VerifiedSpace) spaces;
    const Areas *areas; // Says what is young. NULL if no space is old.
    // Whether a remembered set has this old slot, whose card is clean and whose target is in a remembered area.
    bool (*is_remembered)(HeapSlot *slot, Object *target);
} VerifiedHeap;

static inline void verifier_add(VerifiedHeap *heap, const Space *space, bool is_old, Unswept unswept) {
    VECTOR_PUSH(&heap->spaces, (VerifiedSpace){space->name, space_objects(space), is_old, unswept});
}

// Also frees the list of spaces.
void verifier_check(VerifiedHeap *heap);

// For a heap that is one space on free lists.
void verifier_check_free_lists(const FreeLists *lists);

// ---- Shared with the verifier that traces ----

// Returns what is wrong with the header of an object in a space that ends at `end`, or NULL.
const char *verifier_header_fault(Object *object, const char *end);

const char *verifier_root_name(RootKind kind);
