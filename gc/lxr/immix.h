// The Immix heap (Blackburn and McKinley, 2008): *blocks* of 32 KB, each cut into *lines* of 256 bytes.
//
//     block   | live | free | free | live | live | free | free | free | ...
//                    '--- hole ----'             '------- hole -------'
//
// Memory is reused by the line. A run of free lines is a *hole*, and is filled by bumping a pointer. So allocation is
// as quick as in a heap that is compacted, and yet an object can be freed where it lies. A block is a region of
// gc/heap/regions.h, and an object of over half a block has blocks of its own.
//
// A line is free if no object with a count touches it. A young object has no count. So its line is free again after the
// next pause, with no work at all, unless that pause finds the object alive.
//
// Invariant: a block that has been allocated in since the last pause is *taken*. Its lines only look free, so nothing
// else may use it.
#pragma once

#include "gc/heap/count_table.h"
#include "gc/heap/regions.h"
#include "gc/heap/watch.h"

#define BLOCK_SIZE (32 * KB)
// A larger object would skip too many holes, and goes to a free block if it can.
enum { LARGEST_FOR_HOLES = 1024 };
enum { LINE_SIZE = 256, LINES_PER_BLOCK = BLOCK_SIZE / LINE_SIZE };

typedef struct {
    bool is_taken;
    bool has_counts;    // If this is false, all its lines are free.
    bool is_listed;     // It is in `recyclable`.
    bool is_unswept;    // A trace has ended, and its dead objects still have their counts.
    bool is_touched;    // An object in it has died, and it has yet to be reconsidered.
    uint8_t free_lines; // While it can be recycled, and else 0.
} Block;

typedef struct {
    Regions regions; // A region's `live` is the size of its objects with counts.
    CountTable counts;
    Block *blocks;
    bool *is_chosen;  // By block: for defragmentation, and so not for allocation.
    uint8_t *tenants; // By line: how many objects with a count touch it. A large object is not in this.
    uint32_t *reuses; // By line: how often it has been handed out while `counts_reuses` was set.
    bool counts_reuses;

    pthread_mutex_t lock; // Guards the taking and freeing of blocks, and is never held across a safepoint.
    RegionList taken, recyclable;
    size_t recyclable_lines;
} Immix;

// The plan's heap, which all of LXR's files work on.
extern Immix immix;
static Regions *const regions = &immix.regions;

void immix_initialize(const GcOptions *options);

ALWAYS_INLINE size_t block_index(const void *address) {
    return (size_t)((const char *)address - regions->base) / BLOCK_SIZE;
}
ALWAYS_INLINE size_t line_index(const void *address) {
    return (size_t)((const char *)address - regions->base) / LINE_SIZE;
}
static inline Block *block_of(const Region *region) { return &immix.blocks[region - regions->all]; }

// The bytes that cannot be handed out.
static inline size_t immix_used(void) {
    size_t in_blocks = regions_in_use(regions) * BLOCK_SIZE;
    return in_blocks - MIN(LOAD_RELAXED(&immix.recyclable_lines) * LINE_SIZE, in_blocks);
}

// Whether space_poison has anything to do.
static inline bool immix_poisons(void) {
    return watch_is_on || gc_options.stress_interval || gc_options.stress_concurrent;
}

// An object has got its first count, or is about to lose its last. `is_shared` says that other threads may be changing
// the same lines.
ALWAYS_INLINE void immix_change_tenants(const Object *object, size_t size, int change, bool is_shared) {
    if (size > BLOCK_SIZE / 2) return;
    uint8_t *line = &immix.tenants[line_index(object)],
            *last = &immix.tenants[line_index((const char *)object + size - 1)];
    for (; line <= last; line++)
        is_shared ? (void)__atomic_add_fetch(line, change, __ATOMIC_RELAXED) : STORE_RELEASE(line, *line + change);
}

// ---- Handing memory out, with the lock ----

// A bit for each line of a block.
typedef unsigned __int128 LineSet;

// Where the search for holes stands.
typedef struct {
    Region *block;
    LineSet free_lines; // Those that it has not passed yet.
} Cursor;

typedef enum { PREFER_FREE_BLOCKS, PREFER_HOLES } Preference;

// Whole lines, as they are: at least `least` bytes, and about `most` if the hole has them; or nothing. No more than
// `block_limit` blocks come to be in use.
Range immix_take_lines(Cursor *cursor, size_t least, size_t most, Preference preference, size_t block_limit);

// The same within the cursor's present block. Whoever has the cursor to itself needs no lock.
Range immix_next_hole(Cursor *cursor, size_t least, size_t most);

// The blocks of a large object, or NULL.
Region *immix_take_large(size_t size, size_t block_limit);

// ---- Taking it back ----

// Frees a block or a large object if it has no counts, or lists it if it has holes. It leaves a taken one alone.
void immix_reconsider(Region *block);

// In a pause: keeps a block from being allocated in, until it is swept.
void immix_choose(const Region *block);

// In a pause that has counted the survivors: no block is taken any more, and every Cursor is void.
void immix_release_taken(unsigned worker_count);

// After a trace: takes the counts of the unmarked objects away, clears the marks, and reconsiders the block.
void immix_sweep(Region *block);

// They bracket a compaction. After the first no object has a count or a mark, and after the second every block is
// taken.
void immix_forget_counts(unsigned worker_count);
void immix_take_all(void);
