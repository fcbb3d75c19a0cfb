// The code of a whole method: its blocks, the jumps between them, and then side paths and literals.
#include "vm/compiler/x86_64/emitter.h"

#include "vm/compiler/runtime/code_cache.h"

Location input_at(const Emitter *e, uint32_t input) {
    const Node *node = e->node->inputs[input];
    if (node_is_floating(node)) return node->kind == N_THREAD ? R15 : NOWHERE;
    return location_at(value_of(e->allocation, node), node_position(e) + AT_INPUTS);
}

Location result_at(const Emitter *e) { return value_of(e->allocation, e->node)->first.location; }

Operand literal(Emitter *e, int64_t bits) {
    FOR_EACH(known, e->literals) if (known.bits == bits) return at_target((Target){.label = known.label});
    LIST_PUSH(e->graph, &e->literals, (Literal){label_new(&e->as), bits});
    return literal(e, bits);
}

SidePath *side_path(Emitter *e, void (*emit)(Emitter *e, const SidePath *path)) {
    SidePath *path = GRAPH_NEW(e->graph, SidePath, 1);
    *path = (SidePath){emit, e->node, label_new(&e->as), .back = label_new(&e->as)};
    LIST_PUSH(e->graph, &e->side_paths, path);
    return path;
}

// ---- Tests and guards. ----

// Comparing with NaN sets the flags for "below" and "equal" at once, and the parity flag.
static ConditionCode test_reals(Emitter *e, Test test) {
    static const ConditionCode codes[] = {CC_NE, CC_E, CC_B, CC_AE, CC_A, CC_BE};
    const Node *b = e->node->inputs[1];
    emit_op(&e->as, b->type == TYPE_FLOAT ? X86_UCOMISS : X86_UCOMISD, input_at(e, 0),
            node_is_constant(b) ? literal(e, b->value) : in_register(input_at(e, 1)));
    if (test <= IS_NE && e->node->inputs[0] == b) return test == IS_EQ ? CC_NP : CC_P;
    if (test <= IS_NE) {
        emit_op(&e->as, X86_SET + CC_E, 0, in_register(RAX));
        emit_op(&e->as, X86_SET + CC_NP, 0, in_register(RDX));
        emit_op(&e->as, X86_TEST8, RAX, in_register(RDX));
    }
    return codes[test];
}

ConditionCode emit_test(Emitter *e) {
    static const ConditionCode codes[] = {CC_E, CC_NE, CC_L, CC_GE, CC_G, CC_LE, CC_B, CC_AE, CC_A, CC_BE};
    const Node *b = e->node->inputs[1];
    if (type_is_real(b->type)) return test_reals(e, e->node->detail);
    Location a = input_at(e, 0);
    if (node_equals(b, 0) && e->node->detail <= IS_NE && e->zero_flag.value == e->node->inputs[0] &&
        e->zero_flag.offset == e->as.bytes.count && e->zero_flag.value->block == e->node->block)
        return codes[e->node->detail];
    if (node_equals(b, 0))
        emit_op(&e->as, X86_TEST | width_of(b->type), a, in_register(a));
    else if (node_is_constant(b))
        emit_with_constant(&e->as, X86_CMP | width_of(b->type), in_register(a), b->value);
    else
        emit_op(&e->as, X86_CMP | width_of(b->type), a, in_register(input_at(e, 1)));
    return codes[e->node->detail];
}

static void emit_exit(Emitter *e, UNUSED const SidePath *path) { emit_runtime_call(e, RUNTIME_LEAVE); }

Label *exit_label(Emitter *e) { return side_path(e, emit_exit)->entry; }

// ---- Control. ----

static bool has_moves(const Emitter *e, const Block *block) {
    const Allocation *allocation = e->allocation;
    bool has = allocation->entry_moves[block->number].count + allocation->exit_moves[block->number].count > 0;
    return has || allocation->moves[allocation->positions[block_last(block)->id] / 2].count > 0;
}

// Each edge has a block, and most of those have turned out to need no code.
static bool is_empty(const Emitter *e, const Block *block) {
    return block->number > 0 && block->nodes.count == 1 && block->phis.count == 0 &&
           block_last(block)->kind == N_GOTO && !has_moves(e, block);
}

static const Block *skip_empty(const Emitter *e, const Block *block) {
    while (is_empty(e, block)) block = block->successors.items[0];
    return block;
}

static Label *label_of(const Emitter *e, const Block *block) { return e->block_labels[skip_empty(e, block)->number]; }

static bool follows(const Emitter *e, const Block *block) {
    uint32_t number = e->node->block->number + 1;
    while (number < e->graph->blocks.count && is_empty(e, e->graph->blocks.items[number])) number++;
    return skip_empty(e, block)->number == number;
}

static void emit_goto(Emitter *e, const Block *target) {
    if (!follows(e, target)) emit_jump(&e->as, CC_ALWAYS, label_of(e, target));
}

static void emit_branch(Emitter *e) {
    Block **next = e->node->block->successors.items;
    ConditionCode condition = emit_test(e);
    bool falls_into_first = follows(e, next[0]) || (!follows(e, next[1]) && next[0]->frequency < next[1]->frequency);
    emit_jump(&e->as, condition ^ falls_into_first, label_of(e, next[falls_into_first]));
    emit_goto(e, next[!falls_into_first]);
}

// The table holds distances from its own start.
static void emit_jump_table(Emitter *e, const SidePath *path) {
    uint32_t start = e->as.bytes.count;
    for (int64_t i = 0; i < path->node->value; i++)
        emit_distance(&e->as, (Target){.label = label_of(e, path->node->block->successors.items[path->node->cases[i]])},
                      start);
}

static void emit_switch(Emitter *e) {
    emit_op(&e->as, X86_LEA | WIDE, RDX, at_target((Target){.label = side_path(e, emit_jump_table)->entry}));
    emit_op(&e->as, X86_MOVSXD, RAX, at_indexed(RDX, input_at(e, 0), 2, 0));
    emit_op(&e->as, X86_ADD | WIDE, RAX, in_register(RDX));
    emit_op(&e->as, X86_JUMP, 0, in_register(RAX));
}

static void emit_safepoint(Emitter *e, const SidePath *path) {
    emit_runtime_call(e, RUNTIME_POLL);
    emit_jump(&e->as, CC_ALWAYS, path->back);
}

// Where nothing lies between the poll and the jump back, they are one instruction. Returns whether that is so.
static bool emit_poll(Emitter *e) {
    const Block *block = e->node->block;
    emit_op(&e->as, X86_CMP | WIDE, RSP, IN_THREAD(machine_poll));
    if (block->nodes.items[block->nodes.count - 2] == e->node && block_last(block)->kind == N_GOTO &&
        !has_moves(e, block)) {
        emit_jump(&e->as, CC_AE, label_of(e, block->successors.items[0]));
        emit_runtime_call(e, RUNTIME_POLL);
        emit_jump(&e->as, CC_ALWAYS, label_of(e, block->successors.items[0]));
        return true;
    }
    SidePath *path = side_path(e, emit_safepoint);
    emit_jump(&e->as, CC_B, path->entry);
    label_bind(&e->as, path->back);
    return false;
}

// ---- Blocks. ----

static void emit_runtime_node(Emitter *e) {
    if (e->node->input_count > 1) emit_input_to(e, RDX, 1);
    emit_input_to(e, RAX, 0);
    emit_runtime_call(e, e->node->kind == N_THROW ? RUNTIME_THROW : e->node->detail);
    if (e->node->type != TYPE_VOID) emit_move(e, result_at(e), RAX);
}

static void emit_node(Emitter *e) {
    Node *node = e->node;
    switch (node->kind) {
    case N_PARAMETER:
    case N_BLACKHOLE: break;
    case N_OBJECT: emit_load_object(e); break;
    case N_COPY: emit_input_to(e, result_at(e), 0); break;
    case N_IS_SUBTYPE: emit_subtype_test(e); break;
    case N_FIND_METHOD: emit_find_method(e); break;
    case N_LOAD ... N_FETCH_AND_ADD: emit_access(e); break;
    case N_FENCE:
        // This is cheaper than mfence. The place is one that no later instruction is waiting for.
        if (node->detail) emit_with_constant(&e->as, X86_ADD | LOCKED, at_offset(RSP, -64), 0);
        break;
    case N_NEW:
    case N_NEW_ARRAY: emit_allocation(e); break;
    case N_LOCK: emit_lock(e); break;
    case N_UNLOCK: emit_unlock(e); break;
    case N_CALL: emit_java_call(e); break;
    case N_RUNTIME:
    case N_THROW: emit_runtime_node(e); break;
    case N_INTRINSIC: emit_intrinsic(e); break;
    case N_INTRINSIC_RESULT: emit_intrinsic_result(e); break;
    case N_VECTOR_LOOP: emit_vector_loop(e); break;
    case N_GUARD: emit_jump(&e->as, emit_test(e) ^ 1, exit_label(e)); break;
    case N_LEAVE: emit_runtime_call(e, RUNTIME_LEAVE); break;
    case N_GOTO:
        emit_moves(e, e->allocation->exit_moves[node->block->number]);
        emit_goto(e, node->block->successors.items[0]);
        break;
    case N_BRANCH: emit_branch(e); break;
    case N_SWITCH: emit_switch(e); break;
    case N_RETURN: emit_epilogue(e); break;
    default: emit_arithmetic(e);
    }
}

static void store_at_definition(Emitter *e, const Node *node) {
    const Value *value = node->type == TYPE_VOID ? NULL : value_of(e->allocation, node);
    if (value && value->is_stored_at_definition && value->first.location != NOWHERE)
        emit_move(e, value->slot, value->first.location);
}

static void start_stretch(Emitter *e, Origin *origin) {
    machine_code_add_stretch(e->machine, origin, e->as.bytes.count, true);
    if (e->graph->is_listed) LIST_PUSH(e->graph, &e->source, (SourceMark){e->as.bytes.count, origin});
}

static void emit_block(Emitter *e, const Block *block) {
    if (block_is_header(block) && block->loop->is_innermost && !block->is_cold) emit_alignment(&e->as, 16);
    label_bind(&e->as, e->block_labels[block->number]);
    start_stretch(e, NULL);
    emit_moves(e, e->allocation->entry_moves[block->number]);
    FOR_EACH(phi, block->phis) store_at_definition(e, phi);
    FOR_EACH(node, block->nodes) if (block->number == 0 && node->kind == N_PARAMETER) store_at_definition(e, node);
    FOR_EACH(node, block->nodes) {
        e->node = node;
        start_stretch(e, node->origin);
        emit_moves(e, e->allocation->moves[node_position(e) / 2]);
        emit_moves(e, e->allocation->moves[node_position(e) / 2 + 1]);
        if (node->kind != N_POLL)
            emit_node(e);
        else if (emit_poll(e))
            break;
        if (node->kind != N_PARAMETER) store_at_definition(e, node);
    }
}

static void emit_side_paths(Emitter *e, bool tables) {
    FOR_EACH(path, e->side_paths) {
        if ((path->emit == emit_jump_table) != tables) continue;
        e->node = path->node;
        label_bind(&e->as, path->entry);
        start_stretch(e, path->node ? path->node->origin : NULL);
        path->emit(e, path);
    }
}

MachineCode *target_emit(Graph *graph) {
    Allocation *allocation = build_intervals(graph);
    assign_registers(allocation);
    connect_intervals(allocation);

    Emitter *e = GRAPH_NEW(graph, Emitter, 1);
    *e = (Emitter){{.graph = graph}, graph, allocation, .machine = machine_code_new(allocation, e)};
    e->block_labels = GRAPH_NEW(graph, Label *, graph->blocks.count);
    FOR_EACH(block, graph->blocks) e->block_labels[block->number] = label_new(&e->as);
    emit_prologue(e);
    FOR_EACH(block, graph->blocks) {
        if (!is_empty(e, block)) emit_block(e, block);
        if (!block->is_cold) e->machine->common_size = e->as.bytes.count;
    }
    emit_side_paths(e, false);
    e->instructions_end = e->as.bytes.count;
    emit_alignment(&e->as, 16);
    FOR_EACH(known, e->literals) {
        label_bind(&e->as, known.label);
        emit_bytes(&e->as, (uint64_t)known.bits, 8);
        emit_bytes(&e->as, 0, 8);
    }
    emit_side_paths(e, true);
    e->machine->size = e->as.bytes.count;
    return e->machine;
}

void target_place(const MachineCode *machine, const uint8_t *address) {
    assembler_finish(&((const Emitter *)machine->emitter)->as, code_cache_writable(address), address);
}
