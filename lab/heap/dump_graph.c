#include "lab/heap/dump_graph.h"

#include "lab/heap/dump_sizes.h"
#include "support/map.h"

// How to read the instances of one class.
typedef struct {
    uint32_t type;
    Node class;                  // HEAP_TOP for a class of the boot loader, which is a root anyway and needs no edge.
    size_t length, size;         // Of an instance's fields in the file, and in the heap.
    VECTOR(size_t) edge_offsets; // Among the values in the file.
} Layout;

typedef struct {
    DumpIndex dump;
    HeapGraph *graph;
    DumpSizes sizes;
    Map layouts; // By the id of the class.
    uint32_t primitive_array_types[HPROF_TYPE_LIMIT];
    bool misses_object; // The latest object refers to one that the dump does not have.
    size_t mirror_size; // Of a Class object's fields without its statics.
} Builder;

static size_t heap_size_of(const Builder *builder, uint8_t type) {
    return hprof_value_size(type, builder->sizes.reference);
}

// Adds the fields of the class and its superclasses to the layout, and names their edges in the latest type.
static void add_fields(Builder *builder, Layout *layout, DumpClass class) {
    const DumpIndex *dump = &builder->dump;
    // An object that waits for its finalizer does take room, so that referent alone is an edge.
    bool keeps_referent = false;
    for (int depth = 0;; depth++) {
        if (depth == DUMP_DEEPEST_HIERARCHY) cursor_refuse(&class.fields, "a class is its own superclass");
        AUTO_FREE char *class_name = dump_class_name(dump, &dump->classes_by_id, class.id);
        keeps_referent |= text_equals(class_name, "java/lang/ref/FinalReference");
        bool is_weak = !keeps_referent && text_equals(class_name, "java/lang/ref/Reference");
        for (uint64_t count = cursor_number(&class.fields, 2); count > 0; count--) {
            AUTO_FREE char *name = dump_string(dump, cursor_id(&class.fields), "(unnamed field)");
            uint8_t type = cursor_type(&class.fields);
            if (type == HPROF_OBJECT && !(is_weak && text_equals(name, "referent"))) {
                heap_graph_name_edge(builder->graph, name);
                VECTOR_PUSH(&layout->edge_offsets, layout->length);
            }
            layout->length += hprof_value_size(type, dump->file.id_size);
            layout->size += heap_size_of(builder, type);
        }
        if (!dump_find_class(dump, class.super, &class)) return;
    }
}

static const Layout *layout_of(Builder *builder, const Cursor *cursor, uint64_t class_id) {
    const void *key = (const void *)class_id;
    Layout *layout = key ? map_get(&builder->layouts, key) : NULL;
    if (layout) return layout;
    DumpClass class;
    if (!dump_find_class(&builder->dump, class_id, &class)) cursor_refuse(cursor, "an object's class is missing");
    AUTO_FREE char *name = dump_class_name(&builder->dump, &builder->dump.classes_by_id, class_id);
    layout = allocate_zeroed(1, sizeof *layout);
    map_put(&builder->layouts, key, layout);
    layout->type = heap_graph_add_type(builder->graph, name, false, HEAP_TOP);
    if (class.loader) {
        layout->class = dump_node(&builder->dump, class_id);
        heap_graph_name_edge(builder->graph, HEAP_EDGE_CLASS);
    }
    add_fields(builder, layout, class);
    return layout;
}

static void add_edge(Builder *builder, uint64_t id) {
    Node node = dump_node(&builder->dump, id);
    builder->misses_object |= id && !node;
    heap_graph_add_edge(builder->graph, node);
}

static void add_named_edge(Builder *builder, const char *name, uint64_t id) {
    if (!id) return;
    heap_graph_name_edge(builder->graph, name);
    add_edge(builder, id);
}

static void add_class(Builder *builder, Cursor *cursor) {
    const DumpIndex *dump = &builder->dump;
    HeapGraph *graph = builder->graph;
    DumpClass class = dump_read_class(cursor);
    AUTO_FREE char *class_name = dump_class_name(dump, &dump->classes_by_id, class.id);
    heap_graph_add_node(graph, heap_graph_add_type(graph, class_name, true, dump_node(dump, class.loader)), 0);
    add_named_edge(builder, HEAP_EDGE_LOADER, class.loader);
    add_named_edge(builder, HEAP_EDGE_SUPER, class.super);
    add_named_edge(builder, "<signers>", class.signers);
    add_named_edge(builder, "<protectionDomain>", class.protection_domain);
    size_t size = builder->mirror_size;
    for (uint64_t count = cursor_number(&class.statics, 2); count > 0; count--) {
        AUTO_FREE char *name = dump_string(dump, cursor_id(&class.statics), "(unnamed field)");
        uint8_t type = cursor_type(&class.statics);
        if (*name != '<') size += heap_size_of(builder, type);
        if (type == HPROF_OBJECT)
            add_named_edge(builder, name, cursor_id(&class.statics));
        else
            cursor_skip_values(&class.statics, type, 1);
    }
    graph->nodes.items[graph->nodes.count - 1].words = (uint32_t)(dump_object_size(&builder->sizes, false, size) / 8);
}

static void add_instance(Builder *builder, Cursor *cursor) {
    uint64_t class_id = cursor_id(cursor);
    const Layout *layout = layout_of(builder, cursor, class_id);
    if (cursor_number(cursor, 4) != layout->length) cursor_refuse(cursor, "an object does not have its class's fields");
    heap_graph_add_node(builder->graph, layout->type, dump_object_size(&builder->sizes, false, layout->size));
    if (layout->class) heap_graph_add_edge(builder->graph, layout->class);
    for (size_t i = 0; i < layout->edge_offsets.count; i++) {
        Cursor field = dump_cursor_at(&builder->dump, cursor->at + layout->edge_offsets.items[i]);
        add_edge(builder, cursor_id(&field));
    }
}

static void add_object_array(Builder *builder, Cursor *cursor) {
    uint64_t length = cursor_number(cursor, 4), class_id = cursor_id(cursor);
    const Layout *layout = layout_of(builder, cursor, class_id);
    heap_graph_add_node(builder->graph, layout->type,
                        dump_object_size(&builder->sizes, true, length * builder->sizes.reference));
    if (layout->class) heap_graph_add_edge(builder->graph, layout->class);
    for (uint64_t i = 0; i < length; i++) {
        dump_file_reach(&builder->dump.file, "Following references", cursor->at);
        add_edge(builder, cursor_id(cursor));
    }
}

static void add_primitive_array(Builder *builder, Cursor *cursor) {
    uint64_t length = cursor_number(cursor, 4);
    uint8_t element = cursor_type(cursor);
    uint32_t *type = &builder->primitive_array_types[element];
    if (!*type) *type = heap_graph_add_type(builder->graph, (char[]){'[', HPROF_TYPES[element], 0}, false, HEAP_TOP);
    heap_graph_add_node(builder->graph, *type,
                        dump_object_size(&builder->sizes, true, length * heap_size_of(builder, element)));
}

static size_t find_mirror_size(Builder *builder) {
    const DumpIndex *dump = &builder->dump;
    for (size_t i = 0; i < dump->classes.count; i++) {
        Cursor entry = dump_cursor_at(dump, dump->classes.items[i] + 1);
        uint64_t id = cursor_id(&entry);
        AUTO_FREE char *name = dump_class_name(dump, &dump->classes_by_id, id);
        if (text_equals(name, "java/lang/Class")) return layout_of(builder, &entry, id)->size;
    }
    return 0;
}

// HotSpot keeps the classes of its shared archive in such an array, but does not dump those that it has yet to load.
static bool is_array_of_vm(const DumpIndex *dump, HprofEntry tag, uint64_t id) {
    for (size_t i = 0; tag == HPROF_OBJECT_ARRAY && i < dump->roots.count; i++) {
        Cursor root = dump_cursor_at(dump, dump->roots.items[i]);
        if (cursor_number(&root, 1) == HPROF_ROOT_JNI_GLOBAL && cursor_id(&root) == id) return true;
    }
    return false;
}

void dump_graph_read(const char *path, HeapGraph *graph) {
    Builder builder = {.dump = dump_index_read(path), .graph = graph};
    DumpIndex *dump = &builder.dump;
    heap_graph_initialize(graph);
    builder.sizes = dump_sizes_find(dump);
    builder.mirror_size = find_mirror_size(&builder);
    dump_graph_add_roots(dump, graph);
    for (size_t i = 0; i < dump->objects.offsets.count; i++) {
        Cursor cursor = dump_cursor_at(dump, dump->objects.offsets.items[i]);
        dump_file_reach(&dump->file, "Following references", cursor.at);
        HprofEntry tag = cursor_number(&cursor, 1);
        if (tag != HPROF_CLASS) cursor_take(&cursor, dump->file.id_size + 4);
        switch (tag) {
        case HPROF_CLASS: add_class(&builder, &cursor); break;
        case HPROF_INSTANCE: add_instance(&builder, &cursor); break;
        case HPROF_OBJECT_ARRAY: add_object_array(&builder, &cursor); break;
        default: add_primitive_array(&builder, &cursor);
        }
        if (dump->may_be_cut && builder.misses_object && !is_array_of_vm(dump, tag, dump->objects.index.ids[i + 1]))
            dump_refuse_as_cut(dump);
        builder.misses_object = false;
        if (heap_graph_is_too_large(graph)) dump_file_refuse(&dump->file, "has more than %u references", UINT32_MAX);
    }
    for (size_t i = 0; i < builder.layouts.capacity; i++) {
        Layout *layout = builder.layouts.entries[i].value;
        if (layout) free(layout->edge_offsets.items);
        free(layout);
    }
    map_release(&builder.layouts);
    dump_index_release(dump);
}
