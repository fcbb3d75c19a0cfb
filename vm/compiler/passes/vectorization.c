// Vectorisation: running several rounds of a loop side by side, each in one lane of the processor's wide registers.
//
// That gives the same result if no round reads or overwrites what one of its neighbours writes. Whether two arrays are
// the same is known only at run time, so it is tested in front of the loop. The only values that may pass from round to
// round are the counter and sums, in the wide sense of any operation that is associative and commutative. Each lane
// then has a sum of its own. Floating-point addition is not associative, so such a sum is left as it is.
#include "vm/compiler/passes/main_loop.h"
#include "vm/compiler/passes/passes.h"
#include "vm/compiler/passes/vector_loop.h"
#include "vm/compiler/x86_64/target.h"

// The main loop polls after so many rounds.
enum { FEWEST_ROUNDS = 24, LONGEST_STRIP = 8192 };

typedef struct {
    MainLoop main;
    VectorLoop *vector;
    Node *nodes[MOST_VECTOR_STEPS]; // For each step, the one that it stands for.
    bool has_failed;
} Plan;

static uint8_t fail_plan(Plan *plan) {
    plan->has_failed = true;
    return 0;
}

static bool varies(const Plan *plan, const Node *node) { return !is_invariant(plan->main.loop, node); }

// ---- Sums. ----

static bool chooses_extreme(const Node *select) {
    if (select->kind != N_SELECT || select->detail < IS_LT || select->detail > IS_LE) return false;
    Node *a = node_input(select, 0), *b = node_input(select, 1), *c = node_input(select, 2), *d = node_input(select, 3);
    return (a == c && b == d) || (a == d && b == c);
}

static bool combines_alike(const Node *a, const Node *b) {
    if (a->kind == N_SELECT) return a == b;
    return (a->kind == N_SUB ? N_ADD : a->kind) == (b->kind == N_SUB ? N_ADD : b->kind);
}

static bool is_input_of(const Node *value, const Node *user) {
    for (uint32_t i = 0; i < user->input_count; i++)
        if (node_input(user, i) == value) return true;
    return false;
}

// A sum is a chain of like operations from the phi to its next value, and nothing else looks at a link of it.
static bool is_sum(const Plan *plan, Node *phi) {
    const Node *last = node_input(phi, 1), *link = phi;
    bool combines = last->kind == N_ADD || last->kind == N_SUB || last->kind == N_MUL ||
                    (last->kind >= N_AND && last->kind <= N_XOR) || chooses_extreme(last);
    if (!combines || phi->type > TYPE_LONG) return false;
    FOR_EACH(node, plan->main.body) {
        for (const Node *earlier = link; is_input_of(earlier, node); earlier = node) {
            bool is_twice = node->input_count > 1 && node->inputs[0] == node->inputs[1];
            if (link == last || !combines_alike(node, last) || is_twice ||
                (node->kind == N_SUB && node->inputs[1] == link))
                return false;
            link = node;
            node->mark++;
        }
    }
    return link == last;
}

// Links that the chain has left behind must have no second user, and no two sums may share one.
static bool has_only_sums(const Plan *plan) {
    const MainLoop *main = &plan->main;
    FOR_EACH(node, main->body) node->mark = 0;
    FOR_EACH(phi, main->loop->header->phis) {
        phi->mark = phi != main->counted.counter;
        if (phi->mark && !is_sum(plan, phi)) return false;
    }
    FOR_EACH(node, main->body) {
        uint32_t links = 0;
        for (uint32_t i = 0; i < MIN(node->input_count, node->mark ? 2 : 4); i++)
            links += varies(plan, node_input(node, i)) && node->inputs[i]->mark;
        if (links != node->mark || links > 1) return false;
    }
    return true;
}

static bool is_counter_or_sum(const Plan *plan, const Node *value) {
    FOR_EACH(phi, plan->main.loop->header->phis) if (node_input(phi, 1) == value) return true;
    return false;
}

static void check_state_value(Node *value, void *plan) {
    if (varies(plan, value) && !is_counter_or_sum(plan, value)) fail_plan(plan);
}

// ---- The steps. ----

static bool follows_counter(const Plan *plan, const Node *index) {
    if (index == plan->main.counted.counter) return true;
    if (!varies(plan, index) || (index->kind != N_ADD && index->kind != N_SUB)) return false;
    if (!varies(plan, node_input(index, 1))) return follows_counter(plan, node_input(index, 0));
    return index->kind == N_ADD && !varies(plan, node_input(index, 0)) && follows_counter(plan, index->inputs[1]);
}

static bool is_access(const Node *node) { return node->kind == N_LOAD || node->kind == N_STORE; }

static uint8_t step_of(Plan *plan, Node *node) {
    VectorLoop *vector = plan->vector;
    for (uint32_t i = 0; i < vector->count; i++)
        if (node_is_same(plan->nodes[i], node)) return (uint8_t)i;
    VectorStep step = {node->kind, node->type, node->detail, 0, 0, {0}};
    if (!varies(plan, node) || node->kind == N_PHI) {
        step.kind = !varies(plan, node) ? N_PARAMETER : node == plan->main.counted.counter ? N_COPY : N_PHI;
        if (node->type == TYPE_REFERENCE) return fail_plan(plan);
    } else if (!target_vectorizes(node)) {
        return fail_plan(plan);
    } else if (is_access(node)) {
        if (node->memory != MEMORY_PLAIN || node->value != ARRAY_HEADER_SIZE || varies(plan, node_input(node, 0)) ||
            !follows_counter(plan, node_input(node, 1)))
            return fail_plan(plan);
        if (node->kind == N_STORE) step.operands[step.operand_count++] = step_of(plan, node_input(node, 2));
    } else {
        for (; step.operand_count < node->input_count && !plan->has_failed; step.operand_count++)
            step.operands[step.operand_count] = step_of(plan, node_input(node, step.operand_count));
    }
    if (vector->count == MOST_VECTOR_STEPS) return fail_plan(plan);
    if (node->type == TYPE_LONG || node->type == TYPE_DOUBLE) vector->lanes = VECTOR_BYTES / sizeof(int64_t);
    plan->nodes[vector->count] = node;
    vector->steps[vector->count] = step;
    return (uint8_t)vector->count++;
}

// Accesses keep their order. Arithmetic comes where it is first needed, so what only computes an index is left out.
static bool make_plan(Plan *plan) {
    const MainLoop *main = &plan->main;
    if (main->counted.step->value != 1 || !has_only_sums(plan)) return false;
    node_visit_state(main->poll, check_state_value, plan);
    plan->vector = GRAPH_NEW(main->graph, VectorLoop, 1);
    plan->vector->lanes = VECTOR_BYTES / sizeof(int32_t);
    FOR_EACH(node, main->body) {
        if (!node_is(node, PURE) && !is_access(node)) return false;
        if (is_access(node)) step_of(plan, node);
    }
    FOR_EACH(phi, main->loop->header->phis) {
        if (phi == main->counted.counter) continue;
        uint8_t sum = step_of(plan, phi), next = step_of(plan, phi->inputs[1]);
        plan->vector->steps[sum].operands[0] = next;
    }
    return !plan->has_failed && plan->vector->count > 0 && target_fits_vector_loop(plan->vector);
}

// ---- The main loop. ----

static Node *index_at(const Plan *plan, Node *index, Node *counter) {
    if (index == plan->main.counted.counter) return counter;
    if (!varies(plan, index)) return index;
    return ADD_NODE(plan->main.graph, index->kind, TYPE_INT, index_at(plan, index->inputs[0], counter),
                    index_at(plan, index->inputs[1], counter));
}

// The later access must not touch what the earlier one touches in one of the next rounds of the same vector.
static Node *check_independence(const Plan *plan) {
    Graph *graph = plan->main.graph;
    Node *zero = graph_int(graph, 0), *is_allowed = graph_int(graph, 1);
    for (uint32_t j = 0; j < plan->vector->count; j++) {
        for (uint32_t i = 0; i < j; i++) {
            const Node *earlier = plan->nodes[i], *later = plan->nodes[j];
            if (!is_access(earlier) || !is_access(later) || !varies(plan, earlier) || !varies(plan, later) ||
                earlier->alias != later->alias || (earlier->kind == N_LOAD && later->kind == N_LOAD))
                continue;
            Node *lead = ADD_NODE(graph, N_SUB, TYPE_INT, index_at(plan, later->inputs[1], zero),
                                  index_at(plan, earlier->inputs[1], graph_int(graph, 1)));
            if (later->inputs[1] == earlier->inputs[1]) continue;
            Node *if_same =
                graph_select(graph, IS_BELOW, lead, graph_int(graph, plan->vector->lanes - 1), zero, is_allowed);
            is_allowed = graph_select(graph, IS_EQ, earlier->inputs[0], later->inputs[0], if_same, is_allowed);
        }
    }
    return is_allowed;
}

// What changes nothing when the lanes are combined. Where taking a value twice does no harm, the sum so far will do.
static Node *start_of_sum(Plan *plan, Node *phi) {
    NodeKind kind = phi->inputs[1]->kind;
    if (kind == N_AND || kind == N_OR || kind == N_SELECT) return copy_of(&plan->main, phi);
    return graph_constant(plan->main.graph, phi->type, kind == N_MUL);
}

static void add_vector_node(Plan *plan, Node *rounds) {
    Graph *graph = plan->main.graph;
    Node *counter = copy_of(&plan->main, plan->main.counted.counter);
    NodeList inputs = {0};
    LIST_PUSH(graph, &inputs, rounds);
    for (uint32_t i = 0; i < plan->vector->count; i++) {
        VectorStep *step = &plan->vector->steps[i];
        Node *node = plan->nodes[i];
        step->input = (uint8_t)inputs.count;
        if (step->kind == N_PARAMETER || step->kind == N_COPY) LIST_PUSH(graph, &inputs, copy_of(&plan->main, node));
        if (step->kind == N_PHI) LIST_PUSH(graph, &inputs, start_of_sum(plan, node));
        if (step->kind != N_LOAD && step->kind != N_STORE) continue;
        LIST_PUSH(graph, &inputs, node->inputs[0]);
        LIST_PUSH(graph, &inputs, index_at(plan, node->inputs[1], counter));
    }
    Node *node = node_new(graph, N_VECTOR_LOOP, TYPE_VOID, inputs.count, inputs.items);
    node->vector_loop = plan->vector;
    graph_add(graph, node);
}

static Node *add_load(Graph *graph, Type type, MemoryKind memory, Node *base, int64_t offset) {
    Node *load = NODE(graph, N_LOAD, type, base, graph_int(graph, 0));
    load->detail = type == TYPE_INT ? 'I' : 'J';
    load->memory = memory;
    load->value = offset;
    return graph_add(graph, load);
}

static void combine_lanes(Plan *plan, const VectorStep *step, Node *phi) {
    Graph *graph = plan->main.graph;
    Node *last = phi->inputs[1], *sum = copy_of(&plan->main, phi);
    Node *slots = add_load(graph, TYPE_LONG, MEMORY_UNKNOWN, graph_thread(graph), offsetof(Thread, free_slots));
    for (int64_t i = 0; i < plan->vector->lanes; i++) {
        int64_t offset = vector_result_offset(plan->vector, step) + i * (phi->type == TYPE_INT ? 4 : 8);
        Node *lane = add_load(graph, phi->type, MEMORY_UNKNOWN, slots, offset);
        bool takes_first = last->kind == N_SELECT && last->inputs[0] == last->inputs[2];
        sum = last->kind == N_SELECT
                  ? graph_select(graph, last->detail, sum, lane, takes_first ? sum : lane, takes_first ? lane : sum)
                  : ADD_NODE(graph, last->kind == N_SUB ? N_ADD : last->kind, phi->type, sum, lane);
    }
    plan->main.copies[last->id] = sum;
}

static bool vectorize(Graph *graph, const Loop *loop) {
    Plan plan = {0};
    MainLoop *main = &plan.main;
    if (!find_simple_loop(graph, loop, FEWEST_ROUNDS, main) || !make_plan(&plan)) return false;
    int64_t lanes = plan.vector->lanes;
    open_preheader(graph, loop);
    open_main_loop(main, (uint32_t)lanes, check_independence(&plan));
    main->header->frequency = 1.1F * main->skipping->dominator->frequency;
    main->header->is_split = true;

    // The counter is not negative, and below the limit.
    Node *counter = copy_of(main, main->counted.counter), *most = graph_int(graph, LONGEST_STRIP - lanes + 1);
    Node *left = ADD_NODE(graph, N_SUB, TYPE_INT, main->limit, counter);
    left = ADD_NODE(graph, N_ADD, TYPE_INT, graph_select(graph, IS_LT, left, most, left, most),
                    graph_int(graph, lanes - 1));
    Node *rounds = ADD_NODE(graph, N_AND, TYPE_INT, left, graph_int(graph, -lanes));
    add_vector_node(&plan, rounds);
    for (uint32_t i = 0; i < plan.vector->count; i++)
        if (plan.vector->steps[i].kind == N_PHI) combine_lanes(&plan, &plan.vector->steps[i], plan.nodes[i]);
    main->copies[main->counted.next->id] = ADD_NODE(graph, N_ADD, TYPE_INT, counter, rounds);
    close_main_loop(main);
    return true;
}

void vectorize_loops(Graph *graph) {
    bool changed = false;
    graph_start_numbering(graph);
    FOR_EACH(loop, graph->loops) changed |= vectorize(graph, loop);
    if (!changed) return;
    graph_analyse(graph);
    remove_dead_code(graph);
}
