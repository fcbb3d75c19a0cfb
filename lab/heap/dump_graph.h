// The second pass over a dump makes the graph of support/heap/graph.h. An object's number in the index is its node.
#pragma once

#include "lab/heap/dump_index.h"
#include "support/heap/graph.h"

void dump_graph_read(const char *path, HeapGraph *graph);

// Its first step, which lab/heap/dump_roots.c takes.
void dump_graph_add_roots(const DumpIndex *dump, HeapGraph *graph);

static inline Node dump_node(const DumpIndex *dump, uint64_t id) { return id_index_find(&dump->objects.index, id); }
