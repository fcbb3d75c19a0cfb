// Intrinsics in compiled code. Any of them can be called as a C function, but that hides its work from the passes. So
// those that are one instruction of the processor, or one access to memory, become nodes instead. And those that only
// save the interpreter a call are left aside, for the method's own bytecode.
#include "vm/compiler/builder/builder.h"

#include "vm/classes/loader.h"
#include "vm/compiler/x86_64/target.h"
#include "vm/interpreter/intrinsic.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"
#include "vm/stack/callers.h"

typedef struct Expansion Expansion;

typedef struct {
    Builder *builder;
    Graph *graph;
    const Expansion *row;
    Method *method;
    Node **arguments;
    Node *first, *second; // The first two arguments.
    Node *result;
} Use;

struct Expansion {
    const char *id; // Of an intrinsic, or the name of a method. With an underscore at its end, the start of several.
    bool (*expand)(Use *use); // Returns false, having added nothing, if it cannot. NULL if the bytecode is better.
    int kind, detail;
};

static bool give_node(Use *use, Node *result) {
    use->result = result;
    return true;
}

Block *call_intrinsic(Builder *builder, Method *method, Node **arguments, Node **result) {
    Graph *graph = builder->graph;
    Node *call = node_new(graph, N_INTRINSIC, TYPE_INT, method->argument_slots, NULL);
    for (uint32_t i = 0; i < call->input_count; i++)
        call->inputs[i] = arguments[i] ? arguments[i] : graph_thread(graph);
    call->method = method;
    call->value = (intptr_t)method->code->intrinsic->function;
    call->detail = method->code->intrinsic->effects;
    Question question = {IS_NE, graph_add(graph, call), graph_int(graph, 0)};
    // One that allocates declines whenever the thread's buffer is full. And a method has its own body at hand.
    bool may_decline = method->result_type == 'L' || builder->scope->at < code_body(builder->scope->code);
    Block *declined = may_decline ? fork_on(builder, question, 0.99F) : expect(builder, question, REASON_INTRINSIC);
    Type type = type_of_letter(method->result_type);
    *result = type == TYPE_VOID ? NULL : graph_add(graph, node_new(graph, N_INTRINSIC_RESULT, type, 0, NULL));
    return declined;
}

// ---- Numbers. ----

static bool as_node(Use *use) {
    if (!target_supports(use->row->kind)) return false;
    Node *inputs[3];
    uint32_t count = 0;
    for (uint32_t i = 0; i < use->method->argument_slots; i++)
        if (use->arguments[i]) inputs[count++] = use->arguments[i];
    Node *node = node_new(use->graph, use->row->kind, type_of_letter(use->method->result_type), count, inputs);
    node->detail = (uint8_t)use->row->detail;
    return give_node(use, graph_add(use->graph, node));
}

static bool choose(Use *use) {
    return give_node(use, graph_select(use->graph, use->row->kind, use->first, use->second, use->first, use->second));
}

static bool absolute(Use *use) {
    Node *x = use->first, *negated = ADD_NODE(use->graph, N_NEG, x->type, x);
    return give_node(use, graph_select(use->graph, IS_LT, x, graph_constant(use->graph, x->type, 0), negated, x));
}

static bool compare(Use *use) { return give_node(use, three_way_comparison(use->builder, use->first, use->second)); }

static bool rotate_right(Use *use) {
    Node *distance = ADD_NODE(use->graph, N_SUB, TYPE_INT, graph_int(use->graph, 0), use->second);
    return give_node(use, ADD_NODE(use->graph, N_ROTATE_LEFT, use->first->type, use->first, distance));
}

static bool power(Use *use) {
    bool squares = node_equals(use->second, (Slot){.d = 2}.i);
    return squares && give_node(use, ADD_NODE(use->graph, N_MUL, TYPE_DOUBLE, use->first, use->first));
}

// The product fits if its high half is only the sign of its low half.
static bool multiply_exactly(Use *use) {
    Graph *graph = use->graph;
    if (use->second->type != TYPE_LONG || builder_has_failed(use->builder, REASON_INTRINSIC)) return false;
    Node *low = ADD_NODE(graph, N_MUL, TYPE_LONG, use->first, use->second);
    Node *high = ADD_NODE(graph, N_MUL_HIGH, TYPE_LONG, use->first, use->second);
    guard(use->builder, (Question){IS_EQ, high, ADD_NODE(graph, N_SHR, TYPE_LONG, low, graph_int(graph, 63))},
          REASON_INTRINSIC);
    return give_node(use, low);
}

// ---- Unsafe. Its arguments are the receiver, a base, an offset of two slots, and then the values. ----

enum { BASE = 1, OFFSET = 2, VALUE = 4 };

static char access_letter(const Method *method) {
    char after_offset = descriptor_type(method->descriptor + strlen("(Ljava/lang/Object;J"));
    return after_offset == ')' ? method->result_type : after_offset;
}

// Unsafe can reach any memory, but its base often tells which. A store that is known to change no field leaves a loop
// free to keep fields in registers.
static const void *alias_of_base(const Builder *builder, Node *base) {
    static const char outside_the_heap;
    if (node_is_constant(base)) return &outside_the_heap;
    const Class *class = facts_of(builder, base).class;
    return class && class->shape.kind == SHAPE_PRIMITIVE_ARRAY ? element_alias(class->component->type) : NULL;
}

// Memory outside the heap may be a mapped file that has been truncated. The access then faults, and leaves as a guard.
static Node *add_unsafe_access(Use *use, NodeKind kind, MemoryKind memory) {
    Graph *graph = use->graph;
    char letter = access_letter(use->method);
    Type type = type_of_letter(letter);
    Node *base = use->arguments[BASE], *offset = use->arguments[OFFSET], *value = use->arguments[VALUE];
    Node *inputs[] = {base, offset, value,
                      kind == N_COMPARE_AND_EXCHANGE ? use->arguments[VALUE + type_slots(letter)] : NULL};
    Node *node = node_new(graph, kind, kind == N_STORE ? TYPE_VOID : type,
                          kind == N_LOAD ? 2
                          : inputs[3]    ? 4
                                         : 3,
                          inputs);
    if (offset->kind == N_ADD && node_is_constant(offset->inputs[1]) &&
        llabs(offset->inputs[1]->value) < INT32_MAX / 2) {
        node->value = offset->inputs[1]->value;
        node->inputs[1] = offset = offset->inputs[0];
    }
    if (offset->kind == N_SHL && node_is_constant(offset->inputs[1]) && (uint64_t)offset->inputs[1]->value <= 3) {
        node->shift = (uint8_t)offset->inputs[1]->value;
        node->inputs[1] = offset->inputs[0];
    }
    node->detail = (uint8_t)letter;
    node->memory = memory;
    node->alias = alias_of_base(use->builder, base);
    if (letter != 'L' && !facts_of(use->builder, base).is_non_null) {
        node->state = state_before(use->builder);
        node->reason = REASON_RARE;
    }
    return graph_add(graph, node);
}

// A Reference's referent needs a barrier of its own. Returns false if this may be one.
static bool rule_out_referent(Use *use) {
    Builder *builder = use->builder;
    Node *base = use->arguments[BASE], *offset = use->arguments[OFFSET];
    const Class *class = facts_of(builder, base).class;
    if (class && class != known_class.Object && !class_is_interface(class) && class->shape.kind != SHAPE_REFERENCE)
        return true;
    if (builder_has_failed(builder, REASON_INTRINSIC)) return false;
    Question question = {IS_NE, offset, graph_long(use->graph, known_field.Reference_referent)};
    if (node_equals(offset, known_field.Reference_referent)) {
        guard(builder, non_null_question(builder, base), REASON_INTRINSIC);
        question = instance_question(builder, base, known_class.Reference);
        question.test ^= 1;
    }
    guard(builder, question, REASON_INTRINSIC);
    return true;
}

static bool unsafe_get(Use *use) {
    Graph *graph = use->graph;
    char letter = use->method->result_type;
    if (letter == 'L' && !rule_out_referent(use)) return false;
    bool is_ordered = strstr(use->method->name, "Volatile") || strstr(use->method->name, "Acquire");
    Node *value = add_unsafe_access(use, N_LOAD, is_ordered ? MEMORY_ORDERED : MEMORY_UNKNOWN);
    Node *zero = graph_int(graph, 0);
    return give_node(use, letter == 'Z' ? graph_select(graph, IS_NE, value, zero, graph_int(graph, 1), zero) : value);
}

static bool unsafe_put(Use *use) {
    add_unsafe_access(use, N_STORE, MEMORY_UNKNOWN);
    if (use->row->detail) add_fence(use->builder, true);
    return true;
}

static bool unsafe_update(Use *use) {
    Graph *graph = use->graph;
    if (access_letter(use->method) == 'L' && !target_updates_references()) return false;
    Node *found = add_unsafe_access(use, use->row->kind, MEMORY_ORDERED);
    if (use->method->result_type != 'Z') return give_node(use, found);
    return give_node(
        use, graph_select(graph, IS_EQ, found, use->arguments[VALUE], graph_int(graph, 1), graph_int(graph, 0)));
}

static bool fence(Use *use) {
    add_fence(use->builder, use->row->detail);
    return true;
}

static bool allocate_instance(Use *use) {
    Class *class = class_of_constant(use->builder, use->second);
    bool is_plain =
        class && class_is_initialized(class) && !(class->flags & ACC_ABSTRACT) && class != known_class.Class;
    return is_plain && give_node(use, build_new(use->builder, class));
}

// ---- Objects and classes. ----

static bool get_class(Use *use) {
    Facts facts = facts_of(use->builder, use->first);
    if (facts.is_exact) return give_node(use, constant_object(use->builder, class_mirror(facts.class)));
    Node *mirror =
        add_load(use->builder, ACCESS_ROOT, MEMORY_FIXED, class_of(use->builder, use->first), offsetof(Class, mirror));
    mirror->facts = (Facts){known_class.Class, true, true};
    return give_node(use, mirror);
}

// Ends one path with the value if the answer is yes, and calls the intrinsic's function otherwise.
static bool try_first(Use *use, Question question, Node *value, float probability) {
    EdgeList paths = {0};
    Node *result;
    Block *otherwise = fork_on(use->builder, question, probability);
    path_end(use->builder, &paths, value);
    graph_enter(use->graph, otherwise);
    if (is_reachable(use->builder)) {
        Block *declined = call_intrinsic(use->builder, use->method, use->arguments, &result);
        path_end(use->builder, &paths, result);
        if (declined) graph_enter(use->graph, declined);
        if (declined) leave(use->builder, REASON_INTRINSIC);
    }
    return give_node(use, join_paths(use->builder, &paths));
}

static bool may_try_first(const Use *use) {
    if (use->builder->scope->at < code_body(use->builder->scope->code)) return false;
    return facts_of(use->builder, use->first).is_non_null && !builder_has_failed(use->builder, REASON_INTRINSIC);
}

static bool identity_hash(Use *use) {
    Graph *graph = use->graph;
    if (!may_try_first(use)) return false;
    Node *header = add_load(use->builder, 'J', MEMORY_UNKNOWN, use->first, offsetof(Object, header));
    Node *bits = ADD_NODE(graph, N_CONVERT, TYPE_INT,
                          ADD_NODE(graph, N_USHR, TYPE_LONG, header, graph_int(graph, HEADER_HASH_SHIFT)));
    Node *hash = ADD_NODE(graph, N_AND, TYPE_INT, bits, graph_int(graph, (1U << HEADER_HASH_BITS) - 1));
    return try_first(use, (Question){IS_NE, hash, graph_int(graph, 0)}, hash, 0.98F);
}

static bool string_hash(Use *use) {
    if (!may_try_first(use)) return false;
    Node *hash = add_load(use->builder, 'I', MEMORY_UNKNOWN, use->first, known_field.String_hash);
    return try_first(use, (Question){IS_NE, hash, graph_int(use->graph, 0)}, hash, 0.9F);
}

static bool string_equals(Use *use) {
    return may_try_first(use) &&
           try_first(use, (Question){IS_EQ, use->first, use->second}, graph_int(use->graph, 1), 0.3F);
}

// The JDK's callers have checked the index.
static bool utf16_char(Use *use) {
    Node *node = new_access(use->builder, 'C', MEMORY_UNKNOWN, use->first, ARRAY_HEADER_SIZE,
                            use->row->detail ? use->arguments[2] : NULL);
    node->inputs[1] = use->second;
    node->shift = 1;
    graph_add(use->graph, node);
    return give_node(use, use->row->detail ? NULL : node);
}

static bool class_query(Use *use) {
    const Class *class = class_of_constant(use->builder, use->first);
    if (!class) return false;
    const bool answers[] = {class_is_array(class), class_is_primitive(class), class_is_interface(class),
                            class->is_hidden};
    return give_node(use, graph_int(use->graph, answers[use->row->detail]));
}

static bool is_assignable_from(Use *use) {
    Class *to = class_of_constant(use->builder, use->first), *from = class_of_constant(use->builder, use->second);
    return to && from && give_node(use, graph_int(use->graph, class_is_subtype(from, to)));
}

// Goes on where the object is not null, and asks whether it is an instance of the class that the receiver stands for.
static Question instance_of_mirror(Use *use, EdgeList *paths, Node *if_null) {
    Builder *builder = use->builder;
    Question is_null = non_null_question(builder, use->second);
    is_null.test ^= 1;
    Block *not_null = fork_on(builder, is_null, 0.05F);
    path_end(builder, paths, if_null);
    graph_enter(use->graph, not_null);
    Class *class = class_of_constant(builder, use->first);
    if (class) return instance_question(builder, use->second, class);
    Node *wanted = add_load(builder, 'I', MEMORY_UNKNOWN, use->first, known_field.Class_vmClass);
    return (Question){IS_NE, ADD_NODE(use->graph, N_IS_SUBTYPE, TYPE_INT, class_of(builder, use->second), wanted),
                      graph_int(use->graph, 0)};
}

static bool is_instance(Use *use) {
    Graph *graph = use->graph;
    EdgeList paths = {0};
    Question question = instance_of_mirror(use, &paths, graph_int(graph, 0));
    path_end(use->builder, &paths,
             graph_select(graph, question.test, question.a, question.b, graph_int(graph, 1), graph_int(graph, 0)));
    return give_node(use, join_paths(use->builder, &paths));
}

static bool cast(Use *use) {
    Builder *builder = use->builder;
    Class *class = class_of_constant(builder, use->first), *known = facts_of(builder, use->second).class;
    if (class && known && class_is_subtype(known, class)) return give_node(use, use->second);
    if (builder_has_failed(builder, REASON_INTRINSIC)) return false;
    EdgeList paths = {0};
    guard(builder, instance_of_mirror(use, &paths, NULL), REASON_INTRINSIC);
    path_end(builder, &paths, NULL);
    join_paths(builder, &paths);
    learn(builder, use->second, (Facts){.class = class});
    return give_node(use, use->second);
}

static bool new_array(Use *use) {
    const Class *component = class_of_constant(use->builder, use->first);
    Class *class = component ? LOAD_ACQUIRE(&component->array_class) : NULL;
    if (!class || builder_has_failed(use->builder, REASON_FAILS)) return false;
    return give_node(use, build_new_array(use->builder, class, use->second));
}

static bool refers_to(Use *use) {
    Graph *graph = use->graph;
    Node *referent = add_load(use->builder, ACCESS_PEEK, MEMORY_UNKNOWN, use->first, known_field.Reference_referent);
    return give_node(use, graph_select(graph, IS_EQ, referent, use->second, graph_int(graph, 1), graph_int(graph, 0)));
}

// A short array, such as an enum's values, is copied element by element. Escape analysis can then see through the copy.
static bool clone_array(Use *use) {
    enum { LONGEST = 16 };
    Facts facts = facts_of(use->builder, use->first);
    Node *length = facts.is_exact && class_is_array(facts.class) ? length_of(use->builder, use->first) : NULL;
    if (!length || !node_is_constant(length) || (uint64_t)length->value > LONGEST) return false;
    Node *copy = build_new_array(use->builder, facts.class, length);
    char letter = descriptor_type(facts.class->name + 1);
    build_copy_elements(use->builder, letter == 'Z' ? 'B' : letter, copy, use->first, (uint32_t)length->value);
    return give_node(use, copy);
}

// The cache of java.lang.Integer is the field `cache` of Integer$IntegerCache, and so for the others.
static bool box(Use *use) {
    Class *class = use->method->owner;
    if (use->first->type == TYPE_REFERENCE || !options.compiler.removes_allocations) return false;
    AUTO_FREE char *name = text_format("%s$%sCache", class->name, strrchr(class->name, '/') + 1);
    Class *holder = class_find_loaded(&boot_loader, symbol_of(name));
    const Field *field =
        holder && class_is_initialized(holder) ? class_declared_field(holder, SYMBOL("cache"), NULL) : NULL;
    return field &&
           give_node(use, build_box(use->builder, class, object_load(class_mirror(holder), field->offset), use->first));
}

// It changes only in a call.
static bool thread_member(Use *use) {
    Node *load =
        new_access(use->builder, ACCESS_POINTER, MEMORY_PLAIN, graph_thread(use->graph), use->row->detail, NULL);
    load->alias = use->row;
    if (use->row->kind) load->facts = (Facts){known_class.Thread, false, true};
    return give_node(use, graph_add(use->graph, load));
}

// Reflection.getCallerClass, which has an answer while compiling if the method that asks has been inlined.
static bool caller_class(Use *use) {
    const Scope *scope = use->builder->scope;
    if (!scope->code->method->caller_sensitive) return false;
    do scope = scope->caller;
    while (scope && method_is_reflection_plumbing(scope->code->method));
    return scope && give_node(use, constant_object(use->builder, class_mirror(scope->code->method->owner)));
}

static bool do_nothing(UNUSED Use *use) { return true; }
static bool first_argument(Use *use) { return give_node(use, use->first); }

static bool is_compile_constant(Use *use) {
    return give_node(use, graph_int(use->graph, use->first->kind == N_OBJECT || node_is_constant(use->first)));
}

// The first row that matches counts.
// clang-format off
static const Expansion by_intrinsic[] = {
    {"min_", choose, IS_LT, 0}, {"max_", choose, IS_GT, 0}, {"abs_", absolute, 0, 0},
    {"compare_int", compare, 0, 0}, {"compare_long", compare, 0, 0},
    {"multiply_high", as_node, N_MUL_HIGH, 0}, {"multiply_high_unsigned", as_node, N_MUL_HIGH_UNSIGNED, 0},
    {"bit_count_", as_node, N_BIT_COUNT, 0}, {"reverse_bytes_", as_node, N_REVERSE_BYTES, 0},
    {"leading_zeros_", as_node, N_LEADING_ZEROS, 0}, {"trailing_zeros_", as_node, N_TRAILING_ZEROS, 0},
    {"rotate_left_", as_node, N_ROTATE_LEFT, 0}, {"rotate_right_", rotate_right, 0, 0},
    {"same_", as_node, N_BITCAST, 0}, {"real_abs", as_node, N_ABS, 0}, {"real_sqrt", as_node, N_SQRT, 0},
    {"real_floor", as_node, N_ROUND, ROUND_DOWN}, {"real_ceil", as_node, N_ROUND, ROUND_UP},
    {"real_rint", as_node, N_ROUND, ROUND_TO_EVEN}, {"real_fma", as_node, N_FMA, 0}, {"float_fma", as_node, N_FMA, 0},
    {"real_pow", power, 0, 0},

    {"get_class", get_class, 0, 0}, {"identity_hash", identity_hash, 0, 0}, {"cast", cast, 0, 0},
    {"is_array", class_query, 0, 0}, {"is_primitive", class_query, 0, 1}, {"is_interface", class_query, 0, 2},
    {"is_hidden", class_query, 0, 3}, {"is_instance", is_instance, 0, 0}, {"is_assignable_from", is_assignable_from, 0, 0},
    {"new_array", new_array, 0, 0}, {"refers_to", refers_to, 0, 0}, {"clone_object", clone_array, 0, 0},
    {"no_effect", do_nothing, 0, 0},
    {"current_java_thread", thread_member, true, offsetof(Thread, current)},
    {"carrier_thread", thread_member, true, offsetof(Thread, object)},
    {"scoped_value_cache", thread_member, false, offsetof(Thread, scoped_value_cache)},
    {"reachability_fence", do_nothing, 0, 0}, // The caller's local is a root in any case.
    {"hash_code", string_hash, 0, 0}, {"equals", string_equals, 0, 0},
    {"get_utf16_char", utf16_char, 0, false}, {"put_utf16_char", utf16_char, 0, true},
    {"fill_words", NULL, 0, 0}, {"fill_longs", NULL, 0, 0},
    {"require_non_null", NULL, 0, 0}, {"check_index", NULL, 0, 0}, {"real_min", NULL, 0, 0}, {"real_max", NULL, 0, 0},
    {"length", NULL, 0, 0}, {"is_empty", NULL, 0, 0}, {"char_at", NULL, 0, 0}, {"append_char", NULL, 0, 0},
    {"get_next_", NULL, 0, 0}, {"put_next_", NULL, 0, 0}, {"get_at_", NULL, 0, 0}, {"put_at_", NULL, 0, 0},
    {0},
};

static const Expansion of_unsafe[] = {
    {"compare_and_", unsafe_update, N_COMPARE_AND_EXCHANGE, 0}, {"get_and_set_", unsafe_update, N_EXCHANGE, 0},
    {"get_and_add_", unsafe_update, N_FETCH_AND_ADD, 0}, {"get_", unsafe_get, 0, 0},
    {"put_volatile_", unsafe_put, 0, true}, {"put_", unsafe_put, 0, false},
    {"full_fence", fence, 0, true}, {"ordering_fence", fence, 0, false}, {"allocate_instance", allocate_instance, 0, 0},
    {0},
};

static const Expansion of_math[] = {{"multiplyExact", multiply_exactly, 0, 0}, {0}};
static const Expansion of_boxes[] = {{"valueOf", box, 0, 0}, {0}};

// These ask the compiler a question, or keep a profile for it.
static const Expansion of_method_handles[] = {
    {"isCompileConstant", is_compile_constant, 0, 0}, {"profileBoolean", first_argument, 0, 0},
    {0},
};

static const Expansion of_reflection[] = {{"getCallerClass", caller_class, 0, 0}, {0}};
// clang-format on

static const Expansion *find_row(const Expansion *row, const char *id) {
    for (; row->id; row++) {
        if (row->id[0] == id[0] &&
            (row->id[strlen(row->id) - 1] == '_' ? text_starts_with(id, row->id) : text_equals(id, row->id)))
            return row;
    }
    return NULL;
}

bool intrinsic_is_for_interpreter(const Intrinsic *intrinsic) {
    const Expansion *row = find_row(by_intrinsic, intrinsic->id);
    return row && !row->expand;
}

bool expand_intrinsic(Builder *builder, Method *method, Node **arguments, Node **result) {
    const Code *code = LOAD_ACQUIRE(&method->code);
    const Expansion *row = NULL;
    if (code && code->intrinsic)
        row = find_row(method->owner->name == SYMBOL("jdk/internal/misc/Unsafe") ? of_unsafe : by_intrinsic,
                       code->intrinsic->id);
    else if (method->owner->name == SYMBOL("java/lang/invoke/MethodHandleImpl"))
        row = find_row(of_method_handles, method->name);
    else if (method->owner->name == SYMBOL("java/lang/Math"))
        row = find_row(of_math, method->name);
    else if (method->owner->name == SYMBOL("java/lang/Integer") || method->owner->name == SYMBOL("java/lang/Long") ||
             method->owner->name == SYMBOL("java/lang/Short") || method->owner->name == SYMBOL("java/lang/Character"))
        row = find_row(of_boxes, method->name);
    else if (method->owner->loader == &boot_loader && method->owner->name == SYMBOL("jdk/internal/reflect/Reflection"))
        row = find_row(of_reflection, method->name);
    if (!row || !row->expand) return false;
    Node *first = method->argument_slots > 0 ? arguments[0] : NULL;
    uint32_t second = first && (first->type == TYPE_LONG || first->type == TYPE_DOUBLE) ? 2 : 1;
    Use use = {builder,
               builder->graph,
               row,
               method,
               arguments,
               first,
               second < method->argument_slots ? arguments[second] : NULL,
               NULL};
    if (!row->expand(&use)) return false;
    inlining_log(builder, method, "intrinsic");
    *result = use.result;
    return true;
}
