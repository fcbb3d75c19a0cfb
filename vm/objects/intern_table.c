// The table of interned strings. It is weak: the collector clears the entry of a string that nothing else keeps.
#include "vm/objects/strings.h"

// Open addressing. A cleared entry stays `used`, so that searches go on past it, until the table is rebuilt.
typedef struct {
    Root string;
    uint32_t hash;
    bool used;
} Entry;

static struct {
    pthread_mutex_t lock;
    Entry *entries;
    size_t used, capacity;
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

// FNV-1a. Equal strings have equal coders, so their bytes are equal too.
static uint32_t hash_contents(Object *string) {
    Object *bytes = string_bytes(string);
    const uint8_t *at = array_elements(bytes);
    uint32_t hash = 2166136261U;
    for (int32_t i = 0; i < array_length(bytes); i++) hash = (hash ^ at[i]) * 16777619U;
    return hash;
}

static Entry *probe(size_t index) { return &table.entries[index & (table.capacity - 1)]; }

static void insert(Object *string, uint32_t hash) {
    size_t index = hash;
    while (probe(index)->used) index++;
    *probe(index) = (Entry){.hash = hash, .used = true};
    root_store(&probe(index)->string, string);
    table.used++;
}

static void rebuild(void) {
    AUTO_FREE Entry *old = table.entries;
    size_t old_capacity = table.capacity, live = 0;
    for (size_t i = 0; i < old_capacity; i++) live += root_peek_weak(&old[i].string) != NULL;
    for (table.capacity = 4096; table.capacity < 3 * live;) table.capacity *= 2;
    table.entries = allocate_zeroed(table.capacity, sizeof(Entry));
    table.used = 0;
    for (size_t i = 0; i < old_capacity; i++) {
        Object *string = root_peek_weak(&old[i].string);
        if (string) insert(string, old[i].hash);
    }
}

static Object *find_or_insert(Object *string, uint32_t hash) {
    if (3 * table.used >= 2 * table.capacity) rebuild();
    for (size_t index = hash; probe(index)->used; index++) {
        Object *candidate = probe(index)->hash == hash ? root_load_weak(&probe(index)->string) : NULL;
        if (candidate && string_equals(candidate, string)) return candidate;
    }
    insert(string, hash);
    return string;
}

Handle string_intern(Thread *thread, Handle handle) {
    Object *string = handle_get(handle);
    if (!string) return NULL;
    uint32_t hash = hash_contents(string);
    pthread_mutex_lock(&table.lock);
    string = find_or_insert(string, hash);
    pthread_mutex_unlock(&table.lock);
    return handle_new(thread, string);
}

Handle string_literal(Thread *thread, const char *text) { return string_intern(thread, string_new(thread, text)); }

void interned_strings_visit(RootVisitor *visit, void *context) {
    pthread_mutex_lock(&table.lock);
    for (Entry *entry = table.entries; entry < table.entries + table.capacity; entry++) {
        if (entry->string.encoded) visit(&entry->string.encoded, ROOT_WEAK, context);
    }
    pthread_mutex_unlock(&table.lock);
}
