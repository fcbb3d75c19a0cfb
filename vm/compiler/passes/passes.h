// The optimisations. Each takes a graph whose control flow has been analysed, and leaves one. compile.c has their
// order.
#pragma once

#include "vm/compiler/graph/graph.h"

// Removes phis that join nothing, nodes that nothing needs, and jumps from a block to one that only it leads to.
void remove_dead_code(Graph *graph);

// Folds and numbers all nodes again, and replaces loads by values that are known already.
void remove_redundancy(Graph *graph);

// Leads a path past a test whose outcome is known on that path.
void thread_jumps(Graph *graph);

// Turns a short branch that is hard to predict into a conditional move.
void convert_branches(Graph *graph);

// Removes the allocation of objects that no other code can see. Returns whether there were any.
bool remove_allocations(Graph *graph);

// Move work that is the same in every round, and checks of a counter's range, in front of their loops.
void hoist_invariants(Graph *graph);
void hoist_range_checks(Graph *graph);

// Put a faster loop in front of a simple one, which does several rounds at a time: side by side, or one after another.
void vectorize_loops(Graph *graph);
void unroll_loops(Graph *graph);

// Makes the graph fit for the register allocator.
void prepare_for_machine(Graph *graph);

// ---- Shared by the passes. ----

// Whether `node` may change what `load` reads.
bool may_overwrite(const Node *node, const Node *load);

// The nodes of a loop that may write memory, leaving out any that adds nothing to the earlier ones.
NodeList loop_writers(Graph *graph, const Loop *loop);

static inline bool is_invariant(const Loop *loop, const Node *node) { return !loop_contains(loop, node->block); }

// Or nearly so. A check on one side of a real branch may well fail for the rounds that take the other.
static inline bool runs_each_round(const Loop *loop, const Block *block) {
    const BlockList *latches = &loop->header->predecessors;
    return block->frequency >= 0.9F * loop->header->frequency ||
           (latches->count == 2 && block_dominates(block, latches->items[1]));
}

// The node with the state in front of a loop; NULL if checks should not be moved there.
const Node *loop_checkpoint(const Graph *graph, const Loop *loop);

// Makes a guard leave with the checkpoint's state.
void guard_take_checkpoint(Node *guard, const Node *checkpoint);

// Sets every node's mark to the number of its uses. Constants have none that mean anything.
void count_uses(Graph *graph);
void clear_marks(Graph *graph);

// Removes the nodes of a block that are no longer in it: those that were replaced, or moved, or whose block is NULL.
void block_sweep(Block *block);
