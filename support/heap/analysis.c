// A leak is mostly one collection that grows. The search for it starts at the objects that no other dominates, takes
// those that retain much, and follows each down the dominator tree to where its bytes spread out over many objects.
#include "support/heap/analysis.h"

#include "support/heap/dominators.h"
#include "support/heap/loaders.h"

// The search goes on into an object that has this much of the suspect's bytes.
enum { DESCEND_PERCENT = 80 };

typedef struct {
    HeapGraph *graph;
    Dominators tree;
    Node *previous;
    Node *largest_child;     // In the dominator tree; HEAP_TOP for none.
    uint8_t *heavy_children; // How many retain much, and are not of their parent's own kind.
} Study;

static uint32_t counted_type(const HeapGraph *graph, Node node) {
    return heap_node_type(graph, node)->is_class ? HEAP_TYPE_CLASSES : graph->nodes.items[node].type;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const HeapTally *)a)->name, ((const HeapTally *)b)->name);
}

static int compare_sizes(const void *first, const void *second) {
    const HeapTally *a = first, *b = second;
    return a->bytes != b->bytes ? (a->bytes < b->bytes) - (a->bytes > b->bytes) : compare_names(a, b);
}

// The histogram of the nodes that are marked, or of all for NULL. Classes of one name from many loaders share a row.
static HeapTallies tally_classes(const Study *study, const bool *marked) {
    const HeapGraph *graph = study->graph;
    HeapTally *rows = allocate_zeroed(graph->types.count, sizeof(HeapTally));
    for (size_t type = 0; type < graph->types.count; type++) rows[type].name = graph->types.items[type].name;
    for (Node node = 1; node < graph->nodes.count; node++) {
        if (marked ? !marked[node] : study->tree.retained[node] == 0) continue;
        HeapTally *row = &rows[counted_type(graph, node)];
        row->count++;
        row->bytes += heap_node_bytes(graph, node);
    }
    qsort(rows, graph->types.count, sizeof *rows, compare_names);
    size_t count = 0;
    for (size_t i = 0; i < graph->types.count; i++) {
        if (count > 0 && text_equals(rows[count - 1].name, rows[i].name)) {
            rows[count - 1].count += rows[i].count;
            rows[count - 1].bytes += rows[i].bytes;
        } else if (rows[i].count > 0) {
            rows[count++] = rows[i];
        }
    }
    qsort(rows, count, sizeof *rows, compare_sizes);
    return (HeapTallies){rows, count, graph->types.count};
}

static bool is_child(const Study *study, Node parent, Node node) {
    return study->tree.dominator[node] == parent && study->tree.retained[node] > 0;
}

static int compare_retained(const void *first, const void *second, void *retained) {
    uint64_t a = ((uint64_t *)retained)[*(const Node *)first], b = ((uint64_t *)retained)[*(const Node *)second];
    return (a < b) - (a > b);
}

// There may be millions, so the candidates are sorted and cut back whenever they have doubled.
static HeapTallies list_dominators(const Study *study, size_t rows) {
    const uint64_t *retained = study->tree.retained;
    VECTOR(Node) best = {0};
    uint64_t floor = 0;
    for (Node node = 1; node < study->graph->nodes.count; node++) {
        if (is_child(study, HEAP_TOP, node) && retained[node] > floor) VECTOR_PUSH(&best, node);
        if (best.count == 0 || (best.count / 2 < rows && node + 1 < study->graph->nodes.count)) continue;
        qsort_r(best.items, best.count, sizeof(Node), compare_retained, study->tree.retained);
        floor = retained[best.items[MIN(best.count, rows) - 1]];
        best.count = MIN(best.count, rows);
    }
    HeapTallies list = {0};
    for (size_t i = 0; i < best.count; i++)
        VECTOR_PUSH(&list, (HeapTally){heap_graph_describe(study->graph, best.items[i]), 1, retained[best.items[i]]});
    free(best.items);
    return list;
}

static bool is_much(const Study *study, uint64_t bytes) {
    return bytes > 0 && bytes * HEAP_MOST_SUSPECTS >= study->tree.retained[HEAP_TOP];
}

static void weigh_children(Study *study) {
    const HeapGraph *graph = study->graph;
    const Dominators *tree = &study->tree;
    study->largest_child = allocate_zeroed(graph->nodes.count, sizeof(Node));
    study->heavy_children = allocate_zeroed(graph->nodes.count, sizeof(uint8_t));
    for (uint32_t i = 1; i < tree->count; i++) {
        Node node = tree->order[i], parent = tree->dominator[node], *largest = &study->largest_child[parent];
        if (*largest == HEAP_TOP || tree->retained[node] > tree->retained[*largest]) *largest = node;
        if (is_much(study, tree->retained[node]) && heap_node_type(graph, node) != heap_node_type(graph, parent))
            study->heavy_children[parent]++;
    }
}

// Two fields that each retain much are two leaks. Two elements of an array are one.
static bool is_fork(const Study *study, Node node) {
    uint32_t edges = heap_edges_end(study->graph, node) - heap_edges_start(study->graph, node);
    return study->heavy_children[node] > 1 && edges == heap_node_type(study->graph, node)->named_count;
}

// It stops at the head of a linked list, where an object's bytes are in the next of its own kind.
static Node accumulation_point(const Study *study, Node node) {
    uint64_t enough = study->tree.retained[node] * DESCEND_PERCENT / 100;
    for (Node child; (child = study->largest_child[node]) != HEAP_TOP && !is_fork(study, node); node = child) {
        if (study->tree.retained[child] < enough) break;
        if (heap_node_type(study->graph, child) == heap_node_type(study->graph, node)) break;
    }
    return node;
}

// `marked` has the suspect's own objects, and gains all that they dominate.
static void add_suspect(const Study *study, HeapAnalysis *analysis, HeapTally holder, bool *marked, Node target) {
    for (uint32_t i = 1; i < study->tree.count; i++) {
        Node node = study->tree.order[i];
        marked[node] |= marked[study->tree.dominator[node]];
    }
    HeapSuspect *suspect = &analysis->suspects[analysis->suspect_count++];
    *suspect = (HeapSuspect){.holder = holder, .path = heap_path_to(study->graph, study->previous, target)};
    HeapTallies contents = tally_classes(study, marked);
    suspect->content_count = MIN(contents.count, HEAP_SUSPECT_CONTENTS);
    memcpy(suspect->contents, contents.items, suspect->content_count * sizeof(HeapTally));
    free(contents.items);
}

static void find_suspects(const Study *study, HeapAnalysis *analysis, Node parent);

// A class is only the place where static fields meet, so the search goes on among what it dominates.
static void suspect_object(const Study *study, HeapAnalysis *analysis, Node node) {
    Node point = accumulation_point(study, node);
    size_t before = analysis->suspect_count;
    if (is_fork(study, point) || heap_node_type(study->graph, point)->is_class) find_suspects(study, analysis, point);
    if (analysis->suspect_count > before) return;
    AUTO_FREE bool *marked = allocate_zeroed(study->graph->nodes.count, sizeof(bool));
    marked[point] = true;
    HeapTally holder = {heap_graph_describe(study->graph, point), 1, study->tree.retained[point]};
    add_suspect(study, analysis, holder, marked, point);
}

// Objects that two collections share are dominated by neither, and only together do they stand out.
static void suspect_type(const Study *study, HeapAnalysis *analysis, Node parent, uint32_t type) {
    const uint64_t *retained = study->tree.retained;
    AUTO_FREE bool *marked = allocate_zeroed(study->graph->nodes.count, sizeof(bool));
    HeapTally holder = {.name = study->graph->types.items[type].name};
    Node largest = HEAP_TOP;
    for (Node node = 1; node < study->graph->nodes.count; node++) {
        if (!is_child(study, parent, node) || is_much(study, retained[node])) continue;
        if (counted_type(study->graph, node) != type) continue;
        marked[node] = true;
        holder.count++;
        holder.bytes += retained[node];
        if (largest == HEAP_TOP || retained[node] > retained[largest]) largest = node;
    }
    add_suspect(study, analysis, holder, marked, accumulation_point(study, largest));
}

// Each suspect comes from a tenth of the heap that no other has a part of, so there is room for them all.
static void find_suspects(const Study *study, HeapAnalysis *analysis, Node parent) {
    AUTO_FREE uint64_t *by_type = allocate_zeroed(study->graph->types.count, sizeof(uint64_t));
    for (Node node = 1; node < study->graph->nodes.count; node++) {
        if (!is_child(study, parent, node)) continue;
        if (is_much(study, study->tree.retained[node]))
            suspect_object(study, analysis, node);
        else
            by_type[counted_type(study->graph, node)] += study->tree.retained[node];
    }
    for (uint32_t type = 0; type < study->graph->types.count; type++) {
        if (is_much(study, by_type[type])) suspect_type(study, analysis, parent, type);
    }
}

HeapAnalysis heap_analyze(HeapGraph *graph, size_t rows) {
    Study study = {.graph = graph, .tree = dominators_find(graph)};
    study.previous = heap_paths_find(graph);
    weigh_children(&study);

    HeapAnalysis analysis = {.reachable = {.count = study.tree.count - 1, .bytes = study.tree.retained[HEAP_TOP]}};
    analysis.unreachable.count = graph->nodes.count - study.tree.count;
    for (Node node = 1; node < graph->nodes.count; node++) {
        if (study.tree.retained[node] == 0) analysis.unreachable.bytes += heap_node_bytes(graph, node);
    }
    analysis.histogram = tally_classes(&study, NULL);
    analysis.class_count = analysis.histogram.count;
    analysis.histogram.count = MIN(analysis.histogram.count, rows);
    analysis.dominators = list_dominators(&study, rows);
    find_suspects(&study, &analysis, HEAP_TOP);
    // A suspect starts with its holder's tally.
    qsort(analysis.suspects, analysis.suspect_count, sizeof(HeapSuspect), compare_sizes);
    analysis.loaders = heap_loaders_find(graph, &study.tree, study.previous);

    free(study.largest_child);
    free(study.heavy_children);
    free(study.previous);
    dominators_release(&study.tree);
    return analysis;
}

void heap_analysis_release(HeapAnalysis *analysis) {
    free(analysis->histogram.items);
    free(analysis->dominators.items);
}
