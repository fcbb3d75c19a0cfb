#include "vm/objects/recent_roots.h"

#include "support/map.h"
#include "vm/options/options.h"

// A Root maps to its kind, or to NULL once it has left the set.
typedef struct {
    pthread_mutex_t lock;
    Map roots;
} Part;

static Part parts[2][RECENT_ROOT_PARTS]; // The weak Roots are the second row.

// The order of the roots is the order of the copies. A recording or a repeatable run should tell the same story each
// time, so it must not depend on where malloc has put the Roots.
static bool is_in_order(void) { return options.record_heap || options.gc.is_repeatable; }

static uintptr_t target_of(const MapEntry *entry) {
    return entry->value ? (uintptr_t)((const Root *)entry->key)->encoded : 0;
}

static int compare_targets(const void *a, const void *b) {
    return (target_of(a) > target_of(b)) - (target_of(a) < target_of(b));
}

static Part *lock_part(const Root *root, RootKind kind) {
    assert(root_kind_is_encoded(kind));
    size_t index = is_in_order() ? 0 : ((uintptr_t)root * HASH_MULTIPLIER >> 56) % RECENT_ROOT_PARTS;
    Part *part = &parts[kind == ROOT_WEAK][index];
    pthread_mutex_lock(&part->lock);
    return part;
}

static void remember(Root *root, RootKind kind) {
    Part *part = lock_part(root, kind);
    map_put(&part->roots, root, (void *)(uintptr_t)kind);
    pthread_mutex_unlock(&part->lock);
}

void root_store_recent(Root *root, Object *value, RootKind kind) {
    root_store(root, value);
    if (gc_scans_recent_roots()) remember(root, kind);
}

void recent_roots_move(const Root *from, Root *to, RootKind kind) {
    if (!gc_scans_recent_roots()) return;
    Part *part = lock_part(from, kind);
    bool is_recent = map_get(&part->roots, from) != NULL;
    if (is_recent) map_put(&part->roots, from, NULL);
    pthread_mutex_unlock(&part->lock);
    if (is_recent && to) remember(to, kind);
}

void recent_roots_visit(size_t part, bool weak, LivenessTest *is_young, RootVisitor *visit, void *context) {
    Map *roots = &parts[weak][part].roots, former = *roots;
    *roots = (Map){0};
    if (is_in_order() && former.capacity > 0) qsort(former.entries, former.capacity, sizeof(MapEntry), compare_targets);
    for (size_t i = 0; i < former.capacity; i++) {
        Root *root = (Root *)former.entries[i].key;
        void *kind = former.entries[i].value;
        if (!kind || !root->encoded) continue;
        visit(&root->encoded, (RootKind)(uintptr_t)kind, context);
        if (root->encoded && is_young(root->encoded, context)) map_put(roots, root, kind);
    }
    map_release(&former);
}
