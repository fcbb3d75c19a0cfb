// Leaks of class loaders. One object of an undeployed application keeps its class, that its loader, and that all the
// application's classes. The sign is one class that many living loaders have defined.
#pragma once

#include "support/heap/analysis.h"
#include "support/heap/dominators.h"

HeapLoaders heap_loaders_find(HeapGraph *graph, const Dominators *tree, const Node *previous);
