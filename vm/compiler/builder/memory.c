// Fields, arrays and allocation. Each check that the JVM specification asks for is a node of its own, in front of an
// access that cannot fail. So checks can be removed, or moved out of loops, one by one.
#include "vm/compiler/builder/builder.h"

#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"

Node *new_access(Builder *builder, char type, MemoryKind memory, Node *base, int64_t offset, Node *value) {
    Graph *graph = builder->graph;
    Node *index = graph_int(graph, 0);
    Node *node = value ? NODE(graph, N_STORE, TYPE_VOID, base, index, value)
                       : NODE(graph, N_LOAD, type_of_letter(type), base, index);
    node->detail = (uint8_t)type;
    node->memory = memory;
    node->value = offset;
    return node;
}

Node *add_load(Builder *builder, char type, MemoryKind memory, Node *base, size_t offset) {
    return graph_add(builder->graph, new_access(builder, type, memory, base, (int64_t)offset, NULL));
}

void add_fence(Builder *builder, bool is_full) {
    Node *fence = node_new(builder->graph, N_FENCE, TYPE_VOID, 0, NULL);
    fence->detail = is_full;
    graph_add(builder->graph, fence);
}

// ---- Fields. ----

static Node *field_access(Builder *builder, Node *holder, const Field *field, Node *value) {
    MemoryKind memory = field->flags & ACC_VOLATILE  ? MEMORY_ORDERED
                        : field_never_changes(field) ? MEMORY_FINAL
                                                     : MEMORY_PLAIN;
    // The collector writes these.
    if (field->owner == known_class.Reference) memory = MAX(memory, MEMORY_UNKNOWN);
    Node *node = new_access(builder, field->type, memory, holder, field->offset, value);
    node->alias = field;
    return node;
}

Node *build_get_field(Builder *builder, Node *holder, const Field *field) {
    if (node_unboxed(holder) && holder->box_store->alias == field) return node_unboxed(holder);
    Node *known =
        holder->kind == N_NEW ? known_field_value(builder, holder, field) : fold_field(builder, holder, field);
    return known ? known : graph_add(builder->graph, field_access(builder, holder, field, NULL));
}

// The value is narrowed first, so that a later load can be replaced by it.
void build_put_field(Builder *builder, Node *holder, const Field *field, Node *value) {
    value = narrow_to(builder, field->type, value);
    Node *store = graph_add(builder->graph, field_access(builder, holder, field, value));
    if (holder->kind == N_NEW && store->memory == MEMORY_FINAL) learn_field(builder, holder, field, value);
    if (field->flags & ACC_VOLATILE) add_fence(builder, true);
}

// ---- Arrays. ----

Node *length_of(Builder *builder, Node *array) {
    require_non_null(builder, array);
    Object *object = object_of(builder, array);
    if (object && class_is_array(object_class(object))) return graph_int(builder->graph, array_length(object));
    return add_load(builder, 'I', MEMORY_FIXED, array, offsetof(ArrayHeader, length));
}

// A negative index looks huge without its sign, so one comparison checks both bounds.
static Node *check_index(Builder *builder, Node *array, Node *index) {
    Node *length = length_of(builder, array);
    return require(builder, (Question){IS_BELOW, index, length}, REASON_RANGE, RUNTIME_BAD_INDEX, index, length);
}

// Arrays of different primitive types are never the same array. One instruction serves those of bytes and of booleans.
const void *element_alias(char type) {
    static const char aliases[] = TYPE_LETTERS;
    return strchr(aliases, type == 'Z' ? 'B' : type);
}

static Node *add_element_access(Builder *builder, char type, Node *array, Node *index, Node *value, Node *check) {
    Node *node = new_access(builder, type, MEMORY_PLAIN, array, ARRAY_HEADER_SIZE, value);
    node->inputs[1] = index;
    node->shift = type == 'L' ? (uint8_t)__builtin_ctzl(slot_size()) : class_primitive_array(type)->shape.element_shift;
    node->alias = element_alias(type);
    node->check = check;
    return graph_add(builder->graph, node);
}

Node *build_load_element(Builder *builder, char type, Node *array, Node *index) {
    Node *check = check_index(builder, array, index), *known = fold_element(builder, array, index, type);
    if (known) return known;
    Node *load = add_element_access(builder, type, array, index, NULL, check);
    const Class *class = facts_of(builder, array).class;
    if (type == 'L' && class && class_is_array(class)) learn(builder, load, (Facts){.class = class->component});
    return load;
}

// bastore serves arrays of bytes and of booleans. Only a value other than 0 and 1 makes a difference.
static Node *narrow_byte_or_boolean(Builder *builder, Node *array, Node *value) {
    Graph *graph = builder->graph;
    Range range = node_range(value);
    if (range.low >= 0 && range.high <= 1) return value;
    Question question = exact_class_question(builder, array, class_primitive_array('Z'));
    Node *mask = graph_select(graph, question.test, question.a, question.b, graph_int(graph, 1), graph_int(graph, -1));
    return ADD_NODE(graph, N_AND, TYPE_INT, value, mask);
}

void build_store_element(Builder *builder, char type, Node *array, Node *index, Node *value) {
    Node *check = check_index(builder, array, index);
    if (type == 'L') build_store_check(builder, array, value);
    if (type == 'B') value = narrow_byte_or_boolean(builder, array, value);
    add_element_access(builder, type, array, index, value, check);
}

void build_copy_elements(Builder *builder, char type, Node *to, Node *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Node *index = graph_int(builder->graph, i);
        add_element_access(builder, type, to, index, add_element_access(builder, type, from, index, NULL, NULL), NULL);
    }
}

// ---- Allocation. ----

static Node *add_allocation(Builder *builder, Node *node, Class *class) {
    keep_class(builder, class);
    node->class = class;
    node->facts = (Facts){class, true, true};
    node->state = state_before(builder);
    return graph_add(builder->graph, node);
}

Node *build_new(Builder *builder, Class *class) {
    return add_allocation(builder, node_new(builder->graph, N_NEW, TYPE_REFERENCE, 0, NULL), class);
}

// Bytecode allocates an object, then computes its constructor's arguments, and only then fills it in. If a safepoint
// can come between, the stores need barriers. So the object is allocated a second time, just in front of its
// constructor. Only states name the first, and escape analysis removes it.
Node *build_unconstructed(Builder *builder, Class *class) {
    Node *object = build_new(builder, class);
    if (options.compiler.removes_allocations && options.compiler.highest_tier == 4)
        object->mark = builder->scope->loop_count + 1;
    return object;
}

static bool is_undisturbed_since(const Graph *graph, const Node *allocation) {
    const NodeList *nodes = &graph->current->nodes;
    for (uint32_t i = nodes->count; i-- > 0;)
        if (node_is(nodes->items[i], SAFEPOINT | CLOBBERS) || nodes->items[i]->kind == N_INTRINSIC)
            return nodes->items[i] == allocation;
    return false;
}

// The verifier lets such an object be nowhere but in this frame's slots. A loop's phis might hide it in some, though.
void allocate_late(Builder *builder, uint32_t slot) {
    Scope *scope = builder->scope;
    Node *early = scope->slots[slot];
    if (!early || early->kind != N_NEW || early->mark == 0) return;
    bool may_move = early->mark == scope->loop_count + 1;
    early->mark = 0;
    if (!may_move || is_undisturbed_since(builder->graph, early)) return;
    Node *late = build_new(builder, early->class);
    for (uint32_t i = 0; i < scope->code->slot_count; i++)
        if (scope->slots[i] == early) scope->slots[i] = late;
    scope->state = NULL;
}

Node *build_new_array(Builder *builder, Class *class, Node *length) {
    Question question = {IS_GE, length, graph_int(builder->graph, 0)};
    require(builder, question, REASON_FAILS, RUNTIME_NEGATIVE_LENGTH, length, NULL);
    return add_allocation(builder, NODE(builder->graph, N_NEW_ARRAY, TYPE_REFERENCE, length), class);
}

// Small numbers have their boxes in a table. With the bytecode's own tests no pass could tell that the two ways meet.
Node *build_box(Builder *builder, Class *class, Object *cache, Node *value) {
    Graph *graph = builder->graph;
    const Field *field = class_declared_field(class, SYMBOL("value"), NULL);
    int64_t lowest = value_load(access_load(array_slot(cache, 0)), field->offset, field->type).i;
    Node *index = ADD_NODE(graph, N_SUB, value->type, value, graph_constant(graph, value->type, lowest));
    Question is_small = {IS_BELOW, index, graph_constant(graph, value->type, array_length(cache))};
    EdgeList paths = {0};
    Block *large = fork_on(builder, is_small, 0.4F);
    Node *in_range = node_new(graph, N_GUARD, TYPE_VOID, 0, NULL); // As in `require`.
    in_range->block = graph->current;
    path_end(builder, &paths,
             add_element_access(builder, 'L', constant_object(builder, cache), convert_to(builder, index, TYPE_INT),
                                NULL, in_range));
    graph_enter(graph, large);
    Node *made = build_new(builder, class), *store = graph_add(graph, field_access(builder, made, field, value));
    path_end(builder, &paths, made);
    Node *box = join_paths(builder, &paths);
    if (box && box->kind == N_PHI) box->box_store = store;
    if (box) box->facts = (Facts){class, true, true};
    return box;
}

void build_construct_object(Builder *builder, Node *object) {
    Graph *graph = builder->graph;
    Facts facts = facts_of(builder, object);
    EdgeList paths = {0};
    if (!facts.is_exact) {
        Node *flag = add_load(builder, 'B', MEMORY_FIXED, class_of(builder, object), offsetof(Class, has_finalizer));
        Block *finalizable = expect(builder, (Question){IS_EQ, flag, graph_int(graph, 0)}, REASON_UNREACHED);
        if (!finalizable) return;
        path_end(builder, &paths, NULL);
        graph_enter(graph, finalizable);
    } else if (!facts.class->has_finalizer) {
        return;
    }
    add_runtime_call(builder, RUNTIME_REGISTER_FINALIZER, TYPE_VOID, object, NULL)->completes = true;
    path_end(builder, &paths, NULL);
    join_paths(builder, &paths);
}
