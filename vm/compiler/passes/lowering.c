// The last changes to the graph, which fit it to the machine.
#include "vm/compiler/passes/passes.h"

#include "vm/compiler/runtime/runtime.h"
#include "vm/compiler/x86_64/target.h"

// A new object is zeroed already, and until the next safepoint no collector can have seen it. `written` has a bit for
// each four bytes of it that may no longer be zero.
typedef struct {
    const Node *allocation;
    uint64_t written;
} NewObject;

// Returns whether the store changes nothing.
static bool note_store(NewObject *newest, Node *store) {
    const Node *value = node_input(store, 2);
    if (node_input(store, 0) != newest->allocation || !node_is_constant(node_input(store, 1)) || !store->alias ||
        store->memory == MEMORY_UNKNOWN || (uint64_t)access_offset(store) >= INITIALIZED_BYTES) {
        // Once it can be reached another way, nothing more is known.
        if (value == newest->allocation || store->inputs[0] == newest->allocation) newest->allocation = NULL;
        return false;
    }
    uint64_t bit = (uint64_t)1 << (access_offset(store) / 4);
    store->is_initializing = !(newest->written & bit);
    if (store->is_initializing && node_equals(value, 0)) return true;
    newest->written |= bit;
    if (value == newest->allocation) newest->allocation = NULL;
    return false;
}

static void find_initializing_stores(Block *block) {
    NewObject newest = {0};
    FOR_EACH(node, block->nodes) {
        if (node_is_allocation(node))
            newest = (NewObject){node, 0};
        else if (node->kind == N_STORE && note_store(&newest, node))
            node->block = NULL;
        else if (node_is(node, SAFEPOINT | CLOBBERS) || node->kind == N_INTRINSIC)
            newest.allocation = NULL;
        else if (node->kind == N_SELECT && node->type == TYPE_REFERENCE) // It may be a second name for the object.
            newest.allocation = NULL;
        else if (node->kind == N_CHECKPOINT)
            node->block = NULL;
    }
    block_sweep(block);
}

// a[i + 1] needs no addition, since an address has room for a constant. An index register has no sign, though.
static void fold_index(Node *access) {
    const Node *index = node_input(access, 1);
    if (index->kind != N_ADD || index->type != TYPE_INT || !node_is_constant(node_input(index, 1))) return;
    if (llabs(index->inputs[1]->value) > 1 << 20 || node_range(node_input(index, 0)).low < 0) return;
    access->value += index->inputs[1]->value * (1 << access->shift);
    access->inputs[1] = index->inputs[0];
}

// A constant that cannot be part of the instruction needs a register, just in front of it.
static void load_constants(Graph *graph, Block *block) {
    NodeList nodes = block->nodes;
    block->nodes = (NodeList){0};
    FOR_EACH(node, nodes) {
        for (uint32_t i = 0; i < node->input_count; i++) {
            Node *input = node_input(node, i);
            if (!node_is_constant(input) || target_takes_constant(node, i)) continue;
            block_append(graph, block, node->inputs[i] = NODE(graph, N_COPY, input->type, input));
        }
        block_append(graph, block, node);
    }
}

void prepare_for_machine(Graph *graph) {
    FOR_EACH(block, graph->blocks) find_initializing_stores(block);
    FOR_EACH(block, graph->blocks) {
        FOR_EACH(node, block->nodes) if (node->kind == N_LOAD || node->kind == N_STORE) fold_index(node);
    }
    remove_dead_code(graph);
    FOR_EACH(block, graph->blocks) load_constants(graph, block);
    graph_move_cold_blocks(graph);
}
