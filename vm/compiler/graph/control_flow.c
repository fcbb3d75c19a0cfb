// The shape of the control-flow graph: an order for its blocks, their dominators, and its loops.
//
// The order is a reverse postorder, in which a block comes after all its predecessors except those that jump back to
// it. So one pass in that order has seen every definition before it meets a use. The builder makes only reducible
// graphs, in which each such jump goes to the header of a loop, and the header dominates the loop.
#include "vm/compiler/graph/graph.h"

Block *common_dominator(Block *a, Block *b) {
    while (a != b) {
        if (a->dominator_depth > b->dominator_depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

bool block_dominates(const Block *a, const Block *b) {
    while (b->dominator_depth > a->dominator_depth) b = b->dominator;
    return a == b;
}

bool loop_contains(const Loop *loop, const Block *block) {
    const Loop *inner = block ? block->loop : NULL;
    while (inner && inner->depth > loop->depth) inner = inner->outer;
    return inner == loop;
}

// ---- The order. ----

typedef struct {
    Graph *graph;
    bool *seen; // By id.
    bool knows_loops;
    BlockList postorder;
} Search;

// What is searched first comes last in the order. So a loop's exits go first, which keeps its blocks together; and the
// likelier side of a branch goes last, so that it follows the branch.
static void search_from(Search *search, Block *block) {
    if (search->seen[block->id]) return;
    search->seen[block->id] = true;
    if (search->knows_loops && block_is_header(block)) {
        FOR_EACH(member, block->loop->blocks) {
            FOR_EACH(next, member->successors) if (!loop_contains(block->loop, next)) search_from(search, next);
        }
    }
    const BlockList *next = &block->successors;
    if (next->count == 2 && next->items[0]->frequency < next->items[1]->frequency) search_from(search, next->items[0]);
    for (uint32_t i = next->count; i-- > 0;) search_from(search, next->items[i]);
    LIST_PUSH(search->graph, &search->postorder, block);
}

static void order_blocks(Graph *graph, bool knows_loops) {
    Search search = {graph, GRAPH_NEW(graph, bool, graph->block_count), knows_loops, {0}};
    search_from(&search, graph->entry);
    graph->blocks.count = 0;
    for (uint32_t i = search.postorder.count; i-- > 0;) {
        Block *block = search.postorder.items[i];
        block->number = graph->blocks.count;
        LIST_PUSH(graph, &graph->blocks, block);
        for (uint32_t j = block->predecessors.count; j-- > 0;)
            if (!search.seen[block->predecessors.items[j]->id]) block_remove_predecessor(block, j);
    }
}

// In a reducible graph the jumps back change nothing, so one pass is enough (Cooper, Harvey and Kennedy, 2001).
static void find_dominators(Graph *graph) {
    FOR_EACH(block, graph->blocks) {
        block->dominator = NULL;
        block->loop = NULL;
        FOR_EACH(predecessor, block->predecessors) {
            if (predecessor->number >= block->number) continue;
            block->dominator = block->dominator ? common_dominator(block->dominator, predecessor) : predecessor;
        }
        block->dominator_depth = block->dominator ? block->dominator->dominator_depth + 1 : 0;
    }
}

// ---- Loops. ----

// Goes backwards from a block of the loop until it meets the header. Inner loops have been found already.
static void collect_loop(Loop *loop, Block *block) {
    if (!block->loop) {
        block->loop = loop;
        FOR_EACH(predecessor, block->predecessors) collect_loop(loop, predecessor);
        return;
    }
    Loop *inner = block->loop;
    while (inner->outer) inner = inner->outer;
    if (inner == loop) return;
    inner->outer = loop;
    loop->is_innermost = false;
    collect_loop(loop, loop_preheader(inner));
}

static void find_loops(Graph *graph) {
    graph->loops.count = 0;
    for (uint32_t i = graph->blocks.count; i-- > 0;) {
        Block *header = graph->blocks.items[i];
        FOR_EACH(latch, header->predecessors) {
            if (latch->number < header->number) continue;
            assert(block_dominates(header, latch));
            if (!header->loop) {
                header->loop = GRAPH_NEW(graph, Loop, 1);
                *header->loop = (Loop){.header = header, .is_innermost = true};
                LIST_PUSH(graph, &graph->loops, header->loop);
            }
            collect_loop(header->loop, latch);
        }
    }
    for (uint32_t i = graph->loops.count; i-- > 0;) {
        Loop *loop = graph->loops.items[i];
        loop->depth = loop->outer ? loop->outer->depth + 1 : 1;
    }
}

static void list_loop_members(Graph *graph) {
    FOR_EACH(loop, graph->loops) loop->blocks.count = 0;
    FOR_EACH(block, graph->blocks) {
        for (Loop *loop = block->loop; loop; loop = loop->outer) LIST_PUSH(graph, &loop->blocks, block);
    }
}

void graph_analyse(Graph *graph) {
    order_blocks(graph, false);
    find_dominators(graph);
    find_loops(graph);
    if (graph->loops.count == 0) return;
    list_loop_members(graph);
    order_blocks(graph, true);
    list_loop_members(graph);
}

void graph_move_cold_blocks(Graph *graph) {
    const float seldom = 0.03F;
    BlockList cold = {0};
    uint32_t count = 0;
    FOR_EACH(block, graph->blocks) {
        // A loop is as cold as the way into it.
        const Block *reference = block->loop ? block->loop->header : graph->entry;
        NodeKind end = block_last(block)->kind;
        block->is_cold = block->dominator && (block->dominator->is_cold || end == N_LEAVE || end == N_THROW ||
                                              block->frequency < seldom * reference->frequency);
        if (block->is_cold)
            LIST_PUSH(graph, &cold, block);
        else
            graph->blocks.items[count++] = block;
    }
    FOR_EACH(block, cold) graph->blocks.items[count++] = block;
    for (uint32_t i = 0; i < count; i++) graph->blocks.items[i]->number = i;
}
