// A heap of two generations: its layout, where a new object goes, and how the spaces change after a collection.
//
//     | old                                    | eden                 | survivor | survivor |
//
// Each space has its largest size reserved, so it grows in place. The old generation lies lowest: one comparison
// tells young from old, and sliding everything down empties the young generation into the old one.
#pragma once

#include "gc/heap/ages.h"
#include "gc/heap/free_lists.h"
#include "gc/heap/sizing.h"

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
    size_t tlab_size;
    size_t pretenure_size; // An object of this size or more starts in the old generation.
    bool has_overflowed;   // Live data did not fit the old generation at the last collection.
} Generations;

// Also completes the options, and makes the card table.
void generations_initialize(Generations *heap, GcOptions *options);

// Whether a new object of this size goes to eden. A larger one starts in the old generation.
static inline bool generations_start_young(const Generations *heap, size_t size) {
    return size < heap->pretenure_size && size <= space_capacity(&heap->eden);
}

// Returns NULL if there is no room.
Object *generations_allocate(Generations *heap, Mutator *mutator, size_t size, Attempt attempt);

// Grows the old generation to leave room above `live` bytes, and the young one in proportion.
void generations_grow(Generations *heap, size_t live);

// After a full collection: the opposite.
void generations_shrink(Generations *heap);

// Doubles the young generation, as far as its limit allows.
void generations_enlarge_young(Generations *heap);

// Whether a young collection would help an object of `size` bytes, or 0, and is likely to find room for what it
// promotes.
bool generations_can_collect_young(const Generations *heap, size_t size);

// Follows an evacuation that did not fail: empties eden and `from` but for the pinned arrays, and swaps the survivor
// spaces. An array that is left in `to` stays there through the next young collection, and then lies in `from` again.
void generations_finish_young(Generations *heap, size_t copied, size_t promoted, Pins pins);

// Follows a compaction that found `young_live` bytes in the young generation: resets the cards and grows the heap.
void generations_finish_full(Generations *heap, size_t young_live);

HeapSnapshot generations_snapshot(const Generations *heap);

#define GENERATIONS_FLAGS                                                                                   \
    "NewSize", "MaxNewSize", "NewRatio", "SurvivorRatio", "MaxTenuringThreshold", "PretenureSizeThreshold", \
        "TargetSurvivorRatio", SIZING_FLAGS

// The management beans' view, from HotSpot's names for the three pools and the two kinds of collection.
#define GENERATIONS_DESCRIPTION(eden, survivor, old, young_manager, old_manager)                         \
    &(const HeapDescription) {                                                                           \
        .pools = {{eden, GENERATIONS_EDEN}, {survivor, GENERATIONS_FROM}, {old, GENERATIONS_OLD, true}}, \
        .managers = {{young_manager, 0x3, "end of minor GC", .pauses = WORK_MINOR},                      \
                     {old_manager, 0x7, "end of major GC", .pauses = WORK_FULL | WORK_MARK_END}},        \
    }
