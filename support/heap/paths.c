#include "support/heap/paths.h"

#include "support/figure.h"

// A method that adds to a leaking list has that list in a local variable, which is the shortest path and no
// explanation. So the breadth-first search starts from the lasting roots, and only then from the rest.
Node *heap_paths_find(const HeapGraph *graph) {
    Node *previous = reallocate(NULL, graph->nodes.count, sizeof(Node));
    memset(previous, 0xFF, graph->nodes.count * sizeof(Node));
    previous[HEAP_TOP] = HEAP_TOP;
    AUTO_FREE Node *queue = reallocate(NULL, graph->nodes.count, sizeof(Node));
    size_t head = 0, tail = 0;
    for (int lasting = 1; lasting >= 0; lasting--) {
        FOR_EACH_EDGE(edge, graph, HEAP_TOP) {
            Node target = graph->edges.items[edge];
            if ((graph->roots.items[edge].kind < HEAP_ROOT_FRAME) != lasting || previous[target] != HEAP_UNREACHED)
                continue;
            previous[target] = HEAP_TOP;
            queue[tail++] = target;
        }
        for (; head < tail; head++) {
            FOR_EACH_EDGE(edge, graph, queue[head]) {
                Node target = graph->edges.items[edge];
                if (previous[target] != HEAP_UNREACHED) continue;
                previous[target] = queue[head];
                queue[tail++] = target;
            }
        }
    }
    return previous;
}

// A step before it has been put into words.
typedef struct {
    Node from, to;
    uint32_t position, repeats;
} Hop;

// Of several roots that hold the node, the one whose kind says most.
static const HeapRoot *root_of(const HeapGraph *graph, Node node) {
    const HeapRoot *best = NULL;
    FOR_EACH_EDGE(edge, graph, HEAP_TOP) {
        const HeapRoot *root = &graph->roots.items[edge];
        // A thread's frames come from the newest to the oldest, and the oldest is the one that owns the object.
        if (graph->edges.items[edge] == node && (!best || root->kind <= best->kind)) best = root;
    }
    assert(best);
    return best;
}

static Hop hop_between(const HeapGraph *graph, Node from, Node to) {
    const Node *edges = &graph->edges.items[heap_edges_start(graph, from)];
    uint32_t position = 0;
    while (edges[position] != to) position++;
    return (Hop){from, to, position, 1};
}

static bool hops_are_alike(const HeapGraph *graph, const Hop *a, const Hop *b) {
    return a->position == b->position && heap_node_type(graph, a->from) == heap_node_type(graph, b->from) &&
           heap_node_type(graph, a->to) == heap_node_type(graph, b->to);
}

static const char *name_hop(HeapGraph *graph, const Hop *hop) {
    if (hop->from == HEAP_TOP) return NULL;
    const HeapType *type = heap_node_type(graph, hop->from);
    if (hop->position >= type->named_count) return heap_graph_format(graph, "[%u]", hop->position - type->named_count);
    const char *name = type->edge_names[hop->position];
    return *name == '<' ? name : heap_graph_format(graph, "%s.%s", type->is_class ? type->name : "", name);
}

static HeapPath start_path(HeapGraph *graph, Node first) {
    static const char *const kinds[] = {
        [HEAP_ROOT_CLASS] = "class", [HEAP_ROOT_THREAD] = "thread", [HEAP_ROOT_GLOBAL] = "global",
        [HEAP_ROOT_FRAME] = "frame", [HEAP_ROOT_VM] = "vm",
    };
    const HeapRoot *root = root_of(graph, first);
    return (HeapPath){.root_kind = kinds[root->kind],
                      .root = root->name ? root->name : heap_graph_describe(graph, first),
                      .thread = root->thread};
}

HeapPath heap_path_to(HeapGraph *graph, const Node *previous, Node target) {
    VECTOR(Hop) hops = {0}; // From the target back to the root.
    Node node = target;
    do {
        Hop hop = hop_between(graph, previous[node], node);
        if (hops.count > 0 && hops_are_alike(graph, &hop, &hops.items[hops.count - 1]))
            hops.items[hops.count - 1].repeats++;
        else
            VECTOR_PUSH(&hops, hop);
        node = hop.from;
    } while (node != HEAP_TOP);

    HeapPath path = start_path(graph, hops.items[hops.count - 1].to);
    // People think of a static field itself as the root, and not of its class.
    if (hops.count > 1 && text_equals(path.root_kind, "class") &&
        heap_node_type(graph, hops.items[hops.count - 1].to)->is_class) {
        Hop *field = &hops.items[hops.count - 2];
        const char *name = name_hop(graph, field);
        if (*name != '<') {
            path = (HeapPath){.root_kind = "static", .root = name};
            field->from = HEAP_TOP;
            hops.count--;
        }
    }
    uint32_t skipped = 0;
    for (size_t i = hops.count; i-- > 0;) {
        const Hop *hop = &hops.items[i];
        if (path.step_count >= HEAP_PATH_LONGEST / 2 && i >= HEAP_PATH_LONGEST / 2) {
            skipped += hop->repeats;
            continue;
        }
        path.steps[path.step_count++] =
            (HeapStep){name_hop(graph, hop), heap_graph_describe(graph, hop->to), hop->repeats, skipped};
        skipped = 0;
    }
    free(hops.items);
    return path;
}

void heap_path_print(FILE *out, const HeapPath *path, const char *indent) {
    fprintf(out, "%s%s%s", indent, text_equals(path->root_kind, "static") ? "static " : "", path->root);
    if (path->thread) fprintf(out, ", in thread \"%s\"", path->thread);
    fputc('\n', out);
    for (const HeapStep *step = path->steps; step < path->steps + path->step_count; step++) {
        if (step->skipped) fprintf(out, "%s  ... %s more steps ...\n", indent, figure_count(step->skipped).text);
        fprintf(out, "%s  %s%s-> %s", indent, step->via ? step->via : "", step->via ? " " : "", step->object);
        if (step->repeats > 1) fprintf(out, " (%s times)", figure_count(step->repeats).text);
        fputc('\n', out);
    }
}
