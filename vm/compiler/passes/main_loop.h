// What unrolling and vectorisation share: a faster *main loop* in front of a simple one.
//
// The main loop does several rounds at a time, for as long as the counter is far enough from its limit. The original
// loop stays, and does the rounds that are left: at least one. So it still has the only way out, and computes every
// value that is used afterwards. Nothing behind it has to change.
#pragma once

#include "vm/compiler/passes/counted_loops.h"

typedef struct {
    Graph *graph;
    const Loop *loop;
    CountedLoop counted;
    NodeList body; // One round, without its test and its poll.
    const Node *poll;
    Node **copies; // By id: what stands for a node of the original loop.
    Node *limit;   // The main loop goes on while its counter is below this; or above, if it counts down.
    Block *header, *skipping;
} MainLoop;

// A loop is simple if it counts by a constant, its rounds have no branch, and it is expected to make `rounds` of them.
bool find_simple_loop(Graph *graph, const Loop *loop, uint32_t rounds, MainLoop *main);

// Nodes go in front of the loops, after open_preheader, until this starts the main loop's body. That takes at least
// `rounds` at a time, and is skipped unless `is_allowed` is 1. The header's phis have their copies then.
void open_main_loop(MainLoop *main, uint32_t rounds, Node *is_allowed);

// For this, what the header's phis get from the jump back must have its copies.
void close_main_loop(MainLoop *main);

static inline Node *copy_of(const MainLoop *main, Node *node) {
    node = node_latest(node);
    return loop_contains(main->loop, node->block) ? main->copies[node->id] : node;
}

// Adds a node like this one, with the copies of its inputs and of its state's values.
Node *add_copy(MainLoop *main, const Node *node);
