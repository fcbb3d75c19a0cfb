// An arena hands out zeroed memory piece by piece, and takes it all back at once. Any thread may allocate.
#pragma once

#include <pthread.h>

#include "support/base.h"

// The sums over several arenas. Any thread may read them with LOAD_RELAXED.
typedef struct {
    size_t used, reserved;
} ArenaAccount;

// A zeroed Arena is empty and ready for use.
typedef struct Arena {
    pthread_mutex_t lock;
    struct ArenaChunk *chunks;
    char *top, *end;
    size_t used, reserved; // Bytes handed out, and bytes taken from the C heap.
    ArenaAccount *account; // Or NULL.
} Arena;

// The result is aligned to 8 bytes.
void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
void arena_release(Arena *arena);

// Counts the arena's memory in `account` from now until it is released.
void arena_charge(Arena *arena, ArenaAccount *account);

// The sums wrap around, so a negated size is taken away.
void arena_account_add(ArenaAccount *account, size_t used, size_t reserved);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
