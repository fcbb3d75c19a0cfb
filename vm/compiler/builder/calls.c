// Calls: finding out which method runs, so that it can be inlined.
//
// Inlining saves little by itself. It matters because the other passes see only one graph: an object that is passed to
// a call escapes, and a call may change any field.
#include "vm/compiler/builder/builder.h"

#include "vm/classes/dispatch.h"
#include "vm/classes/resolve.h"
#include "vm/compiler/commands.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/interpreter/inlining.h"
#include "vm/invoke/member_name.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"

typedef struct {
    Method *method;   // The one that the instruction names. All that it may run take the same arguments.
    Node **arguments; // By slot. The second half of a long or a double is NULL.
} Invocation;

static Node *call_method(Builder *builder, Method *method, Node **arguments);

static Node *add_call_node(Builder *builder, const Invocation *call, Node *target) {
    Graph *graph = builder->graph;
    uint32_t count = call->method->argument_slots;
    Node *node = node_new(graph, N_CALL, type_of_letter(call->method->result_type), count + 1, NULL);
    node->inputs[0] = target;
    for (uint32_t i = 0; i < count; i++)
        node->inputs[i + 1] = call->arguments[i] ? call->arguments[i] : graph_thread(graph);
    node->method = call->method;
    add_call(builder, node);
    return node->type == TYPE_VOID ? NULL : node;
}

static Node *call_without_inlining(Builder *builder, Method *method, Node **arguments) {
    return add_call_node(builder, &(Invocation){method, arguments},
                         graph_long(builder->graph, (int64_t)(uintptr_t)method));
}

// ---- Virtual calls. ----

static Method *select_in(const Invocation *call, Class *class, int32_t index) {
    Method *method = class_is_subtype(class, call->method->owner) ? dispatch_lookup(class, index) : NULL;
    return method && !(method->flags & ACC_ABSTRACT) ? method : NULL;
}

// Class hierarchy analysis (Dean, Grove and Chambers, 1995): a method that no loaded class overrides needs no dispatch,
// for as long as that stays so. An interface proves nothing, since the verifier lets any object pass for one.
static Method *select_by_hierarchy(Builder *builder, const Invocation *call, int32_t index) {
    Graph *graph = builder->graph;
    Class *class = facts_of(builder, call->arguments[0]).class;
    if (!class || class_is_interface(class) || !class_is_subtype(class, call->method->owner))
        class = call->method->owner;
    if (index < 0 || graph->is_cautious || class_is_interface(class)) return NULL;
    Method *method = select_in(call, class, index);
    if (method && !LOAD_RELAXED(&method->is_overridden)) {
        LIST_PUSH(graph, &graph->assumptions, (Assumption){ASSUME_NOT_OVERRIDDEN, .subject = method});
        return method;
    }
    Class *sole = class_sole_subclass(class);
    if (!sole || !(method = select_in(call, sole, index))) return NULL;
    LIST_PUSH(graph, &graph->assumptions, (Assumption){ASSUME_SOLE_SUBCLASS, .subject = class});
    learn(builder, call->arguments[0], (Facts){sole, true, true});
    return method;
}

static Node *call_dispatched(Builder *builder, const Invocation *call, int32_t index) {
    Graph *graph = builder->graph;
    Node *class = class_of(builder, call->arguments[0]), *target;
    inlining_log(builder, call->method, "virtual call");
    if (index >= 0) {
        Node *vtable = add_load(builder, 'J', MEMORY_UNKNOWN, class, offsetof(Class, vtable));
        target = add_load(builder, 'J', MEMORY_UNKNOWN, vtable, (size_t)index * sizeof(Method *));
    } else {
        target = NODE(graph, N_FIND_METHOD, TYPE_LONG, class);
        target->value = index;
        // The interpreter fills the class's table, or throws.
        guard(builder, (Question){IS_NE, graph_add(graph, target), graph_long(graph, 0)}, REASON_RARE);
    }
    return add_call_node(builder, call, target);
}

// Without a profile, an interface that only one class implements is still a good guess.
static Receivers guess_receivers(const Builder *builder, const Invocation *call) {
    Receivers seen = seen_receivers(builder);
    Class *sole = seen.count == 0 && !builder->graph->is_cautious ? class_sole_subclass(call->method->owner) : NULL;
    return sole ? (Receivers){1, {{sole, 0.9F}}, false} : seen;
}

// Type feedback (Hölzle and Ungar, 1994): test for the classes that have been seen here, and call each one's method.
static Node *call_by_profile(Builder *builder, const Invocation *call, int32_t index) {
    const float rare = 0.25F;
    Receivers seen = guess_receivers(builder, call);
    EdgeList paths = {0};
    float rest = 1;
    for (uint32_t i = 0; i < seen.count && is_reachable(builder); i++) {
        Method *method = select_in(call, seen.rows[i].class, index);
        seen.is_complete &= method != NULL;
        if (!method || (!seen.is_complete && seen.rows[i].share < rare)) continue;
        Question question = exact_class_question(builder, call->arguments[0], seen.rows[i].class);
        Block *other = NULL;
        if (seen.is_complete && i + 1 == seen.count)
            guard(builder, question, REASON_CLASS);
        else
            other = fork_on(builder, question, MIN(seen.rows[i].share / rest, 0.999F));
        rest = MAX(rest - seen.rows[i].share, 0.001F);
        path_end(builder, &paths, call_method(builder, method, call->arguments));
        if (other) graph_enter(builder->graph, other);
    }
    if (is_reachable(builder)) path_end(builder, &paths, call_dispatched(builder, call, index));
    return join_paths(builder, &paths);
}

static Node *call_virtually(Builder *builder, const Invocation *call, int32_t index) {
    if (index == NO_DISPATCH) return call_method(builder, call->method, call->arguments);
    Facts facts = facts_of(builder, call->arguments[0]);
    Method *method = facts.is_exact ? select_in(call, facts.class, index) : select_by_hierarchy(builder, call, index);
    if (method) return call_method(builder, method, call->arguments);
    return facts.is_exact ? call_dispatched(builder, call, index) : call_by_profile(builder, call, index);
}

// ---- Method handles: see op_linker. A linker's last argument names its target, except in invokeBasic. ----

static Node *linked_member(Builder *builder, const Method *linker, Node **arguments) {
    if (linker->linker != LINKER_INVOKE_BASIC) return arguments[linker->argument_slots - 1];
    Object *handle = object_of(builder, arguments[0]);
    Object *member =
        handle ? object_load(object_load(handle, known_field.MethodHandle_form), known_field.LambdaForm_vmentry) : NULL;
    if (member) return constant_object(builder, member);
    Node *form = add_load(builder, 'L', MEMORY_UNKNOWN, arguments[0], known_field.MethodHandle_form);
    return add_load(builder, 'L', MEMORY_UNKNOWN, form, known_field.LambdaForm_vmentry);
}

static Node *call_through_linker(Builder *builder, Method *linker, Node **arguments) {
    if (linker_has_receiver(linker->linker)) guard(builder, non_null_question(builder, arguments[0]), REASON_RARE);
    if (!is_reachable(builder)) return NULL;
    Node *member = linked_member(builder, linker, arguments);
    Object *known = object_of(builder, member);
    uint32_t offset = linker_target_offset(linker->linker);
    Method *target = known ? FIELD_AT(Method *, known, offset) : NULL;
    if (!target) {
        if (linker->linker >= LINKER_TO_VIRTUAL) return call_without_inlining(builder, linker, arguments);
        Node *method = add_load(builder, 'J', MEMORY_UNKNOWN, member, offset);
        return add_call_node(builder, &(Invocation){linker, arguments}, method);
    }
    keep_class(builder, target->owner);
    int32_t index = linker->linker < LINKER_TO_VIRTUAL    ? NO_DISPATCH
                    : linker->linker == LINKER_TO_VIRTUAL ? dispatch_virtual_index(target)
                                                          : target->dispatch_index;
    return call_virtually(builder, &(Invocation){target, arguments}, index);
}

// ---- Calls of a known method. ----

static Node *call_blackhole(Builder *builder, const Method *method, Node **arguments) {
    for (uint32_t i = 0; i < method->argument_slots; i++)
        if (arguments[i]) ADD_NODE(builder->graph, N_BLACKHOLE, TYPE_VOID, arguments[i]);
    inlining_log(builder, method, "blackhole");
    return NULL;
}

static Node *call_with_intrinsic(Builder *builder, Method *method, Node **arguments) {
    EdgeList paths = {0};
    Node *result;
    inlining_log(builder, method, "intrinsic");
    Block *declined = call_intrinsic(builder, method, arguments, &result);
    if (!declined) return result;
    path_end(builder, &paths, result);
    graph_enter(builder->graph, declined);
    path_end(builder, &paths, call_without_inlining(builder, method, arguments));
    return join_paths(builder, &paths);
}

// The receiver is not null.
static Node *call_method(Builder *builder, Method *method, Node **arguments) {
    if (!is_reachable(builder)) return NULL;
    keep_class(builder, method->owner);
    if (method->linker) return call_through_linker(builder, method, arguments);
    if (method->result_type == 'V' && command_applies(COMMAND_BLACKHOLE, method))
        return call_blackhole(builder, method, arguments);
    Code *code = LOAD_ACQUIRE(&method->code);
    if (code && code->is_watched) return call_without_inlining(builder, method, arguments);
    assume_not_revised(builder, method);
    Node *result = NULL;
    if (expand_intrinsic(builder, method, arguments, &result)) return result;
    // The interpreter never calls such a method, so it has no linked code.
    const Field *field = options.is_debuggable ? NULL : trivial_getter(method);
    if (field && !command_applies(COMMAND_DONT_INLINE, method)) {
        inlining_log(builder, method, "accessor");
        return build_get_field(builder, arguments[0], field);
    }
    if (code && code->intrinsic && !(code->prefers_bytecode && profile_of(code)))
        return call_with_intrinsic(builder, method, arguments);
    if (inlining_obstacle(builder, method)) return call_without_inlining(builder, method, arguments);
    if (!method_is_static(method) && !class_is_interface(method->owner))
        learn(builder, arguments[0], (Facts){.class = method->owner});
    return build_scope(builder, code, code_body(code), arguments, method->argument_slots);
}

static Node *read_argument(Builder *builder, uint32_t position, Type type) {
    const Instruction *ip = builder_instruction(builder);
    return read_slot(builder, position == 0 ? ip->b : position == 1 ? ip->c : ip->d + position, type);
}

static Node **read_arguments(Builder *builder, const Method *method, uint32_t count) {
    Node **arguments = GRAPH_NEW(builder->graph, Node *, method->argument_slots + 1);
    uint32_t position = 0;
    if (!method_is_static(method)) arguments[position++] = read_argument(builder, 0, TYPE_REFERENCE);
    FOR_EACH_PARAMETER(at, method->descriptor) {
        if (position < count) arguments[position] = read_argument(builder, position, type_of_letter(*at));
        position += type_slots(*at);
    }
    return arguments;
}

// A method with an intrinsic starts by trying that. The interpreter has more ways to do so than compiled code has.
static Node *try_own_intrinsic(Builder *builder, Method *method, Node **arguments) {
    Code *code = builder->scope->code;
    Node *result = NULL;
    if (expand_intrinsic(builder, method, arguments, &result)) return result;
    Block *declined = call_intrinsic(builder, method, arguments, &result), *done = builder->graph->current;
    if (!declined) return result;
    graph_enter(builder->graph, declined);
    if (method->bytecode)
        jump_to(builder, &code->instructions[code_body(code)]);
    else
        leave(builder, REASON_RARE);
    graph_enter(builder->graph, done);
    return result;
}

Node *build_call(Builder *builder, Operation operation) {
    const Scope *scope = builder->scope;
    const Instruction *ip = builder_instruction(builder);
    bool is_prologue = scope->at < code_body(scope->code);
    Method *method = is_prologue ? scope->code->method : instruction_info(scope->code, ip)->method;
    Node **arguments = read_arguments(builder, method, scope->outline->steps[scope->at].argument_slots);
    if (is_prologue) return try_own_intrinsic(builder, method, arguments);
    if (operation.kind == DO_LOAD_APPENDIX) {
        Handle appendix = class_get_constant(builder->graph->thread, scope->code->method->owner, ip->y);
        arguments[ip->x] = constant_object(builder, handle_get(appendix));
    }
    if (!method_is_static(method)) require_non_null(builder, arguments[0]);
    return call_virtually(builder, &(Invocation){method, arguments},
                          operation.kind >= DO_CALL_CACHED ? ip->y : NO_DISPATCH);
}
