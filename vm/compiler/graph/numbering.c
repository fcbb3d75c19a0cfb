// Global value numbering: a node that equals one in a dominating block is not added again.
//
// The same table remembers which tests are known to hold. A guard that has been passed is in it anyway, and the outcome
// of a branch is entered as if it were a guard at the start of the successor. So a repeated null check, range check or
// comparison goes the way of any other repeated computation.
#include "vm/compiler/graph/graph.h"

enum { BUCKET_BITS = 10 };

void graph_start_numbering(Graph *graph) {
    if (!graph->numbered) graph->numbered = GRAPH_NEW(graph, Node *, 1 << BUCKET_BITS);
    memset(graph->numbered, 0, sizeof(Node *) << BUCKET_BITS);
    graph->path.count = 0;
}

// Constants are equal by value, since each pass makes its own.
static uint64_t identity_of(const Node *input) { return node_is_floating(input) ? (uint64_t)input->value : input->id; }

static Node **bucket_of(const Graph *graph, const Node *node) {
    uint64_t hash = (uint64_t)node->value * 64 + node->kind;
    for (uint32_t i = 0; i < node->input_count; i++) hash = hash * 8191 + identity_of(node->inputs[i]);
    return &graph->numbered[hash * HASH_MULTIPLIER >> (64 - BUCKET_BITS)];
}

static bool has_same_inputs(const Node *a, const Node *b) {
    if (a->kind != b->kind || a->input_count != b->input_count) return false;
    for (uint32_t i = 0; i < a->input_count; i++)
        if (!node_is_same(a->inputs[i], b->inputs[i])) return false;
    return true;
}

static Node *find_equal(const Graph *graph, const Node *node) {
    for (Node *other = *bucket_of(graph, node); other; other = other->next_numbered) {
        if (other->value == node->value && other->type == node->type && other->detail == node->detail &&
            other->shift == node->shift && has_same_inputs(other, node) &&
            (!other->block || graph_is_dominated_by(graph, other->block)))
            return other;
    }
    return NULL;
}

static Node *remember(Graph *graph, Node *node) {
    Node **bucket = bucket_of(graph, node);
    node->next_numbered = *bucket;
    return *bucket = node;
}

static Node *floating_node(Graph *graph, NodeKind kind, Type type, int64_t value) {
    Node *node = find_equal(graph, &(Node){.kind = kind, .type = type, .value = value});
    if (node) return node;
    node = node_new(graph, kind, type, 0, NULL);
    node->value = value;
    return remember(graph, node);
}

Node *graph_constant(Graph *graph, Type type, int64_t bits) {
    bits = type == TYPE_INT ? (int32_t)bits : type == TYPE_FLOAT ? (uint32_t)bits : bits;
    return floating_node(graph, N_CONSTANT, type, bits);
}

Node *graph_thread(Graph *graph) { return floating_node(graph, N_THREAD, TYPE_LONG, 0); }

Node *graph_select(Graph *graph, Test test, Node *a, Node *b, Node *if_true, Node *if_false) {
    Node *select = NODE(graph, N_SELECT, if_true->type, a, b, if_true, if_false);
    select->detail = test;
    return graph_add(graph, select);
}

// ---- Tests. ----

static bool implies(Test known, Test asked) {
    static const uint16_t consequences[IS_NOT_ABOVE + 1] = {
        [IS_EQ] = 1 << IS_GE | 1 << IS_LE,           [IS_LT] = 1 << IS_NE | 1 << IS_LE,
        [IS_GT] = 1 << IS_NE | 1 << IS_GE,           [IS_BELOW] = 1 << IS_NE | 1 << IS_NOT_ABOVE,
        [IS_ABOVE] = 1 << IS_NE | 1 << IS_NOT_BELOW,
    };
    return known == asked || consequences[known] >> asked & 1;
}

// Returns the guard that answers the question, if one does.
static Node *find_answer(const Graph *graph, const Question *question, Answer *answer) {
    Node probe = {.kind = N_GUARD, .input_count = 2, .inputs = (Node *[]){question->a, question->b}};
    for (Node *other = *bucket_of(graph, &probe); other; other = other->next_numbered) {
        if (!has_same_inputs(other, &probe) || !graph_is_dominated_by(graph, other->block)) continue;
        *answer = implies(other->detail, question->test)       ? ANSWER_YES
                  : implies(other->detail, question->test ^ 1) ? ANSWER_NO
                                                               : ANSWER_UNKNOWN;
        if (*answer != ANSWER_UNKNOWN) return other;
    }
    return NULL;
}

Answer graph_ask(Graph *graph, Question *question) {
    Answer answer = fold_question(graph, question);
    if (answer == ANSWER_UNKNOWN) find_answer(graph, question, &answer);
    return answer;
}

static Node *add_guard(Graph *graph, Node *guard) {
    Question question = {guard->detail, guard->inputs[0], guard->inputs[1]};
    Answer answer = fold_question(graph, &question);
    Node *earlier = answer == ANSWER_UNKNOWN ? find_answer(graph, &question, &answer) : NULL;
    if (answer == ANSWER_YES) return earlier;
    guard->detail = question.test;
    guard->inputs[0] = question.a;
    guard->inputs[1] = question.b;
    block_append(graph, graph->current, guard);
    return remember(graph, guard);
}

void graph_enter(Graph *graph, Block *block) {
    graph->current = block;
    while (graph->path.count <= block->dominator_depth) LIST_PUSH(graph, &graph->path, NULL);
    graph->path.count = block->dominator_depth + 1;
    for (Block *above = block; above && graph->path.items[above->dominator_depth] != above; above = above->dominator)
        graph->path.items[above->dominator_depth] = above;

    const Block *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    if (!from || block->nodes.count > 0 || block_last(from)->kind != N_BRANCH) return;
    const Node *branch = block_last(from);
    Node *outcome = node_new(graph, N_GUARD, TYPE_VOID, 2, branch->inputs);
    outcome->detail = branch->detail ^ (block != from->successors.items[0]);
    outcome->block = block;
    remember(graph, outcome);
}

Node *graph_add(Graph *graph, Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) node_input(node, i);
    if (node->kind == N_GUARD) return add_guard(graph, node);
    bool is_pure = node_is(node, PURE) || (node->kind == N_LOAD && node->memory == MEMORY_FIXED);
    if (is_pure) {
        Node *same = fold_node(graph, node);
        if (same || (same = find_equal(graph, node))) return same;
        remember(graph, node);
    }
    block_append(graph, graph->current, node);
    return node;
}
