#include "support/heap/graph.h"

#include "support/printable.h"

void heap_graph_initialize(HeapGraph *graph) {
    *graph = (HeapGraph){0};
    heap_graph_add_node(graph, heap_graph_add_type(graph, "java/lang/Class", false, HEAP_TOP), 0);
}

void heap_graph_release(HeapGraph *graph) {
    for (size_t i = 0; i < graph->types.count; i++) free(graph->types.items[i].edge_names);
    free(graph->nodes.items);
    free(graph->edges.items);
    free(graph->types.items);
    free(graph->roots.items);
    arena_release(&graph->arena);
}

const char *heap_graph_format(HeapGraph *graph, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *raw = text_vformat(format, arguments);
    va_end(arguments);
    AUTO_FREE char *text = printable_text(raw);
    return arena_copy(&graph->arena, text, strlen(text) + 1);
}

const char *heap_graph_describe(HeapGraph *graph, Node node) {
    const HeapType *type = heap_node_type(graph, node);
    return type->is_class ? heap_graph_format(graph, "class %s", type->name) : type->name;
}

// "[[Ljava/lang/String;" becomes "java.lang.String[][]". To be freed.
static char *source_name(const char *name) {
    static const char *const primitives[] = {"Zboolean", "Bbyte", "Cchar",  "Sshort",
                                             "Iint",     "Jlong", "Ffloat", "Ddouble"};
    size_t dimensions = strspn(name, "[");
    const char *element = name + dimensions;
    if (dimensions > 0 && *element == 'L') element++;
    for (size_t i = 0; dimensions > 0 && i < COUNT_OF(primitives); i++) {
        if (name[dimensions] == primitives[i][0]) element = primitives[i] + 1;
    }
    size_t length = strcspn(element, ";");
    char *result = allocate_zeroed(length + 2 * dimensions + 1, 1);
    for (size_t i = 0; i < length; i++) result[i] = element[i] == '/' ? '.' : element[i];
    for (size_t i = 0; i < 2 * dimensions; i++) result[length + i] = "[]"[i % 2];
    return result;
}

static void add_root(HeapGraph *graph, Node node, HeapRootKind kind, const char *name, const char *thread) {
    assert(graph->nodes.count == 1);
    VECTOR_PUSH(&graph->roots, (HeapRoot){kind, name, thread ? heap_graph_format(graph, "%s", thread) : NULL});
    heap_graph_add_edge(graph, node);
}

void heap_graph_add_root(HeapGraph *graph, Node node, HeapRootKind kind, const char *thread) {
    static const char *const names[] = {
        [HEAP_ROOT_THREAD] = "the Thread object",
        [HEAP_ROOT_GLOBAL] = "a global JNI reference",
        [HEAP_ROOT_FRAME] = "a local variable",
        [HEAP_ROOT_VM] = "the VM or native code",
    };
    add_root(graph, node, kind, names[kind], thread);
}

void heap_graph_add_frame_root(HeapGraph *graph, Node node, const char *thread, const char *class_name,
                               const char *method, const char *variable) {
    AUTO_FREE char *owner = source_name(class_name);
    add_root(graph, node, HEAP_ROOT_FRAME, heap_graph_format(graph, "%s.%s, %s", owner, method, variable), thread);
}

uint32_t heap_graph_add_type(HeapGraph *graph, const char *class_name, bool is_class, Node loader) {
    AUTO_FREE char *name = source_name(class_name);
    HeapType type = {.name = heap_graph_format(graph, "%s", name), .is_class = is_class, .loader = loader};
    VECTOR_PUSH(&graph->types, type);
    return (uint32_t)graph->types.count - 1;
}

void heap_graph_name_edge(HeapGraph *graph, const char *name) {
    HeapType *type = &graph->types.items[graph->types.count - 1];
    type->edge_names = reallocate(type->edge_names, type->named_count + 1, sizeof *type->edge_names);
    type->edge_names[type->named_count++] = heap_graph_format(graph, "%s", name);
}

void heap_graph_add_node(HeapGraph *graph, uint32_t type, uint64_t bytes) {
    VECTOR_PUSH(&graph->nodes, (HeapNode){type, (uint32_t)((bytes + 7) / 8), (uint32_t)graph->edges.count});
}
