// Counted loops: those with a variable that changes by the same step in each round, until it passes a limit.
#pragma once

#include "vm/compiler/passes/passes.h"

typedef struct {
    Node *counter; // An int phi of the header.
    Node *next;    // counter + step, its value in the next round.
    Node *step;    // A constant, unless the loop counts up.
    // The loop goes on only while the counter passes this test against the limit. If `holds_in` is NULL it is tested
    // at the end of a round, for the next. Otherwise it is tested for the present round, on the way to that block.
    Test test;
    Node *limit;
    const Block *holds_in;
} CountedLoop;

bool find_counted_loop(const Loop *loop, CountedLoop *counted);

// Until close_preheader, graph_add adds nodes in front of the loop.
void open_preheader(Graph *graph, const Loop *loop);
void close_preheader(Graph *graph, const Loop *loop);
