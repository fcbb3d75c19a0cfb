#include "native/intrinsics/intrinsics.h"

#include "support/arena.h"
#include "support/map.h"

typedef struct Entry {
    const IntrinsicRow *row;
    const struct Entry *next;
} Entry;

// For each method name, a list. Every method of the JDK is looked up once, and most names are absent.
static Map by_name;

static void build_index(void) {
    static const IntrinsicRow *const tables[] = {
        unsafe_intrinsics,      object_intrinsics, array_intrinsics,  string_intrinsics, math_intrinsics,
        big_integer_intrinsics, buffer_intrinsics, digest_intrinsics, cipher_intrinsics, thread_intrinsics};
    static Arena arena;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const IntrinsicRow *row = tables[i]; row->name; row++) {
            Symbol name = symbol_keep(symbol_of(row->name));
            Entry entry = {row, map_get(&by_name, name)};
            map_put(&by_name, name, arena_copy(&arena, &entry, sizeof entry));
        }
    }
}

const Intrinsic *intrinsics_find(const Method *method) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_index);
    for (const Entry *entry = map_get(&by_name, method->name); entry; entry = entry->next) {
        const IntrinsicRow *row = entry->row;
        if (text_equals(row->class_name, method->owner->name) &&
            (!row->descriptor || text_equals(row->descriptor, method->descriptor)))
            return row->intrinsic;
    }
    return NULL;
}
