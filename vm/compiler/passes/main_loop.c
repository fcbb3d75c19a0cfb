#include "vm/compiler/passes/main_loop.h"

#include "vm/compiler/passes/passes.h"

bool find_simple_loop(Graph *graph, const Loop *loop, uint32_t rounds, MainLoop *main) {
    enum { LONGEST_STEP = 1 << 16 };
    *main = (MainLoop){.graph = graph, .loop = loop};
    if (loop->blocks.count != 2 || loop->header->frequency < (float)rounds * loop_preheader(loop)->frequency ||
        !find_counted_loop(loop, &main->counted) || !node_is_constant(main->counted.step) ||
        main->counted.step->value == 0 || llabs(main->counted.step->value) > LONGEST_STEP)
        return false;
    FOR_EACH(block, loop->blocks) {
        FOR_EACH(node, block->nodes) {
            if (node->kind == N_POLL)
                main->poll = node;
            else if (!node_is(node, LAST))
                LIST_PUSH(graph, &main->body, node);
        }
    }
    main->copies = GRAPH_NEW(graph, Node *, graph->node_count);
    return main->poll && block_last(loop->blocks.items[1])->kind == N_GOTO;
}

// ---- Copying. ----

static Node **copy_values(const MainLoop *main, Node **values, uint32_t count) {
    Node **copies = GRAPH_NEW(main->graph, Node *, count);
    for (uint32_t i = 0; i < count; i++) copies[i] = copy_of(main, values[i]);
    return copies;
}

static const State *copy_state(const MainLoop *main, const State *state) {
    if (!state) return NULL;
    State *copy = GRAPH_NEW(main->graph, State, 1);
    *copy = *state;
    copy->caller = copy_state(main, state->caller);
    copy->values = copy_values(main, state->values, state->count);
    return copy;
}

static VirtualObject *copy_virtuals(const MainLoop *main, const VirtualObject *object) {
    if (!object) return NULL;
    VirtualObject *copy = GRAPH_NEW(main->graph, VirtualObject, 1);
    *copy = *object;
    copy->next = copy_virtuals(main, object->next);
    copy->values = copy_values(main, object->values, object->count);
    return copy;
}

Node *add_copy(MainLoop *main, const Node *node) {
    Node *copy = node_new(main->graph, node->kind, node->type, 0, NULL);
    uint32_t id = copy->id;
    *copy = *node;
    copy->id = id;
    copy->inputs = copy_values(main, node->inputs, node->input_count);
    copy->state = copy_state(main, node->state);
    copy->virtuals = copy_virtuals(main, node->virtuals);
    return main->copies[node->id] = graph_add(main->graph, copy);
}

// ---- The blocks. ----

static bool counts_up(const MainLoop *main) { return main->counted.step->value > 0; }

static Block *add_successor(Graph *graph, Block *from, float frequency) {
    Block *block = block_new(graph, frequency);
    block->dominator = from;
    block->dominator_depth = from->dominator_depth + 1;
    block_connect(graph, from, block);
    return block;
}

static void add_goto(Graph *graph, Block *block) {
    block_append(graph, block, node_new(graph, N_GOTO, TYPE_VOID, 0, NULL));
}

static void add_test(const MainLoop *main, Node *counter) {
    Node *branch = NODE(main->graph, N_BRANCH, TYPE_VOID, counter, main->limit);
    branch->detail = counts_up(main) ? IS_LT : IS_GT;
    graph_add(main->graph, branch);
}

// The counter is so far from the original limit that each test on the way would pass, and nothing wraps around.
static Node *compute_limit(const MainLoop *main, uint32_t rounds, Node *is_allowed) {
    Graph *graph = main->graph;
    const CountedLoop *counted = &main->counted;
    int64_t beyond = counted->test == IS_LE ? 1 : counted->test == IS_GE ? -1 : 0;
    Node *never = graph_long(graph, counts_up(main) ? INT32_MIN : INT32_MAX), *zero = graph_int(graph, 0);
    Node *limit = ADD_NODE(graph, N_ADD, TYPE_LONG, ADD_NODE(graph, N_CONVERT, TYPE_LONG, counted->limit),
                           graph_long(graph, beyond - rounds * counted->step->value));
    limit = graph_select(graph, counts_up(main) ? IS_LT : IS_GT, limit, never, never, limit);
    limit = graph_select(graph, IS_EQ, is_allowed, zero, never, limit);
    if (counts_up(main)) limit = graph_select(graph, IS_LT, node_input(counted->counter, 0), zero, never, limit);
    return ADD_NODE(graph, N_CONVERT, TYPE_INT, limit);
}

void open_main_loop(MainLoop *main, uint32_t rounds, Node *is_allowed) {
    Graph *graph = main->graph;
    Block *preheader = graph->current, *original = main->loop->header;
    main->limit = compute_limit(main, rounds, is_allowed);
    add_test(main, node_input(main->counted.counter, 0));
    preheader->successors.count = 0;
    Block *entering = add_successor(graph, preheader, 0.9F * preheader->frequency);
    main->skipping = add_successor(graph, preheader, 0.1F * preheader->frequency);
    add_goto(graph, entering);
    main->header = add_successor(graph, entering, original->frequency / (float)rounds);
    FOR_EACH(phi, original->phis) {
        Node *copy = main->copies[phi->id] = phi_new(graph, main->header, phi->type, 2);
        copy->inputs[0] = node_input(phi, 0);
        copy->detail = phi->detail;
    }
    copy_of(main, main->counted.counter)->is_natural = counts_up(main);
    graph_enter(graph, main->header);

    float share_left = MIN(preheader->frequency * (float)rounds / 2 / original->frequency, 1);
    FOR_EACH(block, main->loop->blocks) block->frequency *= share_left;
    original->is_split = true;
}

void close_main_loop(MainLoop *main) {
    Graph *graph = main->graph;
    Block *original = main->loop->header, *preheader = main->skipping->dominator;
    add_test(main, copy_of(main, main->counted.next));
    Block *latch =
        add_successor(graph, main->header, MAX(main->header->frequency - preheader->frequency, preheader->frequency));
    Block *leaving = add_successor(graph, main->header, 0.9F * preheader->frequency);
    graph_enter(graph, latch);
    add_copy(main, main->poll);
    add_goto(graph, latch);
    block_connect(graph, latch, main->header);

    Block *join = add_successor(graph, main->skipping, preheader->frequency);
    block_connect(graph, leaving, join);
    add_goto(graph, main->skipping);
    add_goto(graph, leaving);
    add_goto(graph, join);
    LIST_PUSH(graph, &join->successors, original);
    original->predecessors.items[0] = join;
    for (uint32_t i = 0; i < original->phis.count; i++) {
        Node *phi = original->phis.items[i], *first = phi_new(graph, join, phi->type, 2);
        first->inputs[0] = phi->inputs[0];
        first->inputs[1] = main->header->phis.items[i]->inputs[1] = copy_of(main, phi->inputs[1]);
        first->detail = phi->detail;
        phi->inputs[0] = first;
    }
}
