// An object gets a branch of its own if it retains much. The small ones under a branch are grouped by class. And the
// links of a list or a tree, each of which dominates the next, all count as the first, or the drawing would be as deep
// as the list is long.
#include "lab/heap/tree.h"

#include "lab/heap/json.h"
#include "support/heap/dominators.h"
#include "support/map.h"

// An object needs this part of the heap for a branch, and a group to be drawn.
enum { OBJECT_PART = 200, GROUP_PART = 1000, DEEPEST = 24 };

#define INSIDE_GROUP UINT32_MAX

typedef struct {
    uint32_t parent, depth;
    Node node; // For a group, its largest.
    bool is_group;
    uint64_t objects, bytes;
} Branch;

typedef struct {
    HeapGraph *graph;
    Dominators dominators;
    VECTOR(Branch) branches;
    Map groups; // From a branch and a class to the index of their group.
} Tree;

static void add_to_group(Tree *tree, uint32_t parent, Node node) {
    uint32_t type =
        heap_node_type(tree->graph, node)->is_class ? HEAP_TYPE_CLASSES : tree->graph->nodes.items[node].type;
    const void *key = (const void *)(((uintptr_t)parent + 1) << 32 | type);
    uintptr_t index = (uintptr_t)map_get(&tree->groups, key);
    if (!index) {
        index = tree->branches.count;
        map_put(&tree->groups, key, (void *)index);
        VECTOR_PUSH(&tree->branches, (Branch){parent, .node = node, .is_group = true});
    }
    Branch *group = &tree->branches.items[index];
    const uint64_t *retained = tree->dominators.retained;
    if (retained[node] > retained[group->node]) group->node = node;
    group->objects++;
    group->bytes += retained[node];
}

// Returns the index of the branch under which the node's children go.
static uint32_t place(Tree *tree, Node node, uint32_t parent) {
    const Dominators *dominators = &tree->dominators;
    Node dominator = dominators->dominator[node];
    Branch *above = &tree->branches.items[parent];
    if (dominator != HEAP_TOP && heap_node_type(tree->graph, node) == heap_node_type(tree->graph, dominator)) {
        above->objects++;
        return parent;
    }
    if (dominators->retained[node] * OBJECT_PART < dominators->retained[HEAP_TOP] || above->depth == DEEPEST) {
        add_to_group(tree, parent, node);
        return INSIDE_GROUP;
    }
    Branch branch = {parent, above->depth + 1, node, false, 1, dominators->retained[node]};
    VECTOR_PUSH(&tree->branches, branch);
    return (uint32_t)tree->branches.count - 1;
}

static json_t *branch_json(Tree *tree, const Branch *branch, const Node *previous, uint32_t parent) {
    HeapGraph *graph = tree->graph;
    bool is_classes = branch->objects > 1 && heap_node_type(graph, branch->node)->is_class;
    const char *name =
        is_classes ? graph->types.items[HEAP_TYPE_CLASSES].name : heap_graph_describe(graph, branch->node);
    HeapPath path = heap_path_to(graph, previous, branch->node);
    json_t *object = heap_path_json(&path);
    json_object_update_new(object, json_pack("{sI ss sI sI sb}", "parent", (json_int_t)parent, "name", name, "objects",
                                             (json_int_t)branch->objects, "bytes", (json_int_t)branch->bytes, "isGroup",
                                             branch->is_group));
    return object;
}

json_t *heap_tree_json(HeapGraph *graph) {
    Tree tree = {graph, .dominators = dominators_find(graph)};
    uint64_t total = tree.dominators.retained[HEAP_TOP];
    VECTOR_PUSH(&tree.branches, (Branch){.node = HEAP_TOP, .bytes = total});
    AUTO_FREE uint32_t *branch_of = allocate_zeroed(graph->nodes.count, sizeof *branch_of);
    for (uint32_t i = 1; i < tree.dominators.count; i++) {
        Node node = tree.dominators.order[i];
        uint32_t parent = branch_of[tree.dominators.dominator[node]];
        branch_of[node] = parent == INSIDE_GROUP ? parent : place(&tree, node, parent);
    }

    AUTO_FREE Node *previous = heap_paths_find(graph);
    AUTO_FREE uint32_t *index_of = allocate_zeroed(tree.branches.count, sizeof *index_of);
    json_t *array = json_pack("[{sn ss sI sI sb}]", "parent", "name", "The heap", "objects", (json_int_t)1, "bytes",
                              (json_int_t)total, "isGroup", false);
    for (size_t i = 1; i < tree.branches.count; i++) {
        const Branch *branch = &tree.branches.items[i];
        if (branch->bytes * GROUP_PART < total) continue;
        index_of[i] = (uint32_t)json_array_size(array);
        json_array_append_new(array, branch_json(&tree, branch, previous, index_of[branch->parent]));
    }
    free(tree.branches.items);
    map_release(&tree.groups);
    dominators_release(&tree.dominators);
    return array;
}
