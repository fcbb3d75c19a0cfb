// Checks the invariants at the top of graph.h.
#include "vm/compiler/graph/graph.h"

typedef struct {
    Graph *graph;
    const Block *block;
    const Node *user;
    bool *defined; // By id: the node is in a block that has been looked at.
} Check;

static void require(const Check *check, bool holds, const char *what) {
    if (holds) return;
    graph_print(stderr, check->graph, "A broken graph", false);
    panic("%s, at node %u of B%u in %s", what, check->user ? check->user->id : 0, check->block->id,
          method_describe(check->graph->code->method));
}

static void check_use(Node *value, void *context) {
    const Check *check = context;
    if (node_is_floating(value)) return;
    require(check, check->defined[value->id] && block_dominates(value->block, check->block),
            "a use without a definition");
}

// A state needs no code for a constant object, or for one that is virtual.
static void check_state_value(Node *value, void *context) {
    const Check *check = context;
    for (const VirtualObject *object = check->user->virtuals; object; object = object->next)
        if (object->allocation == value) return;
    if (value->kind != N_OBJECT) check_use(value, context);
}

static void check_block(Check *check, const Block *block) {
    check->block = block;
    check->user = NULL;
    require(check, block->nodes.count > 0 && node_is(block_last(block), LAST), "a block without an end");
    FOR_EACH(next, block->successors)
    require(check, block->successors.count == 1 || next->predecessors.count == 1, "a critical edge");
    for (uint32_t i = 0; block_is_header(block) && i < block->predecessors.count; i++)
        require(check, loop_contains(block->loop, block->predecessors.items[i]) == (i > 0), "a loop with two entries");
    FOR_EACH(phi, block->phis) check->defined[phi->id] = true;
    FOR_EACH(node, block->nodes) {
        check->user = node;
        require(check, node->block == block && !node->replacement, "a stray node");
        require(check, node->state || !node_is(node, SAFEPOINT), "a safepoint without a state");
        for (uint32_t i = 0; i < node->input_count; i++) check_use(node_input(node, i), check);
        node_visit_state(node, check_state_value, check);
        check->defined[node->id] = true;
    }
}

void graph_verify(Graph *graph) {
    Check check = {.graph = graph, .defined = GRAPH_NEW(graph, bool, graph->node_count)};
    FOR_EACH(block, graph->blocks) check_block(&check, block);
    FOR_EACH(block, graph->blocks) {
        FOR_EACH(phi, block->phis) {
            check.user = phi;
            require(&check, phi->input_count == block->predecessors.count, "a phi with the wrong number of inputs");
            for (uint32_t i = 0; i < phi->input_count; i++) {
                check.block = block->predecessors.items[i];
                require(&check, node_input(phi, i)->type == phi->type, "a phi of mixed types");
                check_use(phi->inputs[i], &check);
            }
        }
    }
}
