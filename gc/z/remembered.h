// The remembered set: a bit for each slot of the old generation that may refer to a young object.
//
// There are two bitmaps. When a young marking starts they change places: the marking reads and empties the one that has
// been filled, while the program fills the other. So neither waits, and the marking sees the set as it was at its
// start.
#pragma once

#include "gc/z/z_heap.h"

void remembered_initialize(void);

// Any thread may call these. An object that arrives in the old generation has all its slots added.
void remembered_add(const HeapSlot *slot);
void remembered_add_object(Object *object);

bool remembered_contains(const HeapSlot *slot);

// In the pause that starts a young marking.
void remembered_swap(void);

// Greys the young objects that the former set refers to, and carries over the slots that are still needed.
void remembered_scan(Marker *young);

// After an old marking. A dead object's slots may lead to memory that has been used again.
void remembered_forget_dead(const Region *page);

// For a page whose objects move.
void remembered_forget_all(const Region *page);
