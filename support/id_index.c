#include "support/id_index.h"

// Only the page of an address is scattered. Objects that are neighbours tend to be looked up together, and this way
// their chains start in the same cache line.
static uint32_t *chain_of(const IdIndex *index, uint64_t id) {
    uint64_t hash = ((id >> 12) * HASH_MULTIPLIER >> 32) + (id >> 4 & 0xFF) + ((id & 0x7) << 8);
    return &index->heads[hash & (index->capacity / 2 - 1)];
}

static void link_number(IdIndex *index, uint32_t number) {
    uint32_t *head = chain_of(index, index->ids[number]);
    index->next[number] = *head;
    *head = number;
}

static void grow(IdIndex *index) {
    if (index->capacity > UINT32_MAX) fail("a heap of more than %u objects cannot be examined", UINT32_MAX);
    index->capacity = MAX(index->capacity * 2, 1024);
    index->ids = reallocate(index->ids, index->capacity, sizeof *index->ids);
    index->next = reallocate(index->next, index->capacity, sizeof *index->next);
    index->heads = reallocate(index->heads, index->capacity / 2, sizeof *index->heads);
    memset(index->heads, 0, index->capacity / 2 * sizeof *index->heads);
    for (size_t number = 1; number <= index->count; number++) link_number(index, (uint32_t)number);
}

uint32_t id_index_find(const IdIndex *index, uint64_t id) {
    uint32_t number = id && index->count > 0 ? *chain_of(index, id) : 0;
    while (number && index->ids[number] != id) number = index->next[number];
    return number;
}

bool id_index_add(IdIndex *index, uint64_t id) {
    if (!id || id_index_find(index, id)) return false;
    if (index->count + 1 >= index->capacity) grow(index);
    index->ids[++index->count] = id;
    link_number(index, (uint32_t)index->count);
    return true;
}

void id_index_release(IdIndex *index) {
    free(index->ids);
    free(index->heads);
    free(index->next);
    *index = (IdIndex){0};
}
