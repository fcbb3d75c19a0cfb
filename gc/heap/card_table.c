// The card table's memory, and the search for dirty cards.
#include "gc/heap/card_table.h"

#include "gc/collector.h"
#include "gc/heap/memory.h"

uintptr_t card_starts_bias;

void card_table_initialize(void) {
    size_t cards = range_size(gc_heap) >> CARD_SHIFT, first = (uintptr_t)gc_heap.start >> CARD_SHIFT;
    gc_barriers.cards.bias = (uintptr_t)memory_reserve_side_table(cards) - first;
    card_starts_bias = (uintptr_t)memory_reserve_side_table(cards * sizeof(uint32_t)) - first * sizeof(uint32_t);
}

static char *card_address(const uint8_t *card) {
    return (char *)(((uintptr_t)card - gc_barriers.cards.bias) << CARD_SHIFT);
}

// Nearly all cards are clean, and a clean card is 0, so one test passes over four words of them.
static uint8_t *skip_clean(uint8_t *card, const uint8_t *end) {
    uint64_t words[4];
    for (; card + sizeof words <= end; card += sizeof words) {
        memcpy(words, card, sizeof words);
        if (words[0] | words[1] | words[2] | words[3]) break;
    }
    while (card < end && *card == CARD_CLEAN) card++;
    return card;
}

bool card_table_take_dirty(char **start, char **end, char *limit) {
    assert(gc_is_paused() && (*start >= limit || (uintptr_t)*start % CARD_SIZE == 0));
    if (*start >= limit) return false;
    const uint8_t *last = card_of(limit - 1);
    uint8_t *card = skip_clean(card_of(*start), last + 1);
    if (card > last) return false;
    *start = card_address(card);
    while (card <= last && *card != CARD_CLEAN) *card++ = CARD_CLEAN;
    *end = MIN(card_address(card), limit);
    return true;
}
