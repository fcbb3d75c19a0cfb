// Dead code elimination, by marking and sweeping: the nodes with effects are the roots, and inputs are the pointers.
#include "vm/compiler/passes/passes.h"

static void sweep_list(NodeList *list, const Block *block) {
    uint32_t kept = 0;
    FOR_EACH(node, *list) if (node->block == block && !node->replacement) list->items[kept++] = node;
    list->count = kept;
}

void block_sweep(Block *block) {
    sweep_list(&block->phis, block);
    sweep_list(&block->nodes, block);
}

void clear_marks(Graph *graph) {
    FOR_EACH(block, graph->blocks) {
        FOR_EACH(phi, block->phis) phi->mark = 0;
        FOR_EACH(node, block->nodes) node->mark = 0;
    }
}

static void count_use(Node *value, UNUSED void *context) { value->mark++; }

static void count_inputs(const NodeList *list) {
    FOR_EACH(node, *list) {
        for (uint32_t i = 0; i < node->input_count; i++) node_input(node, i)->mark++;
        node_visit_state(node, count_use, NULL);
    }
}

void count_uses(Graph *graph) {
    clear_marks(graph);
    FOR_EACH(block, graph->blocks) {
        count_inputs(&block->phis);
        count_inputs(&block->nodes);
    }
}

// The one value that a phi has apart from itself, or NULL.
static Node *only_input(Node *phi) {
    Node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_input(phi, i);
        if (input == phi || (only && node_is_same(input, only))) continue;
        if (only) return NULL;
        only = input;
    }
    return only;
}

static void remove_redundant_phis(Graph *graph) {
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH(block, graph->blocks) {
            FOR_EACH(phi, block->phis) if (!phi->replacement) changed |= (phi->replacement = only_input(phi)) != NULL;
        }
    }
}

typedef struct {
    Graph *graph;
    NodeList pending;
} Marking;

static void mark_live(Node *node, void *context) {
    Marking *marking = context;
    if (node->mark || !node->block) return;
    node->mark = true;
    LIST_PUSH(marking->graph, &marking->pending, node);
}

// Leaving for the interpreter finds a constant object by its number, and needs no code that loads it.
static void mark_state_value(Node *node, void *context) {
    if (node->kind != N_OBJECT) mark_live(node, context);
}

static void remove_unused_nodes(Graph *graph) {
    Marking marking = {.graph = graph};
    clear_marks(graph);
    FOR_EACH(block, graph->blocks) FOR_EACH(node, block->nodes) if (node_must_stay(node)) mark_live(node, &marking);
    while (marking.pending.count > 0) {
        Node *node = marking.pending.items[--marking.pending.count];
        for (uint32_t i = 0; i < node->input_count; i++) mark_live(node_input(node, i), &marking);
        node_visit_state(node, mark_state_value, &marking);
    }
    FOR_EACH(block, graph->blocks) {
        FOR_EACH(phi, block->phis) if (!phi->mark) phi->block = NULL;
        FOR_EACH(node, block->nodes) if (!node->mark) node->block = NULL;
        block_sweep(block);
    }
}

static bool absorb_successor(Graph *graph, Block *block) {
    Block *next = block->successors.count == 1 ? block->successors.items[0] : NULL;
    if (!next || next->predecessors.count != 1 || block_last(block)->kind != N_GOTO) return false;
    assert(next->phis.count == 0);
    block->nodes.count--;
    FOR_EACH(node, next->nodes) block_append(graph, block, node);
    block->successors = next->successors;
    FOR_EACH(after, next->successors) after->predecessors.items[block_predecessor_index(after, next)] = block;
    next->successors = (BlockList){0};
    return true;
}

void remove_dead_code(Graph *graph) {
    remove_redundant_phis(graph);
    remove_unused_nodes(graph);
    bool changed = false;
    FOR_EACH(block, graph->blocks) while (absorb_successor(graph, block)) changed = true;
    if (changed) graph_analyse(graph);
}
