#include "support/arena.h"

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    char bytes[];
} ArenaChunk;

// Chunks grow with the arena, so that a large one seldom calls malloc; but slowly, since every class has an arena, and
// the rest of its last chunk is wasted.
#define SMALLEST_CHUNK (2 * KB)
#ifdef FUZZING
#define LARGEST_CHUNK 0 // Each piece is then a chunk, whose end ASan guards.
#else
#define LARGEST_CHUNK (256 * KB)
#endif

static char *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = allocate_zeroed(1, sizeof(ArenaChunk) + size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->reserved += size;
    return chunk->bytes;
}

static void *allocate_locked(Arena *arena, size_t size) {
    if (size > (size_t)(arena->end - arena->top)) {
        size_t chunk_size = MIN(MAX(arena->reserved / 8, SMALLEST_CHUNK), LARGEST_CHUNK);
        if (size > chunk_size / 2) return add_chunk(arena, size);
        arena->top = add_chunk(arena, chunk_size);
        arena->end = arena->top + chunk_size;
    }
    arena->top += size;
    return arena->top - size;
}

void *arena_allocate(Arena *arena, size_t size) {
    size = align_up(MAX(size, 1), 8);
    pthread_mutex_lock(&arena->lock);
    size_t reserved_before = arena->reserved;
    void *memory = allocate_locked(arena, size);
    arena->used += size;
    if (arena->account) arena_account_add(arena->account, size, arena->reserved - reserved_before);
    pthread_mutex_unlock(&arena->lock);
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    if (size > 0) memcpy(copy, bytes, size);
    return copy;
}

void arena_release(Arena *arena) {
    if (arena->account) arena_account_add(arena->account, -arena->used, -arena->reserved);
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (Arena){0};
}

void arena_charge(Arena *arena, ArenaAccount *account) {
    arena->account = account;
    arena_account_add(account, arena->used, arena->reserved);
}

void arena_account_add(ArenaAccount *account, size_t used, size_t reserved) {
    __atomic_add_fetch(&account->used, used, __ATOMIC_RELAXED);
    if (reserved) __atomic_add_fetch(&account->reserved, reserved, __ATOMIC_RELAXED);
}
