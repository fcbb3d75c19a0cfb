// An object dominates another if every path from a root to that one passes through it. The objects that it dominates
// would die with it, and their size with its own is its retained size.
#pragma once

#include "support/heap/graph.h"

typedef struct {
    uint32_t count;     // Of the reachable nodes, with HEAP_TOP.
    Node *order;        // Those nodes, each behind all that dominate it. HEAP_TOP is the first.
    Node *dominator;    // By node: the nearest that dominates it.
    uint64_t *retained; // By node, in bytes. It is 0 for one that cannot be reached.
} Dominators;

Dominators dominators_find(const HeapGraph *graph);
void dominators_release(Dominators *tree);
