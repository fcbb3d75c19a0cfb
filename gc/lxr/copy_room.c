#include "gc/lxr/copy_room.h"

static void retire(const CopyRoom *room, CopyBuffer *buffer) {
    Range copies = {buffer->hole.start, buffer->top};
    if (copies.start < copies.end) {
        Region *block = region_of(regions, copies.start);
        __atomic_add_fetch(&block->live, range_size(copies), __ATOMIC_RELAXED);
        STORE_RELAXED(&block_of(block)->has_counts, true);
        field_log_watch((Range){copies.start, (char *)align_up((uintptr_t)copies.end, LINE_SIZE)});
        if (room->marks) bitmap_fill_shared(&regions->bitmap, true, copies.start, copies.end);
    }
    buffer->hole = (Range){0};
    buffer->top = NULL;
}

// The blocks that a pause is about to free are not counted against it, so it may go past the heap's capacity.
char *copy_room_refill(CopyRoom *room, CopyBuffer *buffer, size_t size) {
    if (room->is_exhausted) return NULL;
    retire(room, buffer);
    buffer->hole = immix_next_hole(&buffer->cursor, size, BLOCK_SIZE);
    if (!buffer->hole.start) {
        pthread_mutex_lock(&immix.lock);
        Preference preference = buffer == &room->small ? PREFER_HOLES : PREFER_FREE_BLOCKS;
        buffer->hole = immix_take_lines(&buffer->cursor, size, BLOCK_SIZE, preference, regions->max_count);
        pthread_mutex_unlock(&immix.lock);
    }
    room->is_exhausted = !buffer->hole.start;
    return buffer->top = buffer->hole.start;
}

void copy_room_close(CopyRoom *room) {
    retire(room, &room->small);
    retire(room, &room->medium);
    *room = (CopyRoom){0};
}
