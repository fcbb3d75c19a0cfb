// Where each value is live, and where it is used.
#include "vm/compiler/registers/allocation.h"

typedef struct {
    Allocation *allocation;
    Graph *graph;
    const Block *block;
    uint32_t *loop_ends; // By the header's number: where the loop's common path jumps back.
    uint32_t position;   // Of the node whose state is visited.
} Scan;

static void add_value(Allocation *allocation, Node *node, uint32_t position) {
    Graph *graph = allocation->graph;
    allocation->positions[node->id] = position;
    node->mark = 0;
    if (node->type == TYPE_VOID) return;
    Value *value = GRAPH_NEW(graph, Value, 1);
    *value = (Value){node, .first = {value, .location = NOWHERE}, .preferred = NOWHERE, .slot = NOWHERE};
    node->mark = allocation->values.count;
    LIST_PUSH(graph, &allocation->values, value);
}

// A block's start counts as a node, at which its phis are defined.
static void number_nodes(Allocation *allocation) {
    Graph *graph = allocation->graph;
    uint32_t count = 1, position = 0;
    FOR_EACH(block, graph->blocks) count += block->nodes.count + 1;
    allocation->positions = GRAPH_NEW(graph, uint32_t, graph->node_count);
    allocation->block_starts = GRAPH_NEW(graph, uint32_t, graph->blocks.count + 1);
    allocation->block_at = GRAPH_NEW(graph, Block *, count);
    allocation->moves = GRAPH_NEW(graph, MoveList, 2 * count);
    LIST_PUSH(graph, &allocation->values, NULL);
    FOR_EACH(block, graph->blocks) {
        uint32_t start = allocation->block_starts[block->number] = position;
        FOR_EACH(phi, block->phis) add_value(allocation, phi, start);
        allocation->block_at[position / POSITIONS_PER_NODE] = block;
        FOR_EACH(node, block->nodes) {
            add_value(allocation, node, position += POSITIONS_PER_NODE);
            allocation->block_at[position / POSITIONS_PER_NODE] = block;
            CallKind call = target_call_kind(node);
            if (call != CALL_NONE) LIST_PUSH(graph, &allocation->calls[call], position + AT_CLOBBER);
        }
        position += POSITIONS_PER_NODE;
    }
    allocation->block_starts[graph->blocks.count] = position;
}

// ---- Liveness. Going from a use backwards to the definition passes just the blocks at whose start it is live. ----

static bool test_and_set(uint64_t *bits, uint32_t number) {
    bool was_set = bits[number / 64] >> (number % 64) & 1;
    bits[number / 64] |= (uint64_t)1 << (number % 64);
    return was_set;
}

static void mark_live_in(const Allocation *allocation, const Block *block, const Node *node) {
    while (block != node->block && !test_and_set(allocation->live_in + block->number * allocation->words, node->mark)) {
        for (uint32_t i = 1; i < block->predecessors.count; i++)
            mark_live_in(allocation, block->predecessors.items[i], node);
        block = block->predecessors.items[0];
    }
}

static bool is_located_in_state(const Node *node) { return node_has_location(node) && node->kind != N_OBJECT; }

static void mark_state_value(Node *node, void *context) {
    const Scan *scan = context;
    if (is_located_in_state(node)) mark_live_in(scan->allocation, scan->block, node);
}

static void find_live_values(Scan *scan) {
    Allocation *allocation = scan->allocation;
    FOR_EACH(block, scan->graph->blocks) {
        scan->block = block;
        FOR_EACH(phi, block->phis) {
            for (uint32_t i = 0; i < phi->input_count; i++)
                if (node_has_location(node_input(phi, i)))
                    mark_live_in(allocation, block->predecessors.items[i], phi->inputs[i]);
        }
        FOR_EACH(node, block->nodes) {
            for (uint32_t i = 0; i < node->input_count; i++)
                if (node_has_location(node_input(node, i))) mark_live_in(allocation, block, node->inputs[i]);
            node_visit_state(node, mark_state_value, scan);
        }
        if (!block_is_header(block)) continue;
        FOR_EACH(latch, block->predecessors) {
            if (latch->is_cold == block->is_cold)
                scan->loop_ends[block->number] =
                    MAX(scan->loop_ends[block->number], allocation->positions[block_last(latch)->id]);
        }
    }
}

// ---- Spans and uses. They are found from the end of the code to its start, and turned round afterwards. ----

static void add_span(Scan *scan, Value *value, uint32_t to) {
    uint32_t from = scan->allocation->block_starts[scan->block->number];
    uint32_t count = value->spans.count;
    if (count > 0 && value->spans.items[count - 1].from <= to)
        value->spans.items[count - 1].from = from;
    else
        LIST_PUSH(scan->graph, &value->spans, (Span){from, to});
}

static void add_use(Scan *scan, Value *value, uint32_t position, bool needs_register) {
    LIST_PUSH(scan->graph, &value->uses, (Use){position, needs_register});
    Use *uses = value->uses.items;
    for (uint32_t i = value->uses.count - 1; i > 0 && uses[i - 1].position < position; i--) {
        uses[i] = uses[i - 1];
        uses[i - 1] = (Use){position, needs_register};
    }
}

// A value that a loop uses will be needed again in its next round, which no later position shows.
static void add_use_by_next_round(Scan *scan, Value *value, uint32_t position) {
    const Loop *loop = scan->block->loop;
    if (!loop || scan->block->is_cold != loop->header->is_cold || loop_contains(loop, value->node->block)) return;
    uint32_t end = scan->loop_ends[loop->header->number] + AT_INPUTS;
    bool is_noted = value->uses.count > 0 && value->uses.items[value->uses.count - 1].position <= end;
    if (end > position && !is_noted) add_use(scan, value, end, false);
}

static void use_in_state(Node *node, void *context) {
    Scan *scan = context;
    if (is_located_in_state(node)) add_span(scan, value_of(scan->allocation, node), scan->position + AT_RESULT);
}

static void scan_node(Scan *scan, Node *node) {
    Allocation *allocation = scan->allocation;
    uint32_t position = scan->position = allocation->positions[node->id];
    if (node->type != TYPE_VOID) {
        Value *value = value_of(allocation, node);
        if (value->spans.count == 0) add_span(scan, value, position + POSITIONS_PER_NODE);
        value->spans.items[value->spans.count - 1].from = node->kind == N_PARAMETER ? 0 : position + AT_RESULT;
        if (node->kind == N_PARAMETER)
            value->preferred = argument_registers[node->value];
        else
            add_use(scan, value, position + AT_RESULT, true);
        if (!value->like && node->input_count > 0 && node_is(node, PURE))
            value->like = node->inputs[node->kind == N_SELECT ? 3 : 0];
    }
    node_visit_state(node, use_in_state, scan);
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (!node_has_location(node->inputs[i])) continue;
        Value *value = value_of(allocation, node->inputs[i]);
        add_span(scan, value, position + AT_CLOBBER);
        add_use_by_next_round(scan, value, position);
        add_use(scan, value, position + AT_INPUTS, !target_moves_inputs(node));
        if (node->kind == N_CALL && i > 0 && i <= ARGUMENT_REGISTER_COUNT && !type_is_real(value->node->type))
            value->preferred = argument_registers[i - 1];
    }
}

static void scan_edge(Scan *scan, const Block *next, uint32_t end) {
    Allocation *allocation = scan->allocation;
    for (size_t word = 0; word < allocation->words; word++) {
        for (uint64_t bits = allocation->live_in[next->number * allocation->words + word]; bits; bits &= bits - 1)
            add_span(scan, allocation->values.items[word * 64 + (size_t)__builtin_ctzll(bits)], end);
    }
    uint32_t index = block_predecessor_index(next, scan->block);
    FOR_EACH(phi, next->phis) {
        if (!node_has_location(phi->inputs[index])) continue;
        Value *input = value_of(allocation, phi->inputs[index]);
        add_span(scan, input, end);
        if (!phi->detail) add_use(scan, input, end - POSITIONS_PER_NODE + AT_INPUTS, false);
        if (input->node->kind != N_PHI || input->node->block->number > next->number) input->like = phi;
    }
}

#define REVERSE(list)                                                    \
    for (uint32_t low = 0, high = (list).count; low + 1 < high; low++) { \
        __typeof__(*(list).items) swapped = (list).items[--high];        \
        (list).items[high] = (list).items[low];                          \
        (list).items[low] = swapped;                                     \
    }

Allocation *build_intervals(Graph *graph) {
    Allocation *allocation = GRAPH_NEW(graph, Allocation, 1);
    allocation->graph = graph;
    number_nodes(allocation);
    allocation->words = (allocation->values.count + 63) / 64;
    allocation->live_in = GRAPH_NEW(graph, uint64_t, graph->blocks.count * allocation->words);
    Scan scan = {allocation, graph, .loop_ends = GRAPH_NEW(graph, uint32_t, graph->blocks.count)};
    find_live_values(&scan);
    for (uint32_t number = graph->blocks.count; number-- > 0;) {
        const Block *block = scan.block = graph->blocks.items[number];
        FOR_EACH(next, block->successors) scan_edge(&scan, next, allocation->block_starts[number + 1]);
        for (uint32_t i = block->nodes.count; i-- > 0;) scan_node(&scan, block->nodes.items[i]);
        FOR_EACH(phi, block->phis) add_span(&scan, value_of(allocation, phi), allocation->block_starts[number] + 1);
    }
    for (uint32_t i = 1; i < allocation->values.count; i++) {
        Value *value = allocation->values.items[i];
        REVERSE(value->spans)
        REVERSE(value->uses)
        value->first.start = value->spans.items[0].from;
        value->first.end = value->spans.items[value->spans.count - 1].to;
    }
    return allocation;
}

bool value_is_live_at(const Value *value, uint32_t position) {
    for (const Span *span = value->spans.items;
         span < value->spans.items + value->spans.count && span->from <= position; span++)
        if (position < span->to) return true;
    return false;
}

Location location_at(const Value *value, uint32_t position) {
    const Interval *interval = &value->first;
    while (interval->next && interval->next->start <= position) interval = interval->next;
    assert(position >= interval->start && position < interval->end);
    return interval->location == NOWHERE ? value->slot : interval->location;
}
