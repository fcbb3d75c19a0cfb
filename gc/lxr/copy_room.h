// Where one worker puts the objects that it copies in a pause. They fill the holes of recyclable blocks first, which
// leaves the free blocks to the program.
#pragma once

#include "gc/heap/field_log.h"
#include "gc/lxr/immix.h"

typedef struct {
    Cursor cursor;
    Range hole;
    char *top;
} CopyBuffer;

// Objects that are too large for holes have a buffer of their own. A zeroed one is ready for use.
typedef struct {
    CopyBuffer small, medium;
    bool is_exhausted;
    bool marks; // A trace is under way, and must count the copies as live.
} CopyRoom;

char *copy_room_refill(CopyRoom *room, CopyBuffer *buffer, size_t size);

ALWAYS_INLINE CopyBuffer *copy_buffer_for(CopyRoom *room, size_t size) {
    return size <= LARGEST_FOR_HOLES ? &room->small : &room->medium;
}

// Returns NULL for a large object, or if there is no room. It only says where: copy_room_commit takes the memory.
ALWAYS_INLINE char *copy_room_find(CopyRoom *room, size_t size) {
    if (UNLIKELY(size > BLOCK_SIZE / 2)) return NULL;
    CopyBuffer *buffer = copy_buffer_for(room, size);
    return LIKELY(size <= (size_t)(buffer->hole.end - buffer->top)) ? buffer->top
                                                                    : copy_room_refill(room, buffer, size);
}

ALWAYS_INLINE void copy_room_commit(CopyRoom *room, size_t size) {
    CopyBuffer *buffer = copy_buffer_for(room, size);
    immix_change_tenants((Object *)buffer->top, size, 1, false);
    buffer->top += size;
}

// At the end of a task. It is then as if zeroed.
void copy_room_close(CopyRoom *room);
