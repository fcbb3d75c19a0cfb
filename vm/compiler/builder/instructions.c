// The nodes for each operation of the instruction table.
#include "vm/compiler/builder/builder.h"

#include "vm/classes/resolve.h"
#include "vm/objects/handle.h"
#include "vm/options/options.h"

Node *narrow_to(Builder *builder, char letter, Node *value) {
    Graph *graph = builder->graph;
    value = convert_to(builder, value, type_of_letter(letter));
    if (letter == 'Z') return ADD_NODE(graph, N_AND, TYPE_INT, value, graph_int(graph, 1));
    if (letter != 'B' && letter != 'C' && letter != 'S') return value;
    Node *node = NODE(graph, N_NARROW, TYPE_INT, value);
    node->detail = (uint8_t)letter;
    return graph_add(graph, node);
}

// ---- Arithmetic. ----

Node *three_way_comparison(Builder *builder, Node *a, Node *b) {
    Graph *graph = builder->graph;
    Node *not_less = graph_select(graph, IS_NE, a, b, graph_int(graph, 1), graph_int(graph, 0));
    return graph_select(graph, IS_LT, a, b, graph_int(graph, -1), not_less);
}

static Node *build_unary(Builder *builder, Opcode opcode) {
    const OpcodeInfo *info = &opcode_info[opcode];
    Node *value = read_slot(builder, builder_instruction(builder)->b, type_of_letter(info->pops[0]));
    if (opcode >= OP_I2B) return narrow_to(builder, "BCS"[opcode - OP_I2B], value);
    return ADD_NODE(builder->graph, opcode <= OP_DNEG ? N_NEG : N_CONVERT, type_of_letter(info->pushes[0]), value);
}

static NodeKind kind_of(Opcode opcode) {
    static const uint8_t in_four_types[] = {N_ADD, N_SUB, N_MUL, N_DIV, N_REM};
    static const uint8_t in_two_types[] = {N_SHL, N_SHR, N_USHR, N_AND, N_OR, N_XOR};
    return opcode <= OP_DREM ? in_four_types[(opcode - OP_IADD) / 4] : in_two_types[(opcode - OP_ISHL) / 2];
}

static Node *build_binary(Builder *builder, Operation operation) {
    Graph *graph = builder->graph;
    const Instruction *ip = builder_instruction(builder);
    Opcode opcode = operation_opcode(operation);
    Type type = type_of_letter(opcode_info[opcode].pops[0]), right_type = type_of_letter(opcode_info[opcode].pops[1]);
    Node *a = read_slot(builder, ip->b, type);
    Node *b = operation.kind == DO_BINARY ? read_slot(builder, ip->c, right_type)
                                          : graph_constant(graph, right_type, ip->constant.i);
    // Where NaN counts as greater, it counts as less with the operands exchanged.
    if (opcode == OP_FCMPG || opcode == OP_DCMPG)
        return ADD_NODE(graph, N_NEG, TYPE_INT, three_way_comparison(builder, b, a));
    if (opcode >= OP_LCMP) return three_way_comparison(builder, a, b);
    NodeKind kind = kind_of(opcode);
    if ((kind == N_DIV || kind == N_REM) && !type_is_real(type))
        require(builder, (Question){IS_NE, b, graph_constant(graph, type, 0)}, REASON_FAILS, RUNTIME_ZERO_DIVISOR, NULL,
                NULL);
    return ADD_NODE(graph, kind, type, a, b);
}

// ---- The rest. ----

static Node *reference_in(Builder *builder, uint32_t slot) { return read_slot(builder, slot, TYPE_REFERENCE); }
static Node *object_in(Builder *builder, uint32_t slot) {
    return require_non_null(builder, reference_in(builder, slot));
}

static Node *mirror_of(Builder *builder, Class *class) { return constant_object(builder, class_mirror(class)); }

static void put_fields(Builder *builder, const Instruction *ip) {
    Node *object = object_in(builder, ip->b);
    for (const FieldStore *store = ip->table, *end = store + ip->x; store < end; store++)
        build_put_field(builder, object, store->field, builder->scope->slots[store->slot]);
    if (ip->y) build_construct_object(builder, object);
}

// The lengths are passed where a callee's arguments would be. That place changes when a continuation moves the frame.
static Node *new_multi_array(Builder *builder, const Instruction *ip) {
    Graph *graph = builder->graph;
    Node *slots = add_load(builder, 'J', MEMORY_UNKNOWN, graph_thread(graph), offsetof(Thread, free_slots));
    for (int32_t i = 0; i < ip->x; i++) {
        Node *length = read_slot(builder, (uint32_t)(ip->b + i), TYPE_INT);
        graph_add(graph, new_access(builder, 'I', MEMORY_UNKNOWN, slots, i * (int64_t)sizeof(int32_t), length));
    }
    Node *array = add_runtime_call(builder, RUNTIME_NEW_MULTI_ARRAY, TYPE_REFERENCE, constant_class(builder, ip->class),
                                   graph_int(graph, ip->x));
    array->facts = (Facts){ip->class, true, true};
    return array;
}

static void add_monitor_operation(Builder *builder, NodeKind kind, Node *object) {
    Node *node = NODE(builder->graph, kind, TYPE_VOID, object);
    node->state = state_before(builder);
    node->completes = true;
    graph_add(builder->graph, node);
}

static void build_return(Builder *builder, Operation operation) {
    Graph *graph = builder->graph;
    Scope *scope = builder->scope;
    const Instruction *ip = builder_instruction(builder);
    char letter = scope->code->method->result_type;
    Node *value = operation.kind == DO_RETURN            ? narrow_to(builder, letter, scope->slots[ip->b])
                  : operation.kind == DO_RETURN_CONSTANT ? graph_constant(graph, type_of_letter(letter), ip->constant.i)
                                                         : NULL;
    if (scope->caller) return path_end(builder, &scope->returns, value);
    graph_add(graph, node_new(graph, N_RETURN, TYPE_VOID, value != NULL, &value));
    become_unreachable(builder);
}

// Returns what goes to slot a, or NULL.
static Node *build_operation(Builder *builder, Operation operation, char result) {
    Graph *graph = builder->graph;
    Node **slots = builder->scope->slots;
    const Instruction *ip = builder_instruction(builder);
    const Field *field = instruction_info(builder->scope->code, ip)->field;
    switch (operation.kind) {
    case DO_LOCATION: break;
    case DO_MOVE:
    case DO_MOVE2:
    case DO_MOVE3:
        slots[ip->a] = slots[ip->b];
        if (operation.kind != DO_MOVE) slots[ip->c] = slots[ip->d];
        if (operation.kind == DO_MOVE3) slots[ip->x] = slots[ip->y];
        break;
    case DO_CONSTANT: return graph_constant(graph, type_of_letter(result), ip->constant.i);
    case DO_UNARY: return build_unary(builder, operation_opcode(operation));
    case DO_BINARY:
    case DO_BINARY_CONSTANT: return build_binary(builder, operation);
    case DO_BRANCH: build_branch(builder, operation); break;
    case DO_GOTO: jump_to(builder, ip->target); break;
    case DO_TABLE_SWITCH:
    case DO_LOOKUP_SWITCH: build_switch(builder, operation); break;
    case DO_GET_FIELD: return build_get_field(builder, object_in(builder, ip->b), field);
    case DO_PUT_FIELD:
    case DO_PUT_VOLATILE_FIELD: build_put_field(builder, object_in(builder, ip->b), field, slots[ip->c]); break;
    case DO_GET_STATIC: return build_get_field(builder, mirror_of(builder, ip->class), field);
    case DO_PUT_STATIC:
    case DO_PUT_VOLATILE_STATIC: build_put_field(builder, mirror_of(builder, ip->class), field, slots[ip->c]); break;
    case DO_GET_REFERENT:
        return add_load(builder, ACCESS_REFERENT, MEMORY_UNKNOWN, object_in(builder, ip->b), field->offset);
    case DO_PUT_FIELDS: put_fields(builder, ip); break;
    case DO_LOAD_ELEMENT:
        return build_load_element(builder, result, reference_in(builder, ip->b), read_slot(builder, ip->c, TYPE_INT));
    case DO_STORE_ELEMENT:
        build_store_element(builder, operation_type(operation), reference_in(builder, ip->b),
                            read_slot(builder, ip->c, TYPE_INT),
                            read_slot(builder, ip->d, type_of_letter(operation_type(operation))));
        break;
    case DO_ARRAY_LENGTH: return length_of(builder, reference_in(builder, ip->b));
    case DO_LOAD_CONSTANT:
        return constant_object(builder, handle_get(class_get_constant(graph->thread, ip->class, ip->x)));
    case DO_LOAD_MIRROR: return mirror_of(builder, ip->class);
    case DO_NEW: return build_unconstructed(builder, ip->class);
    case DO_NEW_ARRAY: return build_new_array(builder, ip->class, read_slot(builder, ip->b, TYPE_INT));
    case DO_NEW_MULTI_ARRAY: return new_multi_array(builder, ip);
    case DO_CHECK_CAST: build_check_cast(builder, reference_in(builder, ip->b), ip->class); return slots[ip->b];
    case DO_INSTANCE_OF: return build_instance_of(builder, reference_in(builder, ip->b), ip->class);
    case DO_CONSTRUCT_OBJECT: build_construct_object(builder, reference_in(builder, ip->b)); break;
    case DO_CHECK_RECEIVER:
        guard(builder, non_null_question(builder, reference_in(builder, ip->b)), REASON_RARE);
        guard(builder, instance_question(builder, slots[ip->b], ip->class), REASON_RARE);
        break;
    case DO_CHECK_NULL: object_in(builder, ip->b); break;
    case DO_MONITOR_ENTER: add_monitor_operation(builder, N_LOCK, object_in(builder, ip->b)); break;
    case DO_MONITOR_EXIT: add_monitor_operation(builder, N_UNLOCK, object_in(builder, ip->b)); break;
    case DO_CALL_STATIC ... DO_CACHED_GETTER: return build_call(builder, operation);
    case DO_RETURN:
    case DO_RETURN_CONSTANT:
    case DO_RETURN_VOID: build_return(builder, operation); break;
    case DO_THROW: throw_value(builder, object_in(builder, ip->b)); break;
    case DO_LINK_UNLESS_NULL:
        guard(builder, (Question){IS_EQ, reference_in(builder, ip->b), graph_null(graph)}, REASON_UNLINKED);
        return graph_constant(graph, type_of_letter(result), 0);
    case DO_LINK: leave(builder, REASON_UNLINKED); break;
    default: leave(builder, REASON_RARE);
    }
    return NULL;
}

// For testing: leaves at random, so that the state of any instruction gets to be used.
static void add_stress_guard(Builder *builder) {
    Graph *graph = builder->graph;
    Node *countdown = add_load(builder, 'I', MEMORY_UNKNOWN, graph_thread(graph), offsetof(Thread, stress_countdown));
    countdown = ADD_NODE(graph, N_ADD, TYPE_INT, countdown, graph_int(graph, -1));
    Node *store =
        new_access(builder, 'I', MEMORY_PLAIN, graph_thread(graph), offsetof(Thread, stress_countdown), countdown);
    store->alias = graph;
    graph_add(graph, store);
    guard(builder, (Question){IS_GT, countdown, graph_int(graph, 0)}, REASON_STRESS);
}

void build_instruction(Builder *builder) {
    Scope *scope = builder->scope;
    const Step *step = &scope->outline->steps[scope->at];
    if (options.compiler.stress_deoptimization && operation_has(step->operation, THROWS)) add_stress_guard(builder);
    const Method *callee = operation_has(step->operation, CALLS) ? scope->code->info[scope->at].method : NULL;
    if (callee && method_is_constructor(callee)) allocate_late(builder, builder_instruction(builder)->b);
    Node *result = build_operation(builder, step->operation, step->result);
    if (result) scope->slots[builder_instruction(builder)->a] = result;
}
