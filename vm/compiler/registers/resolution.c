// After the scan: slots in the frame, and the moves that carry each value from one of its locations to the next.
//
// The scan saw the code as a straight line. Control also jumps, so at each edge a value may be expected somewhere other
// than where it is. A phi is the same problem, and becomes moves on the edges too.
#include "vm/compiler/registers/allocation.h"

static bool needs_slot(const Value *value) {
    for (const Interval *interval = &value->first; interval; interval = interval->next)
        if (interval->location == NOWHERE) return true;
    return false;
}

static uint32_t end_of(const Value *value) { return value->spans.items[value->spans.count - 1].to; }

// Values whose lives do not overlap share a slot. The values are in the order of their starts, but for the parameters.
static void assign_slots(Allocation *allocation) {
    LIST(uint32_t) busy_until = {0};
    for (uint32_t i = 1; i < allocation->values.count; i++) {
        Value *value = allocation->values.items[i];
        if (!needs_slot(value)) continue;
        uint32_t slot = 0;
        while (slot < busy_until.count && busy_until.items[slot] + POSITIONS_PER_NODE > value->first.start) slot++;
        if (slot == busy_until.count) LIST_PUSH(allocation->graph, &busy_until, 0);
        busy_until.items[slot] = end_of(value);
        value->slot = (Location)(FIRST_SLOT + slot);
    }
    allocation->slot_count = busy_until.count;
    if (busy_until.count > MOST_FRAME_SLOTS) graph_bail_out(allocation->graph, "the frame is too large");
}

static void add_move(Allocation *allocation, MoveList *list, Move move, Value *spilled, const Block *block) {
    if (move.to == move.from) return;
    if (spilled && move.to == spilled->slot) spilled->cost_of_stores += block->frequency;
    LIST_PUSH(allocation->graph, list, move);
}

static void connect_within_blocks(Allocation *allocation, Value *value) {
    for (const Interval *interval = value->first.next; interval; interval = interval->next) {
        uint32_t position = interval->start;
        const Block *block = allocation->block_at[position / POSITIONS_PER_NODE];
        if (position == allocation->block_starts[block->number]) continue;
        Move move = {location_at(value, position), location_at(value, position - 1), value->node};
        // A part that starts inside a node is in the frame, and the value must be there before the node runs.
        assert(position % POSITIONS_PER_NODE == AT_MOVES || interval->location == NOWHERE);
        add_move(allocation,
                 &allocation->moves[position / POSITIONS_PER_NODE * 2 + (position % POSITIONS_PER_NODE != AT_MOVES)],
                 move, value, block);
    }
}

static void connect_edge(Allocation *allocation, const Block *from, const Block *to) {
    bool at_exit = block_last(from)->kind == N_GOTO; // A switch may have one successor too.
    MoveList *list = at_exit ? &allocation->exit_moves[from->number] : &allocation->entry_moves[to->number];
    uint32_t end = allocation->block_starts[from->number + 1] - 1, start = allocation->block_starts[to->number];
    for (size_t word = 0; word < allocation->words; word++) {
        for (uint64_t bits = allocation->live_in[to->number * allocation->words + word]; bits; bits &= bits - 1) {
            Value *value = allocation->values.items[word * 64 + (size_t)__builtin_ctzll(bits)];
            if (value->first.next)
                add_move(allocation, list, (Move){location_at(value, start), location_at(value, end), value->node},
                         value, at_exit ? from : to);
        }
    }
    uint32_t index = block_predecessor_index(to, from);
    FOR_EACH(phi, to->phis) {
        const Node *input = phi->inputs[index];
        Location source = node_has_location(input) ? location_at(value_of(allocation, input), end) : NOWHERE;
        add_move(allocation, list, (Move){location_at(value_of(allocation, phi), start), source, input}, NULL, from);
    }
}

static void drop_needless_stores(const Allocation *allocation, MoveList *list) {
    uint32_t kept = 0;
    FOR_EACH(move, *list) {
        const Value *value = node_has_location(move.node) ? value_of(allocation, move.node) : NULL;
        if (!value || !value->is_stored_at_definition || move.to != value->slot) list->items[kept++] = move;
    }
    list->count = kept;
}

void connect_intervals(Allocation *allocation) {
    Graph *graph = allocation->graph;
    assign_slots(allocation);
    allocation->entry_moves = GRAPH_NEW(graph, MoveList, graph->blocks.count);
    allocation->exit_moves = GRAPH_NEW(graph, MoveList, graph->blocks.count);
    for (uint32_t i = 1; i < allocation->values.count; i++)
        connect_within_blocks(allocation, allocation->values.items[i]);
    FOR_EACH(block, graph->blocks) FOR_EACH(next, block->successors) connect_edge(allocation, block, next);

    for (uint32_t i = 1; i < allocation->values.count; i++) {
        Value *value = allocation->values.items[i];
        value->is_stored_at_definition =
            value->slot != NOWHERE &&
            (value->first.location == NOWHERE || value->cost_of_stores >= 0.9F * value->node->block->frequency);
    }
    for (uint32_t i = 0; i < allocation->block_starts[graph->blocks.count] / 2; i++)
        drop_needless_stores(allocation, &allocation->moves[i]);
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        drop_needless_stores(allocation, &allocation->entry_moves[i]);
        drop_needless_stores(allocation, &allocation->exit_moves[i]);
    }
}
