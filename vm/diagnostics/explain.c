// This file turns a snapshot into the graph of support/heap/graph.h. An object's number in the one is its node in the
// other.
#include "vm/diagnostics/explain.h"

#include "support/heap/report.h"
#include "support/memory_stream.h"
#include "vm/classes/loader.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/safepoint.h"

enum { TABLE_ROWS = 5 };

typedef struct {
    Snapshot snapshot;
    HeapGraph graph;
    Map types;   // From a class to the number of its instances' type.
    bool naming; // The current node is the first of its type, so its edges give their names.
    bool metaspace_is_full;
    FILE *out;
} Builder;

static void add_edge(Symbol name, Object *target, void *context) {
    Builder *builder = context;
    if (builder->naming) heap_graph_name_edge(&builder->graph, name);
    heap_graph_add_edge(&builder->graph, snapshot_number(&builder->snapshot, target));
}

static void add_class(Builder *builder, Object *mirror, Class *class) {
    Object *loader = root_load(&class->loader->object);
    Node loader_node = snapshot_number(&builder->snapshot, loader);
    uint32_t type = heap_graph_add_type(&builder->graph, snapshot_class_name(class), true, loader_node);
    heap_graph_add_node(&builder->graph, type, object_size(mirror));
    builder->naming = true;
    add_edge(HEAP_EDGE_LOADER, loader, builder);
    if (class->super) add_edge(HEAP_EDGE_SUPER, class_mirror(class->super), builder);
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if (field->flags & ACC_STATIC && field->type == 'L')
            add_edge(field_name(field), snapshot_load(mirror, field), builder);
    }
    snapshot_visit_class_extras(class, add_edge, builder);
}

static void add_object(Builder *builder, Object *object) {
    HeapGraph *graph = &builder->graph;
    Class *class = object_class(object);
    uintptr_t type = (uintptr_t)map_get(&builder->types, class);
    builder->naming = type == 0;
    if (builder->naming) {
        type = heap_graph_add_type(graph, snapshot_class_name(class), false, HEAP_TOP);
        map_put(&builder->types, class, (void *)type);
    }
    heap_graph_add_node(graph, (uint32_t)type, object_size(object));
    if (class->loader != &boot_loader) add_edge(HEAP_EDGE_CLASS, class_mirror(class), builder);
    FOR_EACH_INSTANCE_FIELD(field, class) {
        // An object that waits for its finalizer does take room, so that referent alone is an edge.
        if (field->type == 'L' && (!snapshot_is_referent(field) || class->shape.strength == STRENGTH_FINAL))
            add_edge(field_name(field), snapshot_load(object, field), builder);
    }
    for (int32_t i = 0; class->shape.kind == SHAPE_REFERENCE_ARRAY && i < array_length(object); i++)
        heap_graph_add_edge(
            graph, snapshot_number(&builder->snapshot, snapshot_element(&builder->snapshot, object, (size_t)i)));
}

static HeapRootKind kind_of(const SnapshotRoot *root) {
    if (root->kind == HPROF_ROOT_STICKY_CLASS) return HEAP_ROOT_CLASS;
    if (root->kind == HPROF_ROOT_THREAD) return HEAP_ROOT_THREAD;
    return root->kind == HPROF_ROOT_JNI_GLOBAL ? HEAP_ROOT_GLOBAL : HEAP_ROOT_VM;
}

static void add_roots(const Snapshot *snapshot, HeapGraph *graph) {
    for (size_t i = 0; i < snapshot->frames.count; i++) {
        Node running_class =
            snapshot_number(snapshot, class_mirror(backtrace_method(snapshot->frames.items[i])->owner));
        heap_graph_add_root(graph, running_class, HEAP_ROOT_CLASS, NULL);
    }
    for (size_t i = 0; i < snapshot->roots.count; i++) {
        const SnapshotRoot *root = &snapshot->roots.items[i];
        AUTO_FREE char *thread =
            root->thread ? thread_object_name(snapshot->threads.items[root->thread - 1].object) : NULL;
        Node node = snapshot_number(snapshot, root->object);
        if (root->method)
            heap_graph_add_frame_root(graph, node, thread, snapshot_class_name(root->method->owner), root->method->name,
                                      root->variable);
        else
            heap_graph_add_root(graph, node, kind_of(root), thread);
    }
}

static void build(Builder *builder) {
    add_roots(&builder->snapshot, &builder->graph);
    for (size_t number = 1; number <= builder->snapshot.objects.count; number++) {
        Object *object = snapshot_object(&builder->snapshot, number);
        Class *mirrored = snapshot_mirrored_class(object);
        if (mirrored)
            add_class(builder, object, mirrored);
        else
            add_object(builder, object);
    }
}

static void release(Builder *builder) {
    snapshot_release(&builder->snapshot);
    map_release(&builder->types);
    heap_graph_release(&builder->graph);
}

// ---- A full heap ----

static void build_and_report(void *context) {
    Builder *builder = context;
    snapshot_take(&builder->snapshot, true);
    build(builder);
    snapshot_release(&builder->snapshot); // The analysis can use its room.

    if (heap_graph_is_too_large(&builder->graph)) {
        fprintf(builder->out, "A heap of more than %u references cannot be explained.\n", UINT32_MAX);
        return;
    }
    HeapAnalysis analysis = heap_analyze(&builder->graph, TABLE_ROWS);
    heap_report_print(builder->out, &analysis, builder->metaspace_is_full);
    heap_analysis_release(&analysis);
}

void explain_heap(FILE *out, bool metaspace_is_full) {
    assert(world_is_stopped());
    SYMBOL_SCOPE();
    Builder builder = {.metaspace_is_full = metaspace_is_full, .out = out};
    heap_graph_initialize(&builder.graph);
    if (!allocation_attempt(build_and_report, &builder))
        fputs("There is too little memory outside the heap: this takes about 45 bytes for each object.\n", out);
    fputc('\n', out);
    release(&builder);
}

// ---- One object ----

typedef struct {
    Builder builder;
    Thread *asker;
    Object *target;
    char *answer;
} Question;

// The native method that asks has the object as its argument, which is no answer.
static void drop_own_roots(Snapshot *snapshot, const Thread *asker) {
    size_t kept = 0;
    for (size_t i = 0; i < snapshot->roots.count; i++) {
        SnapshotRoot root = snapshot->roots.items[i];
        bool is_own = root.thread && snapshot->threads.items[root.thread - 1].record == asker &&
                      (root.kind == HPROF_ROOT_JNI_LOCAL || (root.method && root.depth == 0));
        if (!is_own) snapshot->roots.items[kept++] = root;
    }
    snapshot->roots.count = kept;
}

static void find_path(void *context) {
    Question *question = context;
    Builder *builder = &question->builder;
    snapshot_take(&builder->snapshot, true);
    drop_own_roots(&builder->snapshot, question->asker);
    build(builder);
    Node target = snapshot_number(&builder->snapshot, question->target);
    AUTO_FREE Node *previous = heap_paths_find(&builder->graph);
    if (previous[target] == HEAP_UNREACHED) return;
    HeapPath path = heap_path_to(&builder->graph, previous, target);
    FILE *text = memory_stream_open(&question->answer);
    heap_path_print(text, &path, "");
    fclose(text);
    question->answer[strlen(question->answer) - 1] = '\0';
}

char *explain_path(Thread *thread, Handle object) {
    SYMBOL_SCOPE();
    safepoint_stop_world(thread, "FindPath");
    Question question = {.asker = thread, .target = handle_get(object)};
    heap_graph_initialize(&question.builder.graph);
    bool had_room = allocation_attempt(find_path, &question);
    release(&question.builder);
    safepoint_resume_world();
    if (!had_room) throw_new(thread, "java/lang/OutOfMemoryError", "too little native memory to find a path");
    return question.answer;
}
