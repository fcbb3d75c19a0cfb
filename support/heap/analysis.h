// What fills a heap, and what keeps it. Every figure but `unreachable` counts only what is strongly reachable.
#pragma once

#include "support/heap/paths.h"

// A suspect retains at least a tenth of the heap.
enum { HEAP_MOST_SUSPECTS = 10, HEAP_SUSPECT_CONTENTS = 3 };

typedef struct {
    const char *name;
    uint64_t count, bytes;
} HeapTally;

typedef VECTOR(HeapTally) HeapTallies;

typedef struct {
    HeapTally holder;                          // One object, or many of one class, with the bytes that they retain.
    HeapTally contents[HEAP_SUSPECT_CONTENTS]; // The classes that take the most of those bytes.
    size_t content_count;
    HeapPath path; // To the object. For many, into the largest of them.
} HeapSuspect;

// The loaders of one class. Their metadata is not in the heap, so they can leak without being a suspect.
typedef struct {
    const char *name;
    uint64_t loader_count, class_count;
    const char *repeated_class; // The class that most of them have defined,
    uint64_t copies;            // and how many have.
    bool suspicious;
    HeapPath path; // To one of them.
} HeapLoaders;

// The texts belong to the graph. The lists are sorted with the largest first.
typedef struct {
    HeapTally reachable, unreachable;
    HeapTallies histogram;  // By class, with the objects' own sizes.
    size_t class_count;     // The histogram has this many rows in memory, however few it shows.
    HeapTallies dominators; // The objects that no other dominates, with their retained sizes.
    HeapSuspect suspects[HEAP_MOST_SUSPECTS];
    size_t suspect_count;
    HeapLoaders loaders; // Those that have defined the most classes. The name is NULL if there is only the boot loader.
} HeapAnalysis;

// The two tables get at most `rows` rows.
HeapAnalysis heap_analyze(HeapGraph *graph, size_t rows);
void heap_analysis_release(HeapAnalysis *analysis);
