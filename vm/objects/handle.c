// The store of global handles. Their Roots lie in blocks that never move.
#include "vm/objects/handle.h"

#include "vm/objects/recent_roots.h"

enum { BLOCK_ROOTS = 256 };

typedef struct Block {
    struct Block *next;
    Root roots[BLOCK_ROOTS];
} Block;

typedef struct {
    Block *blocks;
    VECTOR(Root *) unused;
} Store;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Store strong_store, weak_store;

static Store *store_for(HandleKind kind) { return kind == HANDLE_WEAK ? &weak_store : &strong_store; }

static RootKind root_kind_for(HandleKind kind) { return kind == HANDLE_WEAK ? ROOT_WEAK : ROOT_GLOBAL; }

static void add_block(Store *store) {
    assert(lock_is_held(&lock));
    Block *block = allocate_zeroed(1, sizeof(Block));
    block->next = store->blocks;
    STORE_RELEASE(&store->blocks, block);
    for (size_t i = BLOCK_ROOTS; i-- > 0;) VECTOR_PUSH(&store->unused, &block->roots[i]);
}

Handle global_new(Object *object, HandleKind kind) {
    assert(kind == HANDLE_GLOBAL || kind == HANDLE_WEAK);
    if (!object) return NULL;
    Store *store = store_for(kind);
    pthread_mutex_lock(&lock);
    if (store->unused.count == 0) add_block(store);
    Root *root = store->unused.items[--store->unused.count];
    pthread_mutex_unlock(&lock);
    Handle global = (Handle)((uintptr_t)root | kind);
    global_set(global, object);
    return global;
}

void global_set(Handle global, Object *object) {
    root_store_recent(handle_root(global), object, root_kind_for(handle_kind(global)));
}

void global_delete(Handle global) {
    if (!global) return;
    root_store(handle_root(global), NULL);
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(&store_for(handle_kind(global))->unused, handle_root(global));
    pthread_mutex_unlock(&lock);
}

void globals_visit(HandleKind kind, Parts *parts, RootVisitor *visit, void *context) {
    for (Block *block = LOAD_ACQUIRE(&store_for(kind)->blocks); block; block = block->next) {
        if (!parts_next_is_mine(parts)) continue;
        for (Root *root = block->roots; root < block->roots + BLOCK_ROOTS; root++) {
            if (LOAD_RELAXED(&root->encoded)) visit(&root->encoded, root_kind_for(kind), context);
        }
    }
}
