#include "support/symbol.h"

#include "support/arena.h"

typedef struct Entry {
    struct Entry *next;
    uint32_t hash, length;
    char text[];
} Entry;

static struct {
    pthread_mutex_t lock;
    Arena arena;
    Entry **buckets;
    size_t count, capacity;
} table;

// Mixes eight bytes at a time, since descriptors are long and start-up interns thousands of them.
static uint32_t hash_bytes(const char *bytes, size_t length) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15U;
    uint64_t hash = length, word;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 32;
    }
    for (word = 0; length > 0; length--) word = word << 8 | (uint8_t)*bytes++;
    return (uint32_t)(((hash ^ word) * multiplier) >> 32);
}

static void insert(Entry *entry) {
    Entry **bucket = &table.buckets[entry->hash & (table.capacity - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(void) {
    Entry **old = table.buckets;
    size_t old_capacity = table.capacity;
    table.capacity = MAX(old_capacity * 4, 16384);
    table.buckets = allocate_zeroed(table.capacity, sizeof(Entry *));
    for (size_t i = 0; i < old_capacity; i++) {
        for (Entry *entry = old[i], *next; entry; entry = next) {
            next = entry->next;
            insert(entry);
        }
    }
    free(old);
}

Symbol symbol_intern(const char *bytes, size_t length) {
    uint32_t hash = hash_bytes(bytes, length);
    pthread_mutex_lock(&table.lock);
    if (table.count >= table.capacity) grow();
    Entry *entry = table.buckets[hash & (table.capacity - 1)];
    while (entry && !(entry->hash == hash && entry->length == length && memcmp(entry->text, bytes, length) == 0))
        entry = entry->next;
    if (!entry) {
        entry = arena_allocate(&table.arena, sizeof(Entry) + length + 1);
        entry->hash = hash;
        entry->length = (uint32_t)length;
        memcpy(entry->text, bytes, length);
        insert(entry);
        table.count++;
    }
    pthread_mutex_unlock(&table.lock);
    return entry->text;
}
