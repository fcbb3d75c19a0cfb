// Why is this object alive? The answer is a shortest path to it from a root, cut down to what a person can read.
#pragma once

#include <stdio.h>

#include "support/heap/graph.h"

enum { HEAP_PATH_LONGEST = 14 };

typedef struct {
    const char *via; // ".field", "[index]", "<class>" or "Class.STATIC". NULL in the first step, which is the root's.
    const char *object; // Where it leads.
    uint32_t repeats;   // 1, or how many such steps follow each other, as in a linked list.
    uint32_t skipped;   // How many steps are left out in front of this one.
} HeapStep;

typedef struct {
    const char *root_kind; // "static", "class", "thread", "global", "frame" or "vm".
    const char *root;      // Such as "Class.FIELD" or "Class.method, local name".
    const char *thread;    // The root's, or NULL.
    HeapStep steps[HEAP_PATH_LONGEST];
    size_t step_count;
} HeapPath;

#define HEAP_UNREACHED UINT32_MAX

// Returns, for each node, the one before it on its path, or HEAP_UNREACHED. To be freed.
Node *heap_paths_find(const HeapGraph *graph);

HeapPath heap_path_to(HeapGraph *graph, const Node *previous, Node target);

// A line for the root, and one for each step.
void heap_path_print(FILE *out, const HeapPath *path, const char *indent);
