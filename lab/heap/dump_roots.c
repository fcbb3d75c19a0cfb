// The roots of a dump, with names. The file gives a root only the numbers of its thread and frame; the names are in
// other records, and a thread's is a String in the heap. What cannot be found leaves a root with a plainer name.
#include "lab/heap/dump_graph.h"
#include "support/utf8.h"

enum { LONGEST_THREAD_NAME = 256 };

// Moves the cursor to the values of an instance, and returns the id of its class. It is 0 for any other object.
static uint64_t find_instance(const DumpIndex *dump, uint64_t id, Cursor *values) {
    if (!dump_find_entry(dump, &dump->objects, id, values) || cursor_number(values, 1) != HPROF_INSTANCE) return 0;
    cursor_take(values, dump->file.id_size + 4);
    uint64_t class_id = cursor_id(values);
    size_t length = cursor_number(values, 4);
    values->end = values->at + length;
    return class_id;
}

// An instance's field, or 0. If a subclass declares the same name, the field of the superclass is meant.
static uint64_t field_value(const DumpIndex *dump, uint64_t id, const char *wanted) {
    Cursor values;
    DumpClass class = {.super = find_instance(dump, id, &values)};
    uint64_t result = 0;
    for (int depth = 0; depth < DUMP_DEEPEST_HIERARCHY && dump_find_class(dump, class.super, &class); depth++) {
        for (uint64_t count = cursor_number(&class.fields, 2); count > 0; count--) {
            AUTO_FREE char *name = dump_string(dump, cursor_id(&class.fields), "");
            uint64_t value = cursor_number(&values, hprof_value_size(cursor_type(&class.fields), dump->file.id_size));
            if (text_equals(name, wanted)) result = value;
        }
    }
    return result;
}

// A String's characters in modified UTF-8, to be freed; or NULL.
static char *string_text(const DumpIndex *dump, uint64_t id) {
    Cursor array;
    if (!dump_find_entry(dump, &dump->objects, field_value(dump, id, "value"), &array)) return NULL;
    if (cursor_number(&array, 1) != HPROF_PRIMITIVE_ARRAY) return NULL;
    cursor_take(&array, dump->file.id_size + 4);
    size_t length = cursor_number(&array, 4);
    // Up to JDK 8 the array is a char[]. Later it is a byte[], with Latin-1 or with UTF-16 in x86's byte order.
    bool is_chars = cursor_type(&array) == HPROF_CHAR, is_utf16 = !is_chars && field_value(dump, id, "coder");
    length = MIN(length >> is_utf16, LONGEST_THREAD_NAME);
    char *text = allocate_zeroed(length + 1, 3), *out = text;
    for (size_t i = 0; i < length; i++) {
        uint16_t c = (uint16_t)cursor_number(&array, is_chars || is_utf16 ? 2 : 1);
        out = utf8_encode(out, is_utf16 ? __builtin_bswap16(c) : c);
    }
    return text;
}

typedef struct {
    uint64_t serial;
    char *name;    // Or NULL.
    Cursor frames; // Their ids, from the newest.
    size_t depth;
} DumpThread;

// A thread's roots mostly come together, so the latest one is kept.
static void select_thread(const DumpIndex *dump, DumpThread *thread, uint64_t serial) {
    if (thread->serial == serial) return;
    free(thread->name);
    *thread = (DumpThread){.serial = serial};
    Cursor root;
    if (!dump_find_entry(dump, &dump->threads, serial + 1, &root)) return;
    cursor_take(&root, 1);
    thread->name = string_text(dump, field_value(dump, cursor_id(&root), "name"));
    cursor_take(&root, 4);
    if (!dump_find_record(dump, &dump->traces, cursor_number(&root, 4) + 1, &thread->frames)) return;
    cursor_take(&thread->frames, 12);
    thread->depth = (thread->frames.end - thread->frames.at) / dump->file.id_size;
}

typedef struct {
    uint64_t method_name, class_key;
} DumpFrame;

static bool find_frame(const DumpIndex *dump, const DumpThread *thread, uint64_t depth, DumpFrame *frame) {
    if (depth >= thread->depth) return false;
    Cursor ids = thread->frames, body;
    cursor_skip_values(&ids, HPROF_OBJECT, depth);
    if (!dump_find_record(dump, &dump->frames, cursor_id(&ids), &body)) return false;
    cursor_id(&body);
    frame->method_name = cursor_id(&body);
    cursor_skip_values(&body, HPROF_OBJECT, 2);
    frame->class_key = cursor_number(&body, 4) + 1;
    return true;
}

static void add_running_classes(const DumpIndex *dump, HeapGraph *graph, const DumpThread *thread) {
    for (size_t depth = 0; depth < thread->depth; depth++) {
        DumpFrame frame;
        Cursor class;
        if (!find_frame(dump, thread, depth, &frame)) continue;
        if (!dump_find_record(dump, &dump->classes_by_serial, frame.class_key, &class)) continue;
        cursor_take(&class, 4);
        heap_graph_add_root(graph, dump_node(dump, cursor_id(&class)), HEAP_ROOT_CLASS, NULL);
    }
}

static void add_frame_root(const DumpIndex *dump, HeapGraph *graph, Node node, const DumpThread *thread, uint64_t depth,
                           uint64_t variable_id) {
    DumpFrame frame;
    if (!find_frame(dump, thread, depth, &frame)) {
        heap_graph_add_root(graph, node, HEAP_ROOT_FRAME, thread->name);
        return;
    }
    AUTO_FREE char *class = dump_class_name(dump, &dump->classes_by_serial, frame.class_key);
    AUTO_FREE char *method = dump_string(dump, frame.method_name, "(unnamed method)");
    AUTO_FREE char *variable = dump_string(dump, variable_id, "a local variable");
    heap_graph_add_frame_root(graph, node, thread->name, class, method, variable);
}

// HotSpot lists only the boot loader's classes as roots. Those of the JDK's other loaders live as long.
static void add_permanent_classes(const DumpIndex *dump, HeapGraph *graph) {
    for (size_t i = 0; i < dump->classes.count; i++) {
        Cursor entry = dump_cursor_at(dump, dump->classes.items[i] + 1), values;
        DumpClass class = dump_read_class(&entry);
        AUTO_FREE char *loader =
            dump_class_name(dump, &dump->classes_by_id, find_instance(dump, class.loader, &values));
        if (!class.loader || text_starts_with(loader, "jdk/internal/loader/ClassLoaders$"))
            heap_graph_add_root(graph, dump_node(dump, class.id), HEAP_ROOT_CLASS, NULL);
    }
}

void dump_graph_add_roots(const DumpIndex *dump, HeapGraph *graph) {
    add_permanent_classes(dump, graph);
    DumpThread thread = {.serial = UINT64_MAX};
    uint64_t variable_id = HPROF_FIRST_VARIABLE_ID;
    for (size_t i = 0; i < dump->roots.count; i++) {
        Cursor entry = dump_cursor_at(dump, dump->roots.items[i]);
        HprofEntry tag = cursor_number(&entry, 1);
        Node node = dump_node(dump, cursor_id(&entry));
        if (tag == HPROF_ROOT_THREAD || tag == HPROF_ROOT_JAVA_FRAME || tag == HPROF_ROOT_JNI_LOCAL)
            select_thread(dump, &thread, cursor_number(&entry, 4));
        switch (tag) {
        case HPROF_ROOT_THREAD:
            heap_graph_add_root(graph, node, HEAP_ROOT_THREAD, thread.name);
            add_running_classes(dump, graph, &thread);
            break;
        case HPROF_ROOT_JAVA_FRAME:
            add_frame_root(dump, graph, node, &thread, cursor_number(&entry, 4), variable_id++);
            break;
        case HPROF_ROOT_JNI_LOCAL: heap_graph_add_root(graph, node, HEAP_ROOT_VM, thread.name); break;
        case HPROF_ROOT_STICKY_CLASS: heap_graph_add_root(graph, node, HEAP_ROOT_CLASS, NULL); break;
        case HPROF_ROOT_JNI_GLOBAL: heap_graph_add_root(graph, node, HEAP_ROOT_GLOBAL, NULL); break;
        default: heap_graph_add_root(graph, node, HEAP_ROOT_VM, NULL);
        }
    }
    free(thread.name);
}
