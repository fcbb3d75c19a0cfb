// What the program has done to the heap since the last pause: the slow path of the counting barrier.
//
// Of all the values that a slot holds between two pauses, only the first and the last change any count, since the
// others are counted and uncounted again. So the barrier logs a slot once, with the value that it had at the last pause
// (Levanoni and Petrank, "An On-the-Fly Reference Counting Garbage Collector for Java", 2001). A bit for each slot says
// that stores to it need no more logging. New memory starts with its bits set, and is logged as a whole.
#pragma once

#include "gc/heap/space.h"

void changes_initialize(char *heap, size_t size);

// Any thread may call it, before it uses the memory.
void changes_add_new_memory(Range memory);

// In a pause: has the barrier pass over a slot, until the changes are next taken.
void changes_ignore(HeapSlot *slot);

// In a pause: visits the changes and forgets them. If the visitors are NULL, it only forgets.
void changes_take(void (*visit_new)(Range memory), void (*visit_changed)(HeapSlot *slot, Object *former));

bool changes_are_pending(void);
