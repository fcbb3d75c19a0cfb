// Objects that are known while compiling, and the fields of theirs that can never change.
//
// Method handles, var handles and lambdas are data that the JDK interprets, and are fast only because all of that data
// is constant: it hangs from a static final field or a call site, through fields that are final or @Stable. Folding
// those loads leaves straight code.
#include "vm/compiler/builder/builder.h"

#include "vm/classes/loader.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

bool class_outlives_code(const Graph *graph, const Class *class) {
    const Class *owner = graph->code->method->owner;
    while (class_is_array(class)) class = class->component;
    return class->is_permanent || class == owner || (class->loader == owner->loader && !class->is_weak);
}

static uint32_t number_of(Graph *graph, Object *object) {
    for (uint32_t i = 0; i < graph->objects.count; i++)
        if (handle_get(graph->objects.items[i].handle) == object) return i;
    LIST_PUSH(graph, &graph->objects, (ConstantObject){handle_new(graph->thread, object), false, NULL});
    return graph->objects.count - 1;
}

static uint32_t keep_object(Graph *graph, Object *object) {
    uint32_t number = number_of(graph, object);
    graph->objects.items[number].is_kept = true;
    return number;
}

void keep_class(Builder *builder, Class *class) {
    if (!class_outlives_code(builder->graph, class)) keep_object(builder->graph, class_mirror(class));
}

Node *constant_class(Builder *builder, Class *class) {
    keep_class(builder, class);
    return graph_int(builder->graph, (int64_t)(uintptr_t) class);
}

// The elements of a @Stable array are stable too, through all its dimensions.
static Node *add_object(Builder *builder, Object *object, uint8_t stable_dimensions) {
    if (!object) return graph_null(builder->graph);
    keep_class(builder, object_class(object));
    Node *node = node_new(builder->graph, N_OBJECT, TYPE_REFERENCE, 0, NULL);
    node->value = number_of(builder->graph, object);
    node->shift = stable_dimensions;
    node->facts = (Facts){object_class(object), true, true};
    return graph_add(builder->graph, node);
}

Node *constant_object(Builder *builder, Object *object) { return add_object(builder, object, 0); }

Object *object_of(const Builder *builder, const Node *node) {
    return node->kind == N_OBJECT ? handle_get(builder->graph->objects.items[node->value].handle) : NULL;
}

Class *class_of_constant(const Builder *builder, const Node *mirror) {
    Object *object = object_of(builder, mirror);
    return object && object_class(object) == known_class.Class ? FIELD_AT(Class *, object, known_field.Class_vmClass)
                                                               : NULL;
}

// ---- Fields. ----

static bool is_call_site_target(const Field *field) {
    return field->owner->loader == &boot_loader && field->owner->name == SYMBOL("java/lang/invoke/CallSite") &&
           field_name(field) == SYMBOL("target");
}

// Reflection can change most final fields, and frameworks do. It refuses for records and hidden classes, and cannot get
// into the JDK's own packages.
bool field_never_changes(const Field *field) {
    static const char *const trusted[] = {"java/lang/invoke/",      "sun/invoke/",
                                          "java/lang/foreign/",     "jdk/internal/foreign/",
                                          "jdk/incubator/foreign/", "java/util/concurrent/atomic/Atomic"};
    const Class *class = field->owner;
    if ((field->flags & (ACC_FINAL | ACC_STATIC)) != ACC_FINAL) return false;
    if (class->is_hidden || (class->super->name == SYMBOL("java/lang/Record") && class->flags & ACC_FINAL))
        return class->file->major_version >= JAVA_9;
    if (!class->loader->is_jdk || is_call_site_target(field)) return false;
    for (size_t i = 0; i < COUNT_OF(trusted); i++)
        if (text_starts_with(class->name, trusted[i])) return !strstr(class->name, "Array");
    return class->package == SYMBOL("java/lang") && class->flags & ACC_FINAL && class != known_class.Class;
}

static bool is_static_constant(const Field *field) {
    bool is_stream = field->owner->name == SYMBOL("java/lang/System"); // System.setOut changes a final field.
    return (field->flags & (ACC_FINAL | ACC_STATIC)) == (ACC_FINAL | ACC_STATIC) &&
           class_is_initialized(field->owner) && !field->is_reassigned && !is_stream;
}

static Node *constant_of(Builder *builder, Slot value, char type, size_t stable_dimensions) {
    if (type == 'L') return add_object(builder, value.ref, (uint8_t)stable_dimensions);
    return graph_constant(builder->graph, type_of_letter(type), value.i);
}

// The code is discarded if the program gives the call site another target.
static Node *fold_call_site(Builder *builder, Object *site, const Field *field) {
    Graph *graph = builder->graph;
    Object *target = object_load(site, field->offset);
    if (graph->is_cautious || !target) return NULL;
    LIST_PUSH(graph, &graph->assumptions,
              (Assumption){ASSUME_CALL_SITE, field, number_of(graph, site), number_of(graph, target),
                           object_identity_hash(graph->thread, site)});
    return constant_object(builder, target);
}

Node *fold_field(Builder *builder, Node *holder, const Field *field) {
    Object *object = object_of(builder, holder);
    bool is_static = field->flags & ACC_STATIC;
    if (!object || !(is_static || class_is_subtype(object_class(object), field->owner))) return NULL;
    if (is_call_site_target(field)) return fold_call_site(builder, object, field);

    // A @Stable field is assigned at most once, so it is a constant from then on.
    FieldInfo info = field->owner->loader->is_jdk ? field_info(field) : (FieldInfo){0};
    bool is_stable = info.annotations.bytes &&
                     annotations_include(field->owner->file, info.annotations, "Ljdk/internal/vm/annotation/Stable;");
    Slot value = value_load(object, field->offset, field->type);
    // A constructor may have let its object escape before it assigned a final field. The JDK's never do.
    bool is_assigned = value.i != 0 || (field->owner->loader->is_jdk && !field->owner->is_hidden);
    bool is_constant =
        is_static_constant(field) || (is_assigned && field_never_changes(field)) || (is_stable && value.i != 0);
    return is_constant ? constant_of(builder, value, field->type, is_stable ? strspn(info.descriptor, "[") : 0) : NULL;
}

Node *fold_element(Builder *builder, Node *array, Node *index, char type) {
    Object *object = object_of(builder, array);
    if (!object || array->shift == 0 || !node_is_constant(index) || !is_reachable(builder)) return NULL;
    size_t offset = (size_t)(array_element(object, (size_t)index->value) - (char *)object);
    Slot value =
        index->value >= 0 && index->value < array_length(object) ? value_load(object, offset, type) : (Slot){0};
    return value.i != 0 ? constant_of(builder, value, type, array->shift - 1U) : NULL;
}
