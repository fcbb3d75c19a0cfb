// The table of interned strings. It is weak: the collector clears the entry of a string that nothing else keeps.
//
// A concurrent collector walks it while the program interns more. So it is cut into shards, by hash, each with a lock
// and a size of its own. A thread then waits for the walk, or the resizing, of one shard at most.
#include "vm/objects/recent_roots.h"
#include "vm/objects/strings.h"

enum { SHARD_BITS = 8, SMALLEST_SHARD = 16 };

// Open addressing. A cleared entry stays `used`, so that searches go on past it, until the shard is rebuilt.
typedef struct {
    Root string;
    uint32_t hash;
    bool used;
} Entry;

typedef struct {
    pthread_mutex_t lock;
    Entry *entries;
    size_t used, capacity;
} Shard;

static Shard shards[1 << SHARD_BITS];

// FNV-1a. Equal strings have equal coders, so their bytes are equal too.
static uint32_t hash_contents(Object *string) {
    Object *bytes = string_bytes(string);
    const uint8_t *at = array_elements(bytes);
    uint32_t hash = 2166136261U;
    for (int32_t i = 0; i < array_length(bytes); i++) hash = (hash ^ at[i]) * 16777619U;
    return hash;
}

static Entry *probe(const Shard *shard, size_t index) { return &shard->entries[index & (shard->capacity - 1)]; }

static Entry *take_entry(Shard *shard, uint32_t hash) {
    assert(shard->used < shard->capacity);
    size_t index = hash;
    while (probe(shard, index)->used) index++;
    shard->used++;
    *probe(shard, index) = (Entry){.hash = hash, .used = true};
    return probe(shard, index);
}

// The Roots move as they are, with no barrier, so a collector may do this too in the middle of its work.
static void rebuild(Shard *shard) {
    assert(lock_is_held(&shard->lock));
    AUTO_FREE Entry *old = shard->entries;
    size_t old_capacity = shard->capacity, live = 0;
    for (size_t i = 0; i < old_capacity; i++) live += !root_is_null(&old[i].string);
    shard->capacity = next_power_of_two(MAX(3 * live, SMALLEST_SHARD));
    shard->entries = allocate_zeroed(shard->capacity, sizeof(Entry));
    shard->used = 0;
    for (size_t i = 0; i < old_capacity; i++) {
        Root *place = root_is_null(&old[i].string) ? NULL : &take_entry(shard, old[i].hash)->string;
        if (place) *place = old[i].string;
        if (old[i].used) recent_roots_move(&old[i].string, place, ROOT_WEAK);
    }
}

static Object *find_or_insert(Shard *shard, Object *string, uint32_t hash) {
    if (3 * shard->used >= 2 * shard->capacity) rebuild(shard);
    for (size_t index = hash; probe(shard, index)->used; index++) {
        Object *candidate = probe(shard, index)->hash == hash ? root_load_weak(&probe(shard, index)->string) : NULL;
        if (candidate && string_equals(candidate, string)) return candidate;
    }
    root_store_recent(&take_entry(shard, hash)->string, string, ROOT_WEAK);
    return string;
}

Handle string_intern(Thread *thread, Handle handle) {
    Object *string = handle_get(handle);
    if (!string) return NULL;
    uint32_t hash = hash_contents(string);
    Shard *shard = &shards[hash * HASH_MULTIPLIER >> (64 - SHARD_BITS)];
    pthread_mutex_lock(&shard->lock);
    string = find_or_insert(shard, string, hash);
    pthread_mutex_unlock(&shard->lock);
    return handle_new(thread, string);
}

Handle string_literal(Thread *thread, const char *text) { return string_intern(thread, string_new(thread, text)); }

// Every collection of the whole heap walks the table, so a shard that has lost most of its strings shrinks.
void interned_strings_visit(Parts *parts, RootVisitor *visit, void *context) {
    for (Shard *shard = shards; shard < shards + COUNT_OF(shards); shard++) {
        if (!parts_next_is_mine(parts)) continue;
        pthread_mutex_lock(&shard->lock);
        size_t live = 0;
        for (size_t i = 0; i < shard->capacity; i++) {
            Root *string = &shard->entries[i].string;
            if (root_is_null(string)) continue;
            visit(&string->encoded, ROOT_WEAK, context);
            live += !root_is_null(string);
        }
        if (shard->capacity > MAX(12 * live, SMALLEST_SHARD)) rebuild(shard);
        pthread_mutex_unlock(&shard->lock);
    }
}
