// A heap of two generations, and the policy that sizes them.
//
//     | old                                    | eden                 | survivor | survivor |
//
// Each space has its largest size reserved, so it grows in place. The old generation lies lowest: one comparison
// tells young from old, and sliding everything down empties the young generation into the old one.
#pragma once

#include "gc/events.h"
#include "gc/heap/ages.h"
#include "gc/heap/free_lists.h"

// The order of the spaces in a snapshot.
enum { GENERATIONS_OLD, GENERATIONS_EDEN, GENERATIONS_FROM, GENERATIONS_TO, GENERATIONS_SPACE_COUNT };

typedef struct {
    Space old, eden, survivors[2];
    Space *from, *to;      // `from` holds the survivors of the last young collection. The next one copies into `to`.
    FreeLists *free_lists; // Of the old generation. NULL if that only bumps its top.
    AgeTable ages;
    size_t expected_promotion; // In bytes, for the next young collection.
    double survival;           // The share of the young generation that the last one copied.
    size_t old_size_on_demand; // The old generation may grow to this without a full collection.
} Generations;

// Also completes the options, and makes the card table.
void generations_initialize(Generations *heap, GcOptions *options, char *base);

// Allocates in the old generation, within its capacity. Returns NULL if there is no room.
Object *generations_allocate_old(Generations *heap, Mutator *mutator, size_t size);

// Takes from `least` to `most` bytes of the old generation as they are, growing it if need be; or nothing.
Range generations_take_old(Generations *heap, size_t least, size_t most);
void generations_give_back_old(Generations *heap, Range unused);

// Grows the old generation to leave room above `live` bytes, and the young one in proportion.
void generations_grow(Generations *heap, size_t live);

// Is called as eden fills. Gets the pages for the copies of what is in it, so that the pause need not.
void generations_prepare_young(Generations *heap);

// Whether the old generation is likely to have room for what a young collection would promote.
bool generations_can_collect_young(const Generations *heap);

// Follows an evacuation that did not fail: empties eden and `from` but for the pinned arrays, and swaps the survivor
// spaces. An array that is left in `to` stays there through the next young collection, and then lies in `from` again.
void generations_finish_young(Generations *heap, size_t copied, size_t promoted, Pins pins);

// Follows a compaction that found `young_live` bytes in the young generation: resets the cards and grows the heap.
void generations_finish_full(Generations *heap, size_t young_live);

HeapSnapshot generations_snapshot(const Generations *heap);
