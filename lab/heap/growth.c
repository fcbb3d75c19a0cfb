#include "lab/heap/growth.h"

#include <search.h>

// Beyond these, objects count for the holder that led to them.
enum { DEEPEST_HOLDER = 16, MOST_HOLDERS = 1 << 20 };

typedef struct Holder {
    struct Holder *parent, *first_child, *next_sibling;
    const char *step;   // A root, a field, or "[]" for any element of an array.
    const char *object; // The class of its own objects.
    size_t depth;
    int64_t objects[2], bytes[2]; // Without those of the holders below it.
} Holder;

// ---- Building the tree ----

static int compare_holders(const void *first, const void *second) {
    const Holder *a = first, *b = second;
    if (a->parent != b->parent) return a->parent < b->parent ? -1 : 1;
    int order = strcmp(a->step, b->step);
    return order ? order : strcmp(a->object, b->object);
}

static Holder *child_of(Growth *growth, Holder *parent, const char *step, const char *object) {
    if (parent->depth >= DEEPEST_HOLDER) return parent;
    Holder *const *known =
        tfind(&(Holder){parent, .step = step, .object = object}, &growth->holder_index, compare_holders);
    if (known) return *known;
    if (growth->holder_count >= MOST_HOLDERS && parent != growth->top) return parent;
    Holder *child = allocate_zeroed(1, sizeof *child);
    *child = (Holder){parent,
                      NULL,
                      parent->first_child,
                      text_format("%s", step),
                      text_format("%s", object),
                      .depth = parent->depth + 1};
    if (!tsearch(child, &growth->holder_index, compare_holders)) fail("out of memory for the holders");
    growth->holder_count++;
    return parent->first_child = child;
}

static Holder *holder_via(Growth *growth, HeapGraph *graph, Holder *holder, Node from, uint32_t edge) {
    const HeapType *source = heap_node_type(graph, from), *target = heap_node_type(graph, graph->edges.items[edge]);
    // A static field says enough, whatever keeps its class alive.
    if (target->is_class)
        return child_of(growth, growth->top, heap_graph_format(graph, "static %s", target->name), "java.lang.Class");
    if (from == HEAP_TOP) {
        const HeapRoot *root = &graph->roots.items[edge];
        const char *name = root->name ? root->name : "root";
        return child_of(growth, holder,
                        root->thread ? heap_graph_format(graph, "(%s, in thread \"%s\")", name, root->thread)
                                     : heap_graph_format(graph, "(%s)", name),
                        target->name);
    }
    uint32_t position = edge - heap_edges_start(graph, from);
    // The links of a list or a tree, however many, stay with its head.
    if (source == target) return holder;
    return child_of(growth, holder, position < source->named_count ? source->edge_names[position] : "[]", target->name);
}

typedef struct {
    Node node;
    Holder *holder;
} Visit;

// Walks the tree of shortest paths. Of several roots that hold one object, the kind that lasts longest counts.
static void add_holders(Growth *growth, Dump dump, HeapGraph *graph) {
    AUTO_FREE Node *previous = heap_paths_find(graph);
    VECTOR(Visit) stack = {0};
    for (HeapRootKind kind = HEAP_ROOT_CLASS; kind <= HEAP_ROOT_VM; kind++) {
        FOR_EACH_EDGE(edge, graph, HEAP_TOP) {
            Node target = graph->edges.items[edge];
            if (graph->roots.items[edge].kind != kind || target == HEAP_TOP || previous[target] != HEAP_TOP) continue;
            previous[target] = HEAP_UNREACHED;
            VECTOR_PUSH(&stack, (Visit){target, holder_via(growth, graph, growth->top, HEAP_TOP, edge)});
        }
    }
    while (stack.count > 0) {
        Visit visit = stack.items[--stack.count];
        visit.holder->objects[dump]++;
        visit.holder->bytes[dump] += (int64_t)heap_node_bytes(graph, visit.node);
        FOR_EACH_EDGE(edge, graph, visit.node) {
            Node target = graph->edges.items[edge];
            if (previous[target] != visit.node) continue;
            previous[target] = HEAP_UNREACHED;
            VECTOR_PUSH(&stack, (Visit){target, holder_via(growth, graph, visit.holder, visit.node, edge)});
        }
    }
    free(stack.items);
}

static Change change_of(const HeapTally *tally, Dump dump) {
    Change change = {.name = text_format("%s", tally->name)};
    change.objects[dump] = (int64_t)tally->count;
    change.bytes[dump] = (int64_t)tally->bytes;
    return change;
}

static void add_to(Change *sum, const int64_t objects[2], const int64_t bytes[2]) {
    for (Dump dump = DUMP_BEFORE; dump <= DUMP_AFTER; dump++) {
        sum->objects[dump] += objects[dump];
        sum->bytes[dump] += bytes[dump];
    }
}

void growth_add(Growth *growth, Dump dump, HeapGraph *graph, const HeapAnalysis *analysis) {
    if (!growth->top) growth->top = allocate_zeroed(1, sizeof(Holder));
    growth->total.objects[dump] = (int64_t)analysis->reachable.count;
    growth->total.bytes[dump] = (int64_t)analysis->reachable.bytes;
    for (size_t i = 0; i < analysis->class_count; i++)
        VECTOR_PUSH(&growth->classes, change_of(&analysis->histogram.items[i], dump));
    add_holders(growth, dump, graph);
}

// ---- Finding where it grew ----

// A collection grows at its end: the list and its array are the same in both dumps, and the elements are more. So a
// holder that has one object, or about as many as before, only leads to the growth.
static bool only_leads(const Holder *holder) {
    int64_t before = holder->objects[DUMP_BEFORE], after = holder->objects[DUMP_AFTER];
    return MAX(before, after) <= 1 || llabs(after - before) * 10 < before;
}

static void add_subtree(Change *sum, const Holder *holder) {
    add_to(sum, holder->objects, holder->bytes);
    for (const Holder *child = holder->first_child; child; child = child->next_sibling) add_subtree(sum, child);
}

static char *path_of(const Holder *holder) {
    if (holder->depth == 1) return text_format("%s", holder->step);
    AUTO_FREE char *before = path_of(holder->parent);
    return text_format("%s%s%s", before, *holder->step == '[' ? "" : ".", holder->step);
}

// Every object counts in exactly one row: that of the last holder above it that only leads.
static void list_holders(Growth *growth, const Holder *holder) {
    Change row = {0};
    add_to(&row, holder->objects, holder->bytes);
    for (const Holder *child = holder->first_child; child; child = child->next_sibling) {
        if (holder == growth->top || (only_leads(holder) && only_leads(child)))
            list_holders(growth, child);
        else
            add_subtree(&row, child);
    }
    if (change_bytes(&row) <= 0) return;
    row.name = path_of(holder);
    row.object = text_format("%s", holder->object);
    VECTOR_PUSH(&growth->holders, row);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Change *)a)->name, ((const Change *)b)->name);
}

static int by_growth(const void *first, const void *second) {
    int64_t a = change_bytes(first), b = change_bytes(second);
    return a != b ? (a < b) - (a > b) : by_name(first, second);
}

static void keep_largest(Changes *changes, size_t rows) {
    if (changes->count) qsort(changes->items, changes->count, sizeof(Change), by_growth);
    changes->count = MIN(changes->count, rows);
    while (changes->count > 0 && change_bytes(&changes->items[changes->count - 1]) <= 0) changes->count--;
}

void growth_finish(Growth *growth, size_t rows) {
    Changes *classes = &growth->classes;
    if (classes->count) qsort(classes->items, classes->count, sizeof(Change), by_name);
    size_t kept = 0;
    for (const Change *change = classes->items; change < classes->items + classes->count; change++) {
        if (kept > 0 && by_name(change, &classes->items[kept - 1]) == 0)
            add_to(&classes->items[kept - 1], change->objects, change->bytes);
        else
            classes->items[kept++] = *change;
    }
    classes->count = kept;
    keep_largest(classes, rows);
    list_holders(growth, growth->top);
    keep_largest(&growth->holders, rows);
}
