// Redundancy elimination. Every node is added to its block again, as the builder added it, but now with all that has
// been learnt since: which phis are needless, and what each loop writes.
//
// The second lets it treat memory too. It keeps a short list of the places whose values are known, from earlier loads
// and stores, and replaces a load of such a place. A write takes the places that it may touch off the list. Java makes
// that easy, since two different fields never overlap. Other threads' writes need to be seen only after an action that
// synchronizes, and all of those clobber.
#include "vm/compiler/passes/passes.h"

#include "vm/interpreter/intrinsic.h"

static bool are_different_objects(Node *a, Node *b) {
    Question question = {IS_EQ, a, b};
    return a->type == TYPE_REFERENCE && b->type == TYPE_REFERENCE && fold_question(NULL, &question) == ANSWER_NO;
}

static bool clobbers(const Node *node) {
    return node_is(node, CLOBBERS) || (node->kind == N_LOAD && node->memory == MEMORY_ORDERED) ||
           (node->kind == N_INTRINSIC && node->detail == EFFECTS_ANY);
}

bool may_overwrite(const Node *node, const Node *load) {
    if (node->kind != N_STORE) return load->memory != MEMORY_FINAL && clobbers(node);
    return !node->alias || node->alias == load->alias;
}

NodeList loop_writers(Graph *graph, const Loop *loop) {
    NodeList writers = {0};
    FOR_EACH(block, loop->blocks) {
        FOR_EACH(node, block->nodes) {
            bool is_store = node->kind == N_STORE, is_new = is_store || clobbers(node);
            for (uint32_t i = 0; is_new && i < writers.count; i++)
                is_new = (writers.items[i]->kind == N_STORE) != is_store ||
                         (is_store && writers.items[i]->alias != node->alias);
            if (is_new) LIST_PUSH(graph, &writers, node);
        }
    }
    return writers;
}

// ---- What is known of memory: loads, and stores. ----

enum { MOST_PLACES = 40 };

static Node *value_at(Node *access) { return access->kind == N_STORE ? node_input(access, 2) : access; }

static bool is_same_place(const Node *a, const Node *b) {
    return a->alias == b->alias && node_is_same(node_input(a, 0), node_input(b, 0)) &&
           node_is_same(node_input(a, 1), node_input(b, 1));
}

static bool is_other_place(const Node *store, const Node *access) {
    if (store->kind != N_STORE || store->memory == MEMORY_UNKNOWN) return false;
    const Node *i = node_input(store, 1), *j = node_input(access, 1);
    return (node_is_constant(i) && node_is_constant(j) && i->value != j->value) ||
           are_different_objects(node_input(store, 0), node_input(access, 0));
}

static void forget_overwritten(NodeList *known, const Node *writer, bool in_any_round) {
    uint32_t kept = 0;
    FOR_EACH(access, *known) {
        if (!may_overwrite(writer, access) || (!in_any_round && is_other_place(writer, access)))
            known->items[kept++] = access;
    }
    known->count = kept;
}

static void note_place(Graph *graph, NodeList *known, Node *access) {
    if (known->count == MOST_PLACES) memmove(known->items, known->items + 1, --known->count * sizeof(Node *));
    LIST_PUSH(graph, known, access);
}

static Node *find_place(const NodeList *known, const Node *access) {
    FOR_EACH(other, *known) if (is_same_place(other, access)) return other;
    return NULL;
}

// A store keeps only the low bits of its value.
static Node *value_for(Graph *graph, const Node *load, Node *access) {
    if (access->kind == N_LOAD || !strchr("BCS", load->detail)) return value_at(access);
    Node *narrowed = NODE(graph, N_NARROW, TYPE_INT, value_at(access));
    narrowed->detail = load->detail;
    return graph_add(graph, narrowed);
}

static NodeList known_at_start(Graph *graph, const Block *block, const NodeList *known_at_end) {
    NodeList known = {0};
    if (block->predecessors.count == 0) return known;
    FOR_EACH(access, known_at_end[block->predecessors.items[0]->id]) {
        bool everywhere = true;
        for (uint32_t i = 1; everywhere && i < block->predecessors.count && !block_is_header(block); i++) {
            Node *other = find_place(&known_at_end[block->predecessors.items[i]->id], access);
            everywhere = other && other->kind == access->kind && node_is_same(value_at(other), value_at(access));
        }
        if (everywhere) LIST_PUSH(graph, &known, access);
    }
    if (known.count > 0 && block_is_header(block)) {
        NodeList writers = loop_writers(graph, block->loop);
        FOR_EACH(writer, writers) forget_overwritten(&known, writer, true);
    }
    return known;
}

// ---- Control flow. ----

static void keep_only_successor(Block *block, Block *kept) {
    FOR_EACH(next, block->successors)
    if (next != kept) block_remove_predecessor(next, block_predecessor_index(next, block));
    block->successors.count = kept != NULL;
    if (kept) block->successors.items[0] = kept;
}

static void fold_branch(Graph *graph, Node *node) {
    Block *block = graph->current, *taken;
    if (node->kind == N_SWITCH) {
        const Node *index = node_input(node, 0);
        if (!node_is_constant(index) || (uint64_t)index->value >= (uint64_t)node->value) return;
        taken = block->successors.items[node->cases[index->value]];
    } else {
        Question question = {node->detail, node_input(node, 0), node_input(node, 1)};
        Answer answer = graph_ask(graph, &question);
        node->detail = question.test;
        node->inputs[0] = question.a;
        node->inputs[1] = question.b;
        if (answer == ANSWER_UNKNOWN) return;
        taken = block->successors.items[answer == ANSWER_NO];
    }
    keep_only_successor(block, taken);
    taken->frequency = block->frequency;
    node->kind = N_GOTO;
    node->input_count = 0;
}

static void fold_guard(Graph *graph, Node *guard) {
    Question question = {guard->detail, node_input(guard, 0), node_input(guard, 1)};
    if (graph_ask(graph, &question) != ANSWER_NO) return;
    keep_only_successor(graph->current, NULL);
    guard->kind = N_LEAVE;
    guard->input_count = 0;
}

static void add_again(Graph *graph, Node *node, NodeList *known) {
    if (node->kind == N_BRANCH || node->kind == N_SWITCH) fold_branch(graph, node);
    if (node->kind == N_GUARD) fold_guard(graph, node);
    bool is_tracked = (node->kind == N_LOAD || node->kind == N_STORE) &&
                      (node->memory == MEMORY_PLAIN || node->memory == MEMORY_FINAL);
    Node *earlier = is_tracked && node->kind == N_LOAD ? find_place(known, node) : NULL;
    if (node->kind == N_LOAD && node_unboxed(node_input(node, 0)) && node->inputs[0]->box_store->alias == node->alias)
        earlier = (Node *)node->inputs[0]->box_store;
    Node *same = earlier ? value_for(graph, node, earlier) : graph_add(graph, node);
    if (same != node) {
        node->replacement = same;
        node->block = NULL;
        return;
    }
    if (node->kind == N_STORE || clobbers(node)) forget_overwritten(known, node, false);
    if (is_tracked) note_place(graph, known, node);
}

static bool is_still_reached(const Block *block) {
    FOR_EACH(predecessor, block->predecessors) if (predecessor->number < block->number) return true;
    return block->number == 0;
}

void remove_redundancy(Graph *graph) {
    NodeList *known_at_end = GRAPH_NEW(graph, NodeList, graph->block_count);
    graph_start_numbering(graph);
    FOR_EACH(block, graph->blocks) {
        if (!is_still_reached(block)) {
            keep_only_successor(block, NULL);
            continue;
        }
        if (block->predecessors.count == 1) FOR_EACH(phi, block->phis) phi->replacement = phi->inputs[0];
        NodeList known = known_at_start(graph, block, known_at_end), nodes = block->nodes;
        block->nodes = (NodeList){0};
        graph_enter(graph, block);
        FOR_EACH(node, nodes) {
            add_again(graph, node, &known);
            if (node->kind == N_LEAVE) break;
        }
        known_at_end[block->id] = known;
    }
    graph_analyse(graph);
    remove_dead_code(graph);
}
