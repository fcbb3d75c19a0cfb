// What the program has done to the heap since the last pause: the slots that the barrier has logged
// (gc/heap/field_log.h), and the new memory, which is logged as a whole.
#pragma once

#include "gc/heap/field_log.h"

// Any thread may call it, before it uses the memory.
void changes_add_new_memory(Range memory);

// In a pause: has the barrier pass over a slot, until the changes are next taken.
void changes_ignore(HeapSlot *slot);

// In a pause: visits the changes and forgets them. If the visitors are NULL, it only forgets.
void changes_take(void (*visit_new)(Range memory), void (*visit_changed)(HeapSlot *slot, Object *former));

bool changes_are_pending(void);
