#include "support/heap/loaders.h"

// Two copies of a class are a redeployment under way. Generated classes have no copies, so their number must tell.
enum { SUSPICIOUS_COPIES = 3, SUSPICIOUS_LOADERS = 500 };

typedef struct {
    const char *loader_name, *class_name;
    Node loader;
} Definition;

static int compare_names(const void *first, const void *second) {
    const Definition *a = first, *b = second;
    int order = strcmp(a->loader_name, b->loader_name);
    return order ? order : strcmp(a->class_name, b->class_name);
}

static int compare_loaders(const void *first, const void *second) {
    const Definition *a = first, *b = second;
    return (a->loader > b->loader) - (a->loader < b->loader);
}

// The definitions are those of one class of loaders, sorted by name. The path leads to a loader in the middle, because
// the first and the last may be alive for a good reason.
static HeapLoaders summarize(Definition *definitions, size_t count, Node *example) {
    HeapLoaders loaders = {.name = definitions->loader_name, .class_count = count};
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && compare_names(&definitions[start], &definitions[end]) == 0;) end++;
        if (end - start <= loaders.copies) continue;
        loaders.copies = end - start;
        loaders.repeated_class = definitions[start].class_name;
    }
    qsort(definitions, count, sizeof *definitions, compare_loaders);
    for (size_t i = 0; i < count; i++)
        loaders.loader_count += i == 0 || definitions[i].loader != definitions[i - 1].loader;
    loaders.suspicious = loaders.copies >= SUSPICIOUS_COPIES || loaders.loader_count >= SUSPICIOUS_LOADERS;
    *example = definitions[count / 2].loader;
    return loaders;
}

HeapLoaders heap_loaders_find(HeapGraph *graph, const Dominators *tree, const Node *previous) {
    AUTO_FREE Definition *all = allocate_zeroed(graph->types.count, sizeof(Definition));
    size_t count = 0;
    for (Node node = 1; node < graph->nodes.count; node++) {
        const HeapType *type = heap_node_type(graph, node);
        if (type->is_class && type->loader != HEAP_TOP && tree->retained[node] > 0)
            all[count++] = (Definition){heap_node_type(graph, type->loader)->name, type->name, type->loader};
    }
    qsort(all, count, sizeof *all, compare_names);

    HeapLoaders most = {0};
    Node target = HEAP_TOP;
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && text_equals(all[start].loader_name, all[end].loader_name);) end++;
        Node example;
        HeapLoaders loaders = summarize(&all[start], end - start, &example);
        if (loaders.suspicious == most.suspicious ? loaders.class_count <= most.class_count : most.suspicious) continue;
        most = loaders;
        target = example;
    }
    if (most.name) most.path = heap_path_to(graph, previous, target);
    return most;
}
