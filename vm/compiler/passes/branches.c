// Two ways to get rid of a branch.
#include "vm/compiler/passes/passes.h"

// ---- Jump threading. An inlined method that returns true or false leaves a phi of constants, which its caller then
// tests. Each path that brings a constant can go straight to where the test would send it. ----

static bool only_tests_its_phi(const Block *block) {
    const Node *branch = block_last(block);
    if (block->phis.count != 1 || block->nodes.count != 1 || branch->kind != N_BRANCH || block_is_header(block))
        return false;
    const Node *phi = block->phis.items[0];
    return phi->mark == 1 && node_input(branch, 0) == phi && node_is_constant(node_input(branch, 1));
}

// Gives the edge to a successor a block of its own, so that the successor can have other predecessors.
static Block *split_edge(Graph *graph, Block *from, uint32_t index) {
    Block *to = from->successors.items[index], *middle = block_new(graph, to->frequency);
    block_append(graph, middle, node_new(graph, N_GOTO, TYPE_VOID, 0, NULL));
    LIST_PUSH(graph, &middle->predecessors, from);
    LIST_PUSH(graph, &middle->successors, to);
    from->successors.items[index] = to->predecessors.items[0] = middle;
    return to;
}

static bool thread_block(Graph *graph, Block *block) {
    const Node *branch = block_last(block), *phi = block->phis.items[0];
    Block *targets[2] = {0};
    for (uint32_t i = block->predecessors.count; i-- > 0;) {
        Question question = {branch->detail, node_input(phi, i), branch->inputs[1]};
        Answer answer = fold_question(graph, &question);
        if (answer == ANSWER_UNKNOWN) continue;
        uint32_t way = answer == ANSWER_NO;
        if (!targets[way]) targets[way] = split_edge(graph, block, way);
        Block *from = block->predecessors.items[i], *middle = block->successors.items[way];
        block_remove_predecessor(block, i);
        from->successors.count = 0;
        block_connect(graph, from, targets[way]);
        block->frequency = MAX(block->frequency - from->frequency, 0);
        middle->frequency = MAX(middle->frequency - from->frequency, 0);
    }
    return targets[0] || targets[1];
}

void thread_jumps(Graph *graph) {
    bool changed = false;
    count_uses(graph);
    FOR_EACH(block, graph->blocks) if (only_tests_its_phi(block)) changed |= thread_block(graph, block);
    if (!changed) return;
    graph_analyse(graph);
    remove_dead_code(graph);
}

// ---- If-conversion. A mispredicted branch costs as much as fifty instructions. Where both ways are common and short,
// it is cheaper to compute both and select one. ----

static bool is_short_arm(const Block *arm, const Block *fork) {
    enum { LONGEST_ARM = 2 };
    if (arm->predecessors.count != 1 || arm->predecessors.items[0] != fork || arm->nodes.count > LONGEST_ARM + 1)
        return false;
    for (uint32_t i = 0; i + 1 < arm->nodes.count; i++) {
        const Node *node = arm->nodes.items[i];
        bool is_quick =
            (node->kind >= N_ADD && node->kind <= N_ROTATE_LEFT && node->kind != N_DIV && node->kind != N_REM) ||
            node->kind == N_CONVERT || node->kind == N_NARROW;
        if (!is_quick || type_is_real(node->type)) return false;
    }
    return true;
}

static bool is_worth_converting(const Block *join) {
    const float lopsided = 0.12F;
    if (join->predecessors.count != 2 || join->phis.count > 2 || block_is_header(join)) return false;
    const Block *fork = join->dominator, *first = join->predecessors.items[0], *second = join->predecessors.items[1];
    if (block_last(fork)->kind != N_BRANCH || !is_short_arm(first, fork) || !is_short_arm(second, fork)) return false;
    bool only_constants = true;
    FOR_EACH(phi, join->phis) {
        if (type_is_real(phi->type) || phi->detail) return false;
        only_constants &= node_is_constant(node_input(phi, 0)) && node_is_constant(node_input(phi, 1));
    }
    return only_constants ||
           MIN(first->frequency, second->frequency) >= lopsided * (first->frequency + second->frequency);
}

static void convert(Graph *graph, Block *join) {
    Block *fork = join->dominator;
    Node *branch = block_last(fork);
    uint32_t if_true = block_predecessor_index(join, fork->successors.items[0]);
    FOR_EACH(arm, join->predecessors) {
        for (uint32_t i = 0; i + 1 < arm->nodes.count; i++) block_insert_before_last(graph, fork, arm->nodes.items[i]);
    }
    FOR_EACH(phi, join->phis) {
        phi->replacement = NODE(graph, N_SELECT, phi->type, branch->inputs[0], branch->inputs[1], phi->inputs[if_true],
                                phi->inputs[!if_true]);
        phi->replacement->detail = branch->detail;
        block_insert_before_last(graph, fork, phi->replacement);
    }
    branch->kind = N_GOTO;
    branch->input_count = fork->successors.count = join->predecessors.count = join->phis.count = 0;
    block_connect(graph, fork, join);
}

void convert_branches(Graph *graph) {
    bool changed = false;
    FOR_EACH(block, graph->blocks) {
        if (!is_worth_converting(block)) continue;
        convert(graph, block);
        changed = true;
    }
    if (!changed) return;
    graph_analyse(graph);
    remove_dead_code(graph);
}
