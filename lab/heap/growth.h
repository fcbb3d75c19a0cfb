// What grew from one dump of a program to a later one, by class and by holder.
//
// Objects move, so nothing tells which object of one dump is which of the other. What stays the same is the way to
// them: a root, and then a series of fields. Each such way is a holder, which stands for all objects whose shortest
// path takes it. The holders form a tree, which both dumps share.
#pragma once

#include "support/heap/analysis.h"

typedef enum { DUMP_BEFORE, DUMP_AFTER } Dump;

typedef struct {
    char *name;                   // A class, or a holder such as "static Shop.ORDERS.table".
    char *object;                 // The class of what such a holder refers to. Otherwise NULL.
    int64_t objects[2], bytes[2]; // By Dump.
} Change;

typedef VECTOR(Change) Changes;

// A zeroed one is empty. It lives until the process ends.
typedef struct {
    Change total;
    Changes classes, holders; // After growth_finish, those that grew, the most first.
    struct Holder *top;
    void *holder_index; // A tree of tsearch.
    size_t holder_count;
} Growth;

// Nothing of the graph is needed afterwards, so only one is in memory at a time.
void growth_add(Growth *growth, Dump dump, HeapGraph *graph, const HeapAnalysis *analysis);

// Keeps at most `rows` of each list.
void growth_finish(Growth *growth, size_t rows);

static inline int64_t change_bytes(const Change *change) {
    return change->bytes[DUMP_AFTER] - change->bytes[DUMP_BEFORE];
}
static inline int64_t change_objects(const Change *change) {
    return change->objects[DUMP_AFTER] - change->objects[DUMP_BEFORE];
}
