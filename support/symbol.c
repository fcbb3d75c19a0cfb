// The table of symbols: a hash table with chains, under one lock.
#include "support/symbol.h"

#include <pthread.h>

// A count that gets here stays here.
#define FOR_EVER UINT32_MAX

typedef struct Entry {
    struct Entry *next;
    uint32_t hash, length, holders;
    char text[];
} Entry;

static struct {
    pthread_mutex_t lock;
    Entry **buckets;
    size_t count, capacity;
} table;

__thread SymbolScope *symbol_scope;

// Mixes eight bytes at a time, since descriptors are long and start-up interns thousands of them.
static uint32_t hash_bytes(const char *bytes, size_t length) {
    uint64_t hash = length, word = 0;
    for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        hash = (hash ^ word) * HASH_MULTIPLIER;
        hash ^= hash >> 32;
    }
    if (length >= sizeof word) memcpy(&word, bytes + length - sizeof word, sizeof word);
    for (size_t at = 0; length < sizeof word && at < length; at++) word = word << 8 | (uint8_t)bytes[at];
    return (uint32_t)(((hash ^ word) * HASH_MULTIPLIER) >> 32);
}

static void insert(Entry *entry) {
    Entry **bucket = &table.buckets[entry->hash & (table.capacity - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

// Longer chains are better than a failure, which could abandon an allocation_attempt with the lock held.
static void grow(void) {
    Entry **old = table.buckets;
    size_t old_capacity = table.capacity;
    size_t capacity = MAX(old_capacity * 4, 32768);
    Entry **buckets = old_capacity ? calloc(capacity, sizeof(Entry *)) : allocate_zeroed(capacity, sizeof(Entry *));
    if (!buckets) return;
    table.capacity = capacity;
    table.buckets = buckets;
    for (size_t i = 0; i < old_capacity; i++) {
        for (Entry *entry = old[i], *next; entry; entry = next) {
            next = entry->next;
            insert(entry);
        }
    }
    free(old);
}

static Entry *entry_of(Symbol symbol) { return (Entry *)(symbol - offsetof(Entry, text)); }

// ---- For the holder of the lock. ----

static Entry *find_or_add(const char *bytes, size_t length) {
    uint32_t hash = hash_bytes(bytes, length);
    if (table.count >= table.capacity / 2) grow();
    Entry *entry = table.buckets[hash & (table.capacity - 1)];
    while (entry && !(entry->hash == hash && entry->length == length && memcmp(entry->text, bytes, length) == 0))
        entry = entry->next;
    if (entry) return entry;
    entry = reallocate(NULL, 1, offsetof(Entry, text) + length + 1);
    entry->hash = hash;
    entry->length = (uint32_t)length;
    entry->holders = 0;
    memcpy(entry->text, bytes, length);
    entry->text[length] = '\0';
    insert(entry);
    table.count++;
    return entry;
}

static void add_holder(Entry *entry) { entry->holders += entry->holders != FOR_EVER; }

static void remove_holder(Entry *entry) {
    if (entry->holders == FOR_EVER || --entry->holders > 0) return;
    Entry **link = &table.buckets[entry->hash & (table.capacity - 1)];
    while (*link != entry) link = &(*link)->next;
    *link = entry->next;
    table.count--;
    free(entry);
}

// ---- For everyone. ----

Symbol symbol_intern(const char *bytes, size_t length) {
    pthread_mutex_lock(&table.lock);
    Entry *entry = find_or_add(bytes, length);
    if (!symbol_scope) entry->holders = FOR_EVER;
    if (entry->holders != FOR_EVER && !map_get(&symbol_scope->held, entry)) {
        map_put(&symbol_scope->held, entry, entry);
        add_holder(entry);
    }
    pthread_mutex_unlock(&table.lock);
    return entry->text;
}

Symbol symbol_intern_kept(const char *bytes, size_t length) {
    pthread_mutex_lock(&table.lock);
    Entry *entry = find_or_add(bytes, length);
    add_holder(entry);
    pthread_mutex_unlock(&table.lock);
    return entry->text;
}

Symbol symbol_keep(Symbol symbol) {
    if (!symbol) return NULL;
    pthread_mutex_lock(&table.lock);
    add_holder(entry_of(symbol));
    pthread_mutex_unlock(&table.lock);
    return symbol;
}

void symbol_release(Symbol symbol) {
    if (!symbol) return;
    pthread_mutex_lock(&table.lock);
    remove_holder(entry_of(symbol));
    pthread_mutex_unlock(&table.lock);
}

void symbol_scope_release(SymbolScope *scope) {
    pthread_mutex_lock(&table.lock);
    for (size_t i = 0; i < scope->held.capacity; i++) {
        if (scope->held.entries[i].key) remove_holder(scope->held.entries[i].value);
    }
    pthread_mutex_unlock(&table.lock);
    map_release(&scope->held);
}
