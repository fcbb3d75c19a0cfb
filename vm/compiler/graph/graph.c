// Making nodes and blocks. All of a compilation's memory is in one arena, so nothing is freed piece by piece.
#include "vm/compiler/graph/graph.h"

const uint8_t node_traits[NODE_KIND_COUNT] = {
#define X(name, traits) [N_##name] = (traits),
    NODE_KINDS(X)
#undef X
};

// The arena takes a lock, so it is asked for large pieces only.
void *graph_allocate(Graph *graph, size_t size) {
    enum { PIECE = 32 * 1024 };
    size = align_up(MAX(size, 1), 8);
    if (size > PIECE / 4) return arena_allocate(&graph->arena, size);
    if (size > (size_t)(graph->end - graph->top)) {
        graph->top = arena_allocate(&graph->arena, PIECE);
        graph->end = graph->top + PIECE;
    }
    graph->top += size;
    return graph->top - size;
}

void *graph_grow(Graph *graph, const void *items, uint32_t *capacity, size_t item_size) {
    size_t used = *capacity * item_size;
    *capacity = MAX(*capacity * 2, 4);
    void *larger = graph_allocate(graph, *capacity * item_size);
    return used ? memcpy(larger, items, used) : larger;
}

void graph_bail_out(Graph *graph, const char *problem) {
    graph->problem = problem;
    longjmp(graph->bail_out, 1);
}

Type type_of_letter(char letter) {
    switch (letter) {
    case 'V': return TYPE_VOID;
    case 'J': return TYPE_LONG;
    case 'F': return TYPE_FLOAT;
    case 'D': return TYPE_DOUBLE;
    case 'L':
    case '[':
    case ACCESS_ROOT:
    case ACCESS_REFERENT:
    case ACCESS_PEEK:
    case ACCESS_POINTER: return TYPE_REFERENCE;
    default: return TYPE_INT;
    }
}

Node *node_new(Graph *graph, NodeKind kind, Type type, uint32_t count, Node *const *inputs) {
    enum { MOST_NODES = 60000 };
    if (graph->node_count == MOST_NODES) graph_bail_out(graph, "the graph is too large");
    Node *node = graph_allocate(graph, sizeof(Node) + count * sizeof(Node *));
    node->kind = kind;
    node->type = type;
    node->id = graph->node_count++;
    node->origin = graph->origin;
    node->input_count = count;
    node->inputs = (Node **)(node + 1);
    for (uint32_t i = 0; inputs && i < count; i++) node->inputs[i] = inputs[i];
    return node;
}

void node_visit_state(const Node *node, void (*visit)(Node *value, void *context), void *context) {
    for (const State *state = node->state; state; state = state->caller) {
        for (uint32_t i = 0; i < state->count; i++) visit(state->values[i] = node_latest(state->values[i]), context);
    }
    for (VirtualObject *object = node->virtuals; object; object = object->next) {
        for (uint32_t i = 0; i < object->count; i++) visit(object->values[i] = node_latest(object->values[i]), context);
    }
}

Block *block_new(Graph *graph, float frequency) {
    Block *block = GRAPH_NEW(graph, Block, 1);
    block->id = graph->block_count++;
    block->frequency = frequency;
    return block;
}

void block_append(Graph *graph, Block *block, Node *node) {
    node->block = block;
    LIST_PUSH(graph, &block->nodes, node);
}

void block_insert_before_last(Graph *graph, Block *block, Node *node) {
    Node *last = block->nodes.items[--block->nodes.count];
    block_append(graph, block, node);
    block_append(graph, block, last);
}

void block_connect(Graph *graph, Block *from, Block *to) {
    LIST_PUSH(graph, &from->successors, to);
    LIST_PUSH(graph, &to->predecessors, from);
}

uint32_t block_predecessor_index(const Block *block, const Block *predecessor) {
    uint32_t index = 0;
    while (block->predecessors.items[index] != predecessor) index++;
    assert(index < block->predecessors.count);
    return index;
}

void block_remove_predecessor(Block *block, uint32_t index) {
    size_t later = --block->predecessors.count - index;
    memmove(block->predecessors.items + index, block->predecessors.items + index + 1, later * sizeof(Block *));
    FOR_EACH(phi, block->phis) {
        memmove(phi->inputs + index, phi->inputs + index + 1, later * sizeof(Node *));
        phi->input_count--;
    }
}

Node *phi_new(Graph *graph, Block *block, Type type, uint32_t count) {
    Node *phi = node_new(graph, N_PHI, type, count, NULL);
    phi->block = block;
    LIST_PUSH(graph, &block->phis, phi);
    return phi;
}

void phi_append(Graph *graph, Node *phi, Node *input) {
    Node **inputs = GRAPH_NEW(graph, Node *, phi->input_count + 1);
    memcpy(inputs, phi->inputs, phi->input_count * sizeof(Node *));
    inputs[phi->input_count++] = input;
    phi->inputs = inputs;
}
