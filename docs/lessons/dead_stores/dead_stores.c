// Dead store elimination: a store is dropped if a later one in its block overwrites it before anybody can look.
// It is the answer to docs/lessons/24-write-a-pass.md.
#include "vm/compiler/passes/passes.h"

// Other threads need not see each value of a field that is not volatile. An access with a state is a check as well.
static bool is_plain(const Node *node, NodeKind kind) {
    return node->kind == kind && node->memory == MEMORY_PLAIN && node->alias && !node->state;
}

static bool is_same_place(const Node *a, const Node *b) {
    return a->alias == b->alias && a->value == b->value && node_is_same(node_input(a, 0), node_input(b, 0)) &&
           node_is_same(node_input(a, 1), node_input(b, 1));
}

// A load of the same field may be one of the same object. Whatever else is not pure may call, throw, let a collector
// run, or leave for the interpreter, and then any code can read the place.
static bool may_see(const Node *node, const Node *store) {
    if (is_plain(node, N_LOAD)) return node->alias == store->alias;
    return !node_is(node, PURE) && !is_plain(node, N_STORE);
}

static bool is_overwritten(const Block *block, uint32_t index) {
    enum { MOST_NODES_AHEAD = 50 }; // Or a long block would take quadratic time.
    const Node *store = block->nodes.items[index];
    for (uint32_t i = index + 1; i < block->nodes.count && i <= index + MOST_NODES_AHEAD; i++) {
        const Node *later = block->nodes.items[i];
        if (may_see(later, store)) return false;
        if (later->kind == N_STORE && is_same_place(later, store)) return true;
    }
    return false;
}

void remove_dead_stores(Graph *graph) {
    FOR_EACH(block, graph->blocks) {
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            Node *node = block->nodes.items[i];
            if (is_plain(node, N_STORE) && is_overwritten(block, i)) node->block = NULL;
        }
        block_sweep(block);
    }
}
