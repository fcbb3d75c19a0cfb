// A heap as a graph: a node for each object, and an edge for each reference that keeps one alive. The VM builds it from
// its own heap and gari-lab from a dump, and both hand it to support/heap/analysis.h.
//
// A heap can hold a hundred million objects, so a node takes 12 bytes and an edge 4. An edge has no label: its position
// among those of its node tells which field or element it is.
#pragma once

#include "support/arena.h"

typedef uint32_t Node;

// This node is no object. Its edges are the roots, and an edge to it is a null reference.
enum { HEAP_TOP = 0 };

// The names of the edges that are no fields. An object keeps its class alive, and a class its loader.
#define HEAP_EDGE_CLASS "<class>"
#define HEAP_EDGE_SUPER "<super>"
#define HEAP_EDGE_LOADER "<loader>"

// What the objects of one class share. Each java.lang.Class object has a type to itself, whose edges are its statics.
typedef struct {
    const char *name;        // As Java source writes it. For a Class object, that of the class that it stands for.
    const char **edge_names; // Of a node's first edges. Any further ones are the elements of an array.
    uint32_t named_count;
    bool is_class;
    Node loader; // Of a Class object.
} HeapType;

// The roots before HEAP_ROOT_FRAME last long, and so explain a leak better than the rest.
typedef enum { HEAP_ROOT_CLASS, HEAP_ROOT_THREAD, HEAP_ROOT_GLOBAL, HEAP_ROOT_FRAME, HEAP_ROOT_VM } HeapRootKind;

typedef struct {
    HeapRootKind kind;
    const char *name;   // NULL for a class.
    const char *thread; // Or NULL.
} HeapRoot;

typedef struct {
    uint32_t type, words; // A word is 8 bytes.
    uint32_t first_edge;
} HeapNode;

typedef struct {
    VECTOR(HeapNode) nodes;
    VECTOR(Node) edges;
    VECTOR(HeapType) types;
    VECTOR(HeapRoot) roots; // One for each edge of HEAP_TOP.
    Arena arena;            // For the names, all of which are printable.
} HeapGraph;

// Type 0 is that of HEAP_TOP, and tables count all Class objects under it.
enum { HEAP_TYPE_CLASSES = 0 };

// ---- Building: first all roots, then each node in turn, followed by its edges. Types may come at any time. ----

void heap_graph_initialize(HeapGraph *graph);
void heap_graph_release(HeapGraph *graph);

// `thread` is a name, or NULL. Classes that can never be unloaded are roots, and so are those with a running method.
void heap_graph_add_root(HeapGraph *graph, Node node, HeapRootKind kind, const char *thread);

// `variable` is a text such as "local list" or "slot 2".
void heap_graph_add_frame_root(HeapGraph *graph, Node node, const char *thread, const char *class_name,
                               const char *method, const char *variable);

// `class_name` has slashes, or is an array's descriptor. Returns the type's number.
uint32_t heap_graph_add_type(HeapGraph *graph, const char *class_name, bool is_class, Node loader);

// Names the next edge of the nodes of the latest type.
void heap_graph_name_edge(HeapGraph *graph, const char *name);

void heap_graph_add_node(HeapGraph *graph, uint32_t type, uint64_t bytes);
static inline void heap_graph_add_edge(HeapGraph *graph, Node target) { VECTOR_PUSH(&graph->edges, target); }

// ---- Reading. ----

// Nodes and edges are counted in 32 bits.
static inline bool heap_graph_is_too_large(const HeapGraph *graph) { return graph->edges.count >= UINT32_MAX; }

static inline uint32_t heap_edges_start(const HeapGraph *graph, Node node) {
    return graph->nodes.items[node].first_edge;
}

static inline uint32_t heap_edges_end(const HeapGraph *graph, Node node) {
    return node + 1 < graph->nodes.count ? graph->nodes.items[node + 1].first_edge : (uint32_t)graph->edges.count;
}

#define FOR_EACH_EDGE(edge, graph, node)                                                                             \
    for (uint32_t edge = heap_edges_start(graph, node), edge##_end = heap_edges_end(graph, node); edge < edge##_end; \
         edge++)

static inline uint64_t heap_node_bytes(const HeapGraph *graph, Node node) {
    return (uint64_t)graph->nodes.items[node].words * 8;
}

static inline const HeapType *heap_node_type(const HeapGraph *graph, Node node) {
    return &graph->types.items[graph->nodes.items[node].type];
}

// These texts last as long as the graph. A node is described as "java.util.ArrayList" or "class Main".
const char *heap_graph_format(HeapGraph *graph, const char *format, ...) PRINTF_LIKE(2);
const char *heap_graph_describe(HeapGraph *graph, Node node);
