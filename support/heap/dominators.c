// The algorithm of Lengauer and Tarjan (1979), with path compression, in O(m log n). A list in the heap can be millions
// of objects long, so nothing here recurses.
//
// A vertex is a node's number in a depth-first search, and HEAP_TOP is vertex 0. The semidominator of w is the smallest
// vertex with a path to w on which all others are larger than w. The dominators follow from those.
#include "support/heap/dominators.h"

typedef uint32_t Vertex;

typedef struct {
    uint32_t count;
    Node *node_of;
    Vertex *ancestor; // At first the parent in the search. Compression moves it upwards.
    Vertex *semi;
    Vertex *best; // The vertex with the smallest semidominator from here up to, but without, the ancestor.
    uint32_t *first_predecessor;
    Vertex *predecessors;
} Search;

static uint32_t *new_numbers(size_t count) { return allocate_zeroed(count, sizeof(uint32_t)); }

// The parents serve as the stack. Returns the vertex of each node.
static Vertex *number_depth_first(const HeapGraph *graph, Search *search) {
    Vertex *vertex_of = new_numbers(graph->nodes.count);
    AUTO_FREE uint32_t *next_edge = new_numbers(graph->nodes.count);
    search->count = 1;
    for (Vertex v = 0;;) {
        if (next_edge[v] == heap_edges_end(graph, search->node_of[v])) {
            if (v == 0) return vertex_of;
            v = search->ancestor[v];
            continue;
        }
        Node target = graph->edges.items[next_edge[v]++];
        if (target == HEAP_TOP || vertex_of[target]) continue;
        Vertex child = vertex_of[target] = search->count++;
        search->node_of[child] = target;
        search->ancestor[child] = v;
        next_edge[child] = heap_edges_start(graph, target);
        v = child;
    }
}

// Reverses the edges by a counting sort. Those from a parent are known already, and in a heap they are the most.
static void list_predecessors(const HeapGraph *graph, Search *search, const Vertex *vertex_of) {
    uint32_t *first = search->first_predecessor = new_numbers((size_t)search->count + 1);
    for (int filling = 0; filling < 2; filling++) {
        for (Vertex v = 0; v < search->count; v++) {
            FOR_EACH_EDGE(edge, graph, search->node_of[v]) {
                Vertex w = vertex_of[graph->edges.items[edge]];
                if (w == 0 || search->ancestor[w] == v) continue;
                if (filling)
                    search->predecessors[--first[w]] = v;
                else
                    first[w]++;
            }
        }
        if (filling) return;
        for (Vertex v = 0; v < search->count; v++) first[v + 1] += first[v];
        search->predecessors = new_numbers(first[search->count]);
    }
}

// The vertex with the smallest semidominator on the way up from v, among the finished ones: those above `current`.
// It climbs with the links reversed, and on its way back points each of them at the end of the climb.
static Vertex evaluate(Search *search, Vertex v, Vertex current) {
    if (v <= current) return v;
    Vertex *ancestor = search->ancestor, *best = search->best, below = 0;
    while (ancestor[v] > current) {
        Vertex above = ancestor[v];
        ancestor[v] = below;
        below = v;
        v = above;
    }
    while (below) {
        Vertex next = ancestor[below];
        if (search->semi[best[v]] < search->semi[best[below]]) best[below] = best[v];
        ancestor[below] = ancestor[v];
        v = below;
        below = next;
    }
    return best[v];
}

// Returns each vertex's immediate dominator. Until that is known, the same cell links the vertex's bucket (those whose
// semidominator it is), and then the bucket that it lies in.
static Vertex *find_immediate(Search *search) {
    Vertex *semi = search->semi = new_numbers(search->count), *link = new_numbers(search->count);
    search->best = new_numbers(search->count);
    for (Vertex v = 0; v < search->count; v++) semi[v] = search->best[v] = v;
    for (Vertex w = search->count - 1;; w--) {
        for (Vertex v = link[w], next; v; v = next) {
            next = link[v];
            Vertex u = evaluate(search, v, w);
            link[v] = semi[u] < semi[v] ? u : w;
        }
        if (w == 0) break;
        Vertex smallest = search->ancestor[w];
        for (uint32_t i = search->first_predecessor[w]; i < search->first_predecessor[w + 1]; i++) {
            Vertex u = evaluate(search, search->predecessors[i], w);
            smallest = MIN(smallest, semi[u]);
        }
        semi[w] = smallest;
        link[w] = link[smallest];
        link[smallest] = w;
    }
    link[0] = 0;
    for (Vertex w = 1; w < search->count; w++) {
        if (link[w] != semi[w]) link[w] = link[link[w]];
    }
    return link;
}

Dominators dominators_find(const HeapGraph *graph) {
    size_t nodes = graph->nodes.count;
    Search search = {.node_of = new_numbers(nodes), .ancestor = new_numbers(nodes)};
    Vertex *vertex_of = number_depth_first(graph, &search);
    list_predecessors(graph, &search, vertex_of);
    free(vertex_of);
    AUTO_FREE Vertex *immediate = find_immediate(&search);
    free(search.ancestor);
    free(search.semi);
    free(search.best);
    free(search.first_predecessor);
    free(search.predecessors);

    Dominators tree = {search.count, search.node_of, new_numbers(nodes), allocate_zeroed(nodes, sizeof(uint64_t))};
    for (Vertex v = search.count - 1; v > 0; v--) {
        Node node = tree.order[v], dominator = tree.order[immediate[v]];
        tree.dominator[node] = dominator;
        tree.retained[node] += heap_node_bytes(graph, node);
        tree.retained[dominator] += tree.retained[node];
    }
    return tree;
}

void dominators_release(Dominators *tree) {
    free(tree->order);
    free(tree->dominator);
    free(tree->retained);
}
