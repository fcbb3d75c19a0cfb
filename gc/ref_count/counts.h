// An object's count is the number of slots in the heap that refer to it. Roots are not counted, and neither is the
// referent of a java.lang.ref.Reference. Counts change only in pauses.
//
// The header has room for counts up to 15, which nearly all objects stay below. The excess of the others lies in a hash
// table, so every count is exact.
#pragma once

#include "gc/heap/free_list_heap.h"
#include "gc/heap/slots.h"

// The plan's heap.
extern FreeListHeap counted_heap;

typedef VECTOR(Object *) Objects;

// Every Reference that has been counted and not freed.
extern Objects counted_references;

void counts_initialize(void);

static inline bool count_is_zero(const Object *object) {
    return (object->header >> HEADER_COUNT_SHIFT & ((1U << HEADER_COUNT_BITS) - 1)) == 0;
}

void count_increment(Object *object);

// Returns whether the count has fallen to zero.
bool count_decrement(Object *object);

// The zero count table holds every live object whose count is zero, and some whose count has risen since.
void counts_add_zero(Object *object);

// Empties that table, and visits the objects whose count is still zero. The visitor must add none.
void counts_take_zero(void (*visit)(Object *object));

// Brings the counts up to date with what the program has changed, and marks the new objects as live.
CountingWork counts_update(void);

// After a trace and its sweep: counts the whole heap as if it were new.
void counts_rebuild(void);

// Checks each count against the slots, and ends the process at the first fault. It needs counts that are up to date.
void counts_verify(void);
