// The scan itself. At each position an interval is unhandled if it has not started, active if it holds its register, or
// inactive if it has a register but is not live here, so that another may borrow that meanwhile.
#include "vm/compiler/registers/allocation.h"

#define NEVER UINT32_MAX

typedef LIST(Interval *) IntervalList;

typedef struct {
    Allocation *allocation;
    Graph *graph;
    IntervalList unhandled; // A binary heap, by start.
    Interval *active[REGISTER_COUNT];
    IntervalList inactive;
} Scan;

// ---- The heap. Of two that start together, the one that needs a register sooner chooses first. ----

static uint32_t next_use(const Interval *interval, uint32_t from, bool only_needs) {
    const Value *value = interval->value;
    uint32_t low = 0;
    for (uint32_t high = value->uses.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (value->uses.items[middle].position < from)
            low = middle + 1;
        else
            high = middle;
    }
    for (const Use *use = value->uses.items + low;
         use < value->uses.items + value->uses.count && use->position < interval->end; use++)
        if (use->needs_register || !only_needs) return use->position;
    return NEVER;
}

static bool comes_first(const Interval *a, const Interval *b) {
    return a->start != b->start ? a->start < b->start : next_use(a, a->start, false) < next_use(b, b->start, false);
}

static void put_off(Scan *scan, Interval *interval) {
    LIST_PUSH(scan->graph, &scan->unhandled, interval);
    Interval **heap = scan->unhandled.items;
    uint32_t at = scan->unhandled.count - 1;
    for (; at > 0 && comes_first(interval, heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = interval;
}

static Interval *take_next(Scan *scan) {
    Interval **heap = scan->unhandled.items, *first = heap[0], *last = heap[--scan->unhandled.count];
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < scan->unhandled.count; at = child) {
        if (child + 1 < scan->unhandled.count && comes_first(heap[child + 1], heap[child])) child++;
        if (!comes_first(heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

// ---- Intervals. ----

// The first position from `position` on at which the interval is live. Positions never go back.
static uint32_t next_live(Interval *interval, uint32_t position) {
    if (position >= interval->end) return NEVER;
    const Span *spans = interval->value->spans.items;
    while (spans[interval->span].to <= position) interval->span++;
    uint32_t next = MAX(spans[interval->span].from, position);
    return next < interval->end ? next : NEVER;
}

static uint32_t first_common_position(const Interval *a, const Interval *b) {
    const Span *x = a->value->spans.items + a->span, *y = b->value->spans.items + b->span;
    const Span *x_end = a->value->spans.items + a->value->spans.count,
               *y_end = b->value->spans.items + b->value->spans.count;
    for (uint32_t start = MAX(a->start, b->start), end = MIN(a->end, b->end); x < x_end && y < y_end;) {
        uint32_t from = MAX(MAX(x->from, y->from), start);
        if (from >= end) break;
        if (from < MIN(x->to, y->to)) return from;
        x->to < y->to ? x++ : y++;
    }
    return NEVER;
}

static uint32_t first_call_in(const Scan *scan, const Interval *interval, CallKind kind) {
    const uint32_t *calls = scan->allocation->calls[kind].items;
    uint32_t count = scan->allocation->calls[kind].count, low = 0;
    for (uint32_t i = interval->span; i < interval->value->spans.count; i++) {
        Span span = interval->value->spans.items[i];
        for (uint32_t high = count; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (calls[middle] < MAX(span.from, interval->start))
                low = middle + 1;
            else
                high = middle;
        }
        if (low == count || calls[low] >= interval->end) break;
        if (calls[low] < span.to) return calls[low];
    }
    return NEVER;
}

// Returns the part from `position` on, which starts where it is next live; NULL if there is none.
static Interval *split(Scan *scan, Interval *interval, uint32_t position) {
    assert(position > interval->start);
    Interval rest = {interval->value, interval->next, position, interval->end, 0, NOWHERE};
    rest.start = next_live(&rest, position);
    if (rest.start == NEVER) return NULL;
    interval->end = position;
    interval->next = GRAPH_NEW(scan->graph, Interval, 1);
    *interval->next = rest;
    return interval->next;
}

// ---- Where to split. A split in a loop costs a move in each round, so the edge of a loop is better. ----

static uint32_t depth_at(const Block *block) { return block->is_cold ? UINT8_MAX : block_loop_depth(block); }

// A position in (after, limit]. `limit` itself is one at which a move can be made.
static uint32_t cheapest_split(const Scan *scan, uint32_t after, uint32_t limit) {
    const Allocation *allocation = scan->allocation;
    const Block *first = allocation->block_at[after / POSITIONS_PER_NODE],
                *last = allocation->block_at[limit / POSITIONS_PER_NODE];
    if (last->is_cold && !first->is_cold) return limit;
    uint32_t best = limit, best_depth = depth_at(last);
    for (uint32_t number = last->number; number > first->number && best_depth > 0; number--) {
        // A move at a block's start is made on the edges that lead to it, and so in front of a loop.
        uint32_t depth =
            MIN(depth_at(scan->graph->blocks.items[number - 1]), depth_at(scan->graph->blocks.items[number]));
        if (depth < best_depth) {
            best = allocation->block_starts[number];
            best_depth = depth;
        }
    }
    return best;
}

static uint32_t moves_before(uint32_t position) { return position - position % POSITIONS_PER_NODE; }

static uint32_t last_use_before(const Interval *interval, uint32_t position) {
    uint32_t last = interval->start;
    FOR_EACH(use, interval->value->uses) {
        if (use.position >= position) break;
        last = MAX(last, use.position);
    }
    return last;
}

// The interval lives in the frame, until it must have a register again. That is no earlier than `position`.
static void spill(Scan *scan, Interval *interval, uint32_t position) {
    interval->location = NOWHERE;
    uint32_t use = next_use(interval, interval->start, true);
    if (use == NEVER) return;
    uint32_t after = MAX(interval->start, position);
    if (moves_before(use) <= interval->start) return put_off(scan, interval);
    put_off(scan,
            split(scan, interval,
                  moves_before(use) <= after ? moves_before(use) : cheapest_split(scan, after, moves_before(use))));
}

// Takes the register from an interval by `limit` at the latest. The earlier it goes, the fewer moves loops need.
static void release_register(Scan *scan, Interval *interval, uint32_t limit, uint32_t position) {
    uint32_t last_use = last_use_before(interval, limit);
    uint32_t at = last_use < moves_before(limit) ? cheapest_split(scan, last_use, limit) : limit;
    if (at <= interval->start) return spill(scan, interval, position);
    Interval *rest = split(scan, interval, at);
    if (rest) spill(scan, rest, position);
}

// ---- Choosing a register. ----

static Location register_of(const Scan *scan, const Node *node, uint32_t position) {
    if (!node || !node_has_location(node)) return NOWHERE;
    const Interval *interval = &value_of(scan->allocation, node)->first;
    while (interval->next && interval->next->start < position) interval = interval->next;
    return interval->location;
}

// The registers that would save a move, the best first.
static void list_hints(const Scan *scan, const Interval *interval, Location hints[4]) {
    const Value *value = interval->value;
    const Node *node = value->node;
    hints[0] = register_of(scan, value->like, value->like && value->like->kind == N_PHI ? 0 : interval->start);
    hints[1] = node->kind == N_PARAMETER && interval == &value->first ? value->preferred : NOWHERE;
    hints[2] = interval != &value->first ? value->first.location : NOWHERE;
    for (uint32_t i = 0; hints[2] == NOWHERE && i < node->input_count && (node->kind == N_PHI || node_is(node, PURE));
         i++)
        hints[2] = register_of(scan, node->inputs[i], interval->start);
    hints[3] = value->preferred;
    if (hints[1] != NOWHERE) hints[0] = hints[1];
}

// For each register of the interval's class, how long no call and no inactive interval needs it. Zero for the others.
static void find_limits(const Scan *scan, const Interval *current, uint32_t *by_calls, uint32_t *by_inactive) {
    RegisterSet usable = allocatable_registers(current->value->node->type);
    uint32_t java = first_call_in(scan, current, CALL_JAVA), any = MIN(java, first_call_in(scan, current, CALL_C));
    for (Location reg = 0; reg < (Location)REGISTER_COUNT; reg++) {
        by_calls[reg] = !(usable >> reg & 1) ? 0 : PRESERVED_BY_C >> reg & 1 ? java : any;
        by_inactive[reg] = NEVER;
    }
    // Two values are live together only if one is live where the other is defined. So only a later part can meet any.
    if (current == &current->value->first && current->start == current->value->spans.items[0].from &&
        current->value->node->kind != N_PHI)
        return;
    FOR_EACH(other, scan->inactive) {
        if (other->location != NOWHERE && by_calls[other->location] > 0)
            by_inactive[other->location] = MIN(by_inactive[other->location], first_common_position(other, current));
    }
}

static void take_register(Scan *scan, Interval *current, Location reg, uint32_t until) {
    current->location = reg;
    scan->active[reg] = current;
    if (until >= current->end) return;
    release_register(scan, current, until, until - 1);
    if (current->location == NOWHERE) scan->active[reg] = NULL;
}

static bool try_free_register(Scan *scan, Interval *current, const uint32_t *by_calls, const uint32_t *by_inactive) {
    uint32_t free_until[REGISTER_COUNT];
    Location best = 0, hints[4];
    for (Location reg = 0; reg < (Location)REGISTER_COUNT; reg++) {
        uint32_t until = MIN(by_calls[reg], by_inactive[reg] == NEVER ? NEVER : moves_before(by_inactive[reg]));
        free_until[reg] = scan->active[reg] ? 0 : MIN(until, current->end);
        if (free_until[reg] > free_until[best]) best = reg;
    }
    list_hints(scan, current, hints);
    // A register is as good as the best if it lasts for all uses that the best lasts for.
    uint32_t enough = free_until[best] >= current->end ? current->end : last_use_before(current, free_until[best]) + 1;
    for (int i = 3; i >= 0; i--)
        if (hints[i] != NOWHERE && free_until[hints[i]] >= MIN(enough, free_until[best])) best = hints[i];
    if (free_until[best] <= current->start) return false;
    if (free_until[best] < current->end && next_use(current, current->start, false) >= free_until[best]) {
        // It would lose the register before it had used it. If a call is the cause, no other would do better.
        if (free_until[best] < by_calls[best]) return false;
        spill(scan, current, free_until[best]);
        return true;
    }
    take_register(scan, current, best, free_until[best]);
    return true;
}

// Belady's rule: the value that is needed last gives way.
static void take_used_register(Scan *scan, Interval *current, const uint32_t *by_calls) {
    uint32_t position = current->start,
             from = position % POSITIONS_PER_NODE == AT_RESULT ? position : moves_before(position);
    uint32_t needed_at[REGISTER_COUNT];
    for (Location reg = 0; reg < (Location)REGISTER_COUNT; reg++)
        needed_at[reg] = by_calls[reg] == 0 ? 0 : scan->active[reg] ? next_use(scan->active[reg], from, false) : NEVER;
    FOR_EACH(other, scan->inactive) {
        if (other->location != NOWHERE && needed_at[other->location] > 0 &&
            first_common_position(other, current) != NEVER)
            needed_at[other->location] = MIN(needed_at[other->location], next_use(other, from, false));
    }
    Location best = 0;
    for (Location reg = 0; reg < (Location)REGISTER_COUNT; reg++)
        if (needed_at[reg] > needed_at[best]) best = reg;
    uint32_t first_need = next_use(current, position, true);
    bool is_needed_now = first_need != NEVER && moves_before(first_need) <= position;
    if (!is_needed_now && MIN(needed_at[best], by_calls[best]) <= next_use(current, position, false))
        return spill(scan, current, position);

    // What gives way to a result is stored after the node has read its inputs, and before it writes.
    uint32_t limit = from == position && position % POSITIONS_PER_NODE == AT_RESULT ? position : from;
    if (scan->active[best]) release_register(scan, scan->active[best], limit, position);
    FOR_EACH(other, scan->inactive) {
        if (other->location != best || first_common_position(other, current) == NEVER) continue;
        Interval *rest = split(scan, other, position);
        if (rest) spill(scan, rest, position);
    }
    take_register(scan, current, best, by_calls[best]);
}

// ---- The scan. ----

static void advance(Scan *scan, uint32_t position) {
    for (Location reg = 0; reg < (Location)REGISTER_COUNT; reg++) {
        Interval *interval = scan->active[reg];
        uint32_t next = interval ? next_live(interval, position) : position;
        if (next == position) continue;
        scan->active[reg] = NULL;
        if (next != NEVER) LIST_PUSH(scan->graph, &scan->inactive, interval);
    }
    uint32_t kept = 0;
    FOR_EACH(interval, scan->inactive) {
        uint32_t next = next_live(interval, position);
        assert(next != position || !scan->active[interval->location]);
        if (next == position)
            scan->active[interval->location] = interval;
        else if (next != NEVER)
            scan->inactive.items[kept++] = interval;
    }
    scan->inactive.count = kept;
}

void assign_registers(Allocation *allocation) {
    Scan scan = {.allocation = allocation, .graph = allocation->graph};
    for (uint32_t i = 1; i < allocation->values.count; i++) put_off(&scan, &allocation->values.items[i]->first);
    for (uint32_t steps = 0; scan.unhandled.count > 0; steps++) {
        if (steps > 200 * allocation->values.count)
            graph_bail_out(scan.graph, "the register allocator makes no progress");
        Interval *current = take_next(&scan);
        uint32_t by_calls[REGISTER_COUNT], by_inactive[REGISTER_COUNT];
        advance(&scan, current->start);
        next_live(current, current->start);
        find_limits(&scan, current, by_calls, by_inactive);
        if (!try_free_register(&scan, current, by_calls, by_inactive)) take_used_register(&scan, current, by_calls);
    }
}
