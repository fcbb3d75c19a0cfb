// A hash map from pointers (compared by identity, never NULL) to pointers. Its user provides any locking.
#pragma once

#include "support/base.h"

typedef struct {
    const void *key; // NULL in a free entry.
    void *value;
} MapEntry;

// A zeroed Map is empty. To visit all of it, go through `capacity` entries and skip the free ones.
typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

// Returns NULL if the key is absent.
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, void *value);
void map_release(Map *map);

// Removes the entries for which `keep` returns false. It is called once for each, and may change the value.
void map_filter(Map *map, bool (*keep)(MapEntry *entry));
