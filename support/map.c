#include "support/map.h"

// Open addressing with linear probing.
static MapEntry *find_entry(const Map *map, const void *key) {
    size_t index = ((uintptr_t)key * HASH_MULTIPLIER) >> 32;
    for (;; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (entry->key == key || !entry->key) return entry;
    }
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = MAX(old.capacity * 2, 8);
    map->entries = allocate_zeroed(map->capacity, sizeof(MapEntry));
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) *find_entry(map, old.entries[i].key) = old.entries[i];
    }
    free(old.entries);
}

void *map_get(const Map *map, const void *key) { return map->count > 0 ? find_entry(map, key)->value : NULL; }

void map_put(Map *map, const void *key, void *value) {
    if (map->count * 2 >= map->capacity) grow(map);
    MapEntry *entry = find_entry(map, key);
    if (!entry->key) map->count++;
    *entry = (MapEntry){key, value};
}

void map_release(Map *map) {
    free(map->entries);
    *map = (Map){0};
}

// A hole would cut short the search for the entries behind it, so those that stay go to a new table.
void map_filter(Map *map, bool (*keep)(MapEntry *entry)) {
    Map old = *map;
    *map = (Map){0};
    for (size_t i = 0; i < old.capacity; i++) {
        MapEntry entry = old.entries[i];
        if (entry.key && keep(&entry)) map_put(map, entry.key, entry.value);
    }
    free(old.entries);
}
