// The top of a heap's dominator tree, cut down to what a page can draw.
#pragma once

#include <jansson.h>

#include "support/heap/graph.h"

// An array of the branches that heap.js describes. The first is the whole heap, and each follows its parent.
json_t *heap_tree_json(HeapGraph *graph);
