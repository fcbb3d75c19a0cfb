// Numbers 64-bit ids, such as the addresses of objects, in the order in which they come, so that facts about them can
// lie in plain arrays. An id costs about 16 bytes. Id 0 stands for null, and has number 0.
#pragma once

#include "support/base.h"

// A zeroed IdIndex is empty.
typedef struct {
    uint64_t *ids;          // By number, from 1 to `count`.
    uint32_t *heads, *next; // The chains of a hash table, as numbers.
    size_t count, capacity;
} IdIndex;

// Returns 0 if the id is absent.
uint32_t id_index_find(const IdIndex *index, uint64_t id);

// Adds the id if it is absent, and says whether it was. Its number is then `count`.
bool id_index_add(IdIndex *index, uint64_t id);

void id_index_release(IdIndex *index);
