// The slow path of the counting barrier, for the collectors that count references.
//
// Of all the values that a slot holds between two pauses, only the first and the last change any count, since the
// others are counted and uncounted again. So the barrier logs a slot once, with the value that it had at the last pause
// (Levanoni and Petrank, "An On-the-Fly Reference Counting Garbage Collector for Java", 2001). A bit for each slot says
// that stores to it need no more logging. New memory starts with its bits set, since none of its slots is counted yet.
#pragma once

#include "gc/collector.h"

enum { CHANGES_PER_BUFFER = 256 };

// One thread fills it, with no lock.
typedef struct {
    size_t count;
    struct Change {
        HeapSlot *slot;
        Object *former;
    } entries[CHANGES_PER_BUFFER];
} ChangeBuffer;

typedef VECTOR(ChangeBuffer *) ChangeBuffers;

// There is one log, because the barrier names it.
void field_log_initialize(void);

// Any thread may call these. Stores to this memory are not logged, or are logged again.
void field_log_skip(Range memory);
void field_log_watch(Range memory);

// In a pause that has all logged slots watched again. So this may do the same to the slot's neighbours, with a plain
// store.
ALWAYS_INLINE void field_log_watch_again(const HeapSlot *slot) {
    STORE_RELAXED((uint8_t *)(gc_barriers.field_log.bias + ((uintptr_t)slot >> LOGGED_BYTE_SHIFT)), 0);
}

// At most this many slots have been logged since the log was last taken.
size_t field_log_size(void);

// In a pause: moves the log's buffers to the end of a list. The caller frees them, and has their slots watched again.
void field_log_take(ChangeBuffers *list);
