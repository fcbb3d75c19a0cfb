// The card table lets a young collection find the references from old objects without reading the old generation.
//
// The heap is cut into *cards* of 512 bytes, each with one byte here. The write barrier dirties the card of the slot
// that it writes, whatever it stores: that is one instruction, and cheaper than any test. A young collection then reads
// only the dirty cards. The invariant: an old slot that refers to a young object lies on a dirty card.
//
// A card may begin in the middle of an object. So a second table tells, for each card of the old generation, how far
// back the object starts that covers the card's first word. Marking fills it in for every live object, old or not.
#pragma once

#include "gc/access.h"

#define CARD_SIZE ((size_t)1 << CARD_SHIFT)

extern uintptr_t card_starts_bias; // As gc_barriers.cards.bias, for the object starts.

// There is one card table, because the write barrier names it.
void card_table_initialize(void);

// Sets every card that [start, end) touches.
static inline void card_table_set(const char *start, const char *end, uint8_t value) {
    if (start < end) memset(card_of(start), value, (size_t)(card_of(end - 1) - card_of(start)) + 1);
}

// Finds the first run of dirty cards in [*start, limit), cleans it, and stores its bounds, cut off at `limit`.
// Returns false if there is none. `*start` is where a card begins, or `limit`.
bool card_table_take_dirty(char **start, char **end, char *limit);

ALWAYS_INLINE uint32_t *card_words_back(uintptr_t address) {
    return (uint32_t *)(card_starts_bias + (address >> CARD_SHIFT) * sizeof(uint32_t));
}

// Must be called for each object that is placed in the old generation.
ALWAYS_INLINE void card_table_record_object(const void *object, size_t size) {
    uintptr_t start = (uintptr_t)object;
    for (uintptr_t card = align_up(start, CARD_SIZE); card < start + size; card += CARD_SIZE)
        *card_words_back(card) = (uint32_t)((card - start) / OBJECT_ALIGNMENT);
}

// The object that covers the first word of the card that begins at `card`.
static inline Object *card_table_first_object(char *card) {
    assert((uintptr_t)card % CARD_SIZE == 0);
    return (Object *)(card - (size_t)*card_words_back((uintptr_t)card) * OBJECT_ALIGNMENT);
}
