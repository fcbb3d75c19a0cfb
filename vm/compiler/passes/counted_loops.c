// Range check elimination, by loop predication.
//
// In a counted loop, the counter's first and last values are known before it starts. An index that is a linear function
// of the counter has its extremes there. So two checks in front of the loop stand for one in every round. They compute
// with longs, which cannot overflow where the program's ints could.
#include "vm/compiler/passes/counted_loops.h"

static bool find_step(const Loop *loop, Node *phi, CountedLoop *counted) {
    if (phi->kind != N_PHI || phi->block != loop->header) return false;
    Node *next = node_input(phi, 1);
    for (uint32_t i = 2; i < phi->input_count; i++)
        if (node_input(phi, i) != next) return false;
    if (next->kind != N_ADD || (node_input(next, 0) != phi && node_input(next, 1) != phi)) return false;
    *counted = (CountedLoop){phi, next, .step = node_input(next, next->inputs[0] == phi)};
    return is_invariant(loop, counted->step);
}

static bool bounds_counter(const Loop *loop, Question question, const Block *holds_in, CountedLoop *counted) {
    Node *a = question.a;
    if (!is_invariant(loop, question.b) || question.test < IS_LT || question.test > IS_LE) return false;
    bool is_next = a->kind == N_ADD &&
                   (find_step(loop, node_input(a, 0), counted) || find_step(loop, node_input(a, 1), counted)) &&
                   counted->next == a;
    if (!is_next && !find_step(loop, a, counted)) return false;
    counted->test = question.test;
    counted->limit = question.b;
    counted->holds_in = is_next ? NULL : holds_in;
    bool counts_down = node_is_constant(counted->step) && counted->step->value < 0;
    return counts_down == (question.test == IS_GT || question.test == IS_GE);
}

static bool find_counter(const Loop *loop, Type widest, CountedLoop *counted) {
    const BlockList *latches = &loop->header->predecessors;
    Block *block = latches->items[1];
    for (uint32_t i = 2; i < latches->count; i++) block = common_dominator(block, latches->items[i]);
    for (; block != loop->header; block = block->dominator) {
        const Node *branch = block_last(block->dominator);
        if (block->predecessors.count != 1 || branch->kind != N_BRANCH || node_input(branch, 0)->type > widest)
            continue;
        Test test = branch->detail ^ (block != block->dominator->successors.items[0]);
        if (bounds_counter(loop, (Question){test, branch->inputs[0], node_input(branch, 1)}, block, counted) ||
            bounds_counter(loop, (Question){test_mirrored(test), branch->inputs[1], branch->inputs[0]}, block, counted))
            return true;
    }
    return false;
}

bool find_counted_loop(const Loop *loop, CountedLoop *counted) { return find_counter(loop, TYPE_INT, counted); }

void open_preheader(Graph *graph, const Loop *loop) {
    graph_enter(graph, loop_preheader(loop));
    graph->current->nodes.count--;
}

void close_preheader(Graph *graph, const Loop *loop) {
    block_append(graph, loop_preheader(loop), node_new(graph, N_GOTO, TYPE_VOID, 0, NULL));
}

// ---- Predication. ----

typedef struct {
    Graph *graph;
    const Loop *loop;
    const Node *checkpoint;
    CountedLoop counted;
    Node *ends[2];  // The counter's first and last values, as longs. NULL until they are needed.
    Node *is_empty; // One if the loop's body does not run at all.
} Predication;

static Node *widen(const Predication *self, Node *value) { return ADD_NODE(self->graph, N_CONVERT, TYPE_LONG, value); }

static void add_guard(const Predication *self, Test test, Node *a, Node *b) {
    Node *guard = NODE(self->graph, N_GUARD, TYPE_VOID, a, b);
    guard->detail = test;
    guard_take_checkpoint(guard, self->checkpoint);
    graph_add(self->graph, guard);
}

// A MemorySegment is indexed by longs. Those can overflow too, but not while each factor and term is this small.
#define LARGEST_LONG_COUNTER ((int64_t)1 << 40)

static bool is_small(const Node *constant) { return constant->value > -(1 << 16) && constant->value < 1 << 16; }

static void require_moderate(const Predication *self, Node *value) {
    if (value->type != TYPE_LONG) return;
    add_guard(self, IS_LT, value, graph_long(self->graph, LARGEST_LONG_COUNTER));
    add_guard(self, IS_GT, value, graph_long(self->graph, -LARGEST_LONG_COUNTER));
}

static void compute_ends(Predication *self) {
    Graph *graph = self->graph;
    const CountedLoop *counted = &self->counted;
    bool counts_up = counted->test == IS_LT || counted->test == IS_LE;
    Node *first = widen(self, node_input(counted->counter, 0)), *step = widen(self, counted->step),
         *zero = graph_long(graph, 0);
    require_moderate(self, node_input(counted->counter, 0));
    require_moderate(self, counted->limit);
    int inwards = counted->test == IS_LT ? -1 : counted->test == IS_GT;
    Node *last = ADD_NODE(graph, N_ADD, TYPE_LONG, widen(self, counted->limit), graph_long(graph, inwards));
    Test is_beyond = counts_up ? IS_GT : IS_LT;
    self->is_empty = counted->holds_in
                         ? graph_select(graph, is_beyond, first, last, graph_int(graph, 1), graph_int(graph, 0))
                         : graph_int(graph, 0);
    last = graph_select(graph, is_beyond, first, last, first, last);
    if (!node_is_constant(step)) {
        add_guard(self, IS_GT, step, zero);
    } else if (llabs(step->value) > 1) {
        Node *overshoot = ADD_NODE(graph, N_REM, TYPE_LONG, ADD_NODE(graph, N_SUB, TYPE_LONG, last, first), step);
        last = ADD_NODE(graph, N_SUB, TYPE_LONG, last, overshoot);
    }
    // The counter must not wrap around.
    if (counted->counter->type == TYPE_INT)
        add_guard(self, is_beyond ^ 1, ADD_NODE(graph, N_ADD, TYPE_LONG, last, step),
                  graph_long(graph, counts_up ? INT32_MAX : INT32_MIN));
    self->ends[0] = first;
    self->ends[1] = last;
}

// With at most one multiplication, so that a long holds the exact value.
static bool is_linear(const Predication *self, const Node *node, int depth, bool may_multiply) {
    if (node == self->counted.counter) return true;
    bool multiplies = node->kind == N_MUL || (node->kind == N_SHL && node_is_constant(node_input(node, 1)) &&
                                              (uint64_t)node->inputs[1]->value < 24);
    if (depth == 0 || !(node->kind == N_ADD || node->kind == N_SUB || (multiplies && may_multiply))) return false;
    uint32_t variant = is_invariant(self->loop, node_input(node, 0));
    if (!is_invariant(self->loop, node_input(node, !variant))) return false;
    return multiplies ? node_input(node, variant) == self->counted.counter
                      : is_linear(self, node_input(node, variant), depth - 1, may_multiply);
}

static bool is_counter(const Predication *self, const Node *node) {
    const Node *counter = self->counted.counter;
    return node == counter || (node->kind == N_CONVERT && node->type == TYPE_LONG && node_input(node, 0) == counter);
}

// counter * a + b, with small constants.
static bool is_linear_long(const Predication *self, const Node *node) {
    if (node->kind == N_ADD && node_is_constant(node_input(node, 1)) && is_small(node->inputs[1]))
        node = node_input(node, 0);
    if ((node->kind == N_MUL || node->kind == N_SHL) && node_is_constant(node_input(node, 1)) &&
        (node->kind == N_MUL ? is_small(node->inputs[1]) : (uint64_t)node->inputs[1]->value < 16))
        node = node_input(node, 0);
    return is_counter(self, node);
}

static Node *evaluate_at(const Predication *self, Node *node, Node *counter) {
    if (is_counter(self, node)) return counter;
    if (is_invariant(self->loop, node)) return widen(self, node);
    Node *right = node->kind == N_SHL ? node->inputs[1] : evaluate_at(self, node->inputs[1], counter);
    return ADD_NODE(self->graph, node->kind, TYPE_LONG, evaluate_at(self, node->inputs[0], counter), right);
}

static bool predicate(Predication *self, const Node *guard) {
    Graph *graph = self->graph;
    Question question = {guard->detail, node_input(guard, 0), node_input(guard, 1)};
    if (question.a->type > TYPE_LONG) return false;
    if (is_invariant(self->loop, question.a))
        question = (Question){test_mirrored(question.test), question.b, question.a};
    bool is_signed = question.test >= IS_LT && question.test <= IS_LE;
    if (!is_signed && (question.test != IS_BELOW || node_range(question.b).low < 0)) return false;
    bool is_int = question.a->type == TYPE_INT;
    if (!is_invariant(self->loop, question.b)) return false;
    if (!(is_int ? is_linear(self, question.a, 3, true) : is_linear_long(self, question.a))) return false;

    if (!self->ends[0]) compute_ends(self);
    for (int end = 0; end < 2; end++) {
        Node *value = evaluate_at(self, question.a, self->ends[end]), *bound = widen(self, question.b);
        if (is_int && is_signed && question.a != self->counted.counter)
            add_guard(self, IS_EQ, widen(self, ADD_NODE(graph, N_CONVERT, TYPE_INT, value)), value);
        Node *passes = graph_select(graph, question.test, value, bound, graph_int(graph, 1), self->is_empty);
        add_guard(self, IS_NE, passes, graph_int(graph, 0));
    }
    return true;
}

static void predicate_loop(Graph *graph, const Loop *loop) {
    const float fewest_rounds = 3;
    Predication self = {graph, loop, .checkpoint = loop_checkpoint(graph, loop)};
    if (!self.checkpoint || !(find_counted_loop(loop, &self.counted) || find_counter(loop, TYPE_LONG, &self.counted)))
        return;
    const Node *step = self.counted.step;
    if (step->type == TYPE_LONG && !(node_is_constant(step) && is_small(step))) return;
    open_preheader(graph, loop);
    FOR_EACH(block, loop->blocks) {
        if (block->frequency < fewest_rounds * graph->current->frequency || !runs_each_round(loop, block)) continue;
        if (self.counted.holds_in && !block_dominates(self.counted.holds_in, block)) continue;
        FOR_EACH(node, block->nodes) if (node->kind == N_GUARD && predicate(&self, node)) node->block = NULL;
        block_sweep(block);
    }
    close_preheader(graph, loop);
}

void hoist_range_checks(Graph *graph) {
    graph_start_numbering(graph);
    FOR_EACH(loop, graph->loops) predicate_loop(graph, loop);
}
