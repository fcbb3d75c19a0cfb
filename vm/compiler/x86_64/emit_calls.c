// Entering and leaving a method, and calls of all kinds. target.h has the conventions.
#include "vm/compiler/x86_64/emitter.h"

#include "vm/interpreter/intrinsic.h"

static int64_t frame_size(const Emitter *e) { return e->allocation->slot_count * (int64_t)sizeof(Slot); }

static void move_stack_pointer(Emitter *e, int64_t distance) {
    if (distance) emit_with_constant(&e->as, X86_ADD | WIDE, in_register(RSP), distance);
    if (distance) machine_code_add_stretch(e->machine, NULL, e->as.bytes.count, distance < 0);
}

// In a Slot an int has its sign in the upper half.
static void extend_to_slot(Emitter *e, Location reg, const Node *value) {
    if (value->type == TYPE_INT && node_range(value).low < 0) emit_op(&e->as, X86_MOVSXD, reg, in_register(reg));
}

static void emit_slot_of_input(Emitter *e, uint32_t input) {
    const Node *value = e->node->inputs[input];
    if (value->type != TYPE_INT) return emit_input_to(e, RAX, input);
    if (node_is_constant(value)) return emit_load_constant(&e->as, RAX, value->value);
    emit_op(&e->as, X86_MOVSXD, RAX, operand_at(input_at(e, input)));
}

static void take_slot(Emitter *e, Operand slot) {
    Type type = e->node->type;
    if (type != TYPE_VOID)
        emit_op(&e->as, (type_is_real(type) ? X86_MOVD_TO_XMM : X86_LOAD) | width_of(type), result_at(e), slot);
}

// ---- The method's own frame. ----

// The interpreter knows how to wait for a pause, and what to do if the stack is full. So the call is handed to it.
static void emit_refused_entry(Emitter *e, UNUSED const SidePath *path) {
    move_stack_pointer(e, frame_size(e));
    emit_load_constant(&e->as, RAX, (int64_t)(uintptr_t)e->graph->code->method);
    emit_jump_to(&e->as, stubs.interpret);
}

// Without a call or a loop a method ends soon, and its frame fits the margin below the floor.
static bool must_check_stack(const Emitter *e) {
    return e->graph->osr_instruction == NO_OSR &&
           (e->allocation->calls[CALL_JAVA].count > 0 || e->graph->loops.count > 0);
}

void emit_prologue(Emitter *e) {
    Origin entry = {.code = e->graph->code, .instruction = (uint32_t)MAX(e->graph->osr_instruction, 0)};
    machine_code_add_stretch(e->machine, &entry, 0, false);
    move_stack_pointer(e, -frame_size(e));
    if (must_check_stack(e)) {
        emit_op(&e->as, X86_CMP | WIDE, RSP, IN_THREAD(machine_poll));
        emit_jump(&e->as, CC_B, side_path(e, emit_refused_entry)->entry);
    }
    MoveList moves = {0};
    FOR_EACH(node, e->graph->entry->nodes) {
        if (node->kind != N_PARAMETER) continue;
        Location reg = argument_registers[node->value];
        if (node->type == TYPE_INT) emit_op(&e->as, X86_LOAD, reg, in_register(reg));
        LIST_PUSH(e->graph, &moves, (Move){location_at(value_of(e->allocation, node), 0), reg, node});
    }
    emit_moves(e, moves);
}

void emit_epilogue(Emitter *e) {
    if (e->node->input_count > 0) emit_slot_of_input(e, 0);
    move_stack_pointer(e, frame_size(e));
    emit_bytes(&e->as, X86_RETURN, 1);
}

// ---- Calls. ----

static void mark_site(Emitter *e, RuntimeCall call) {
    uint32_t number = machine_code_add_site(e->machine, e->node, e->as.bytes.count, call != RUNTIME_LEAVE);
    emit_bytes(&e->as, 0x841F0F | (uint64_t)number << 40, MARKER_SIZE);
}

void emit_runtime_call(Emitter *e, RuntimeCall call) {
    emit_call_to(&e->as, helpers.runtime[call]);
    mark_site(e, call);
}

void emit_store_inputs(Emitter *e, uint32_t first_input, uint32_t first_slot) {
    emit_op(&e->as, X86_LOAD | WIDE, RDX, IN_THREAD(free_slots));
    for (uint32_t input = first_input, slot = first_slot; input < e->node->input_count; input++, slot++) {
        const Node *value = e->node->inputs[input];
        if (value->kind == N_THREAD) continue;
        emit_slot_of_input(e, input);
        emit_op(&e->as, X86_STORE | WIDE, RAX, at_offset(RDX, slot * (int64_t)sizeof(Slot)));
    }
}

// A call goes through the Method, which is also what stubs.interpret needs. So no call is ever patched.
void emit_java_call(Emitter *e) {
    const Node *node = e->node;
    uint32_t in_registers = MIN(node->input_count - 1, ARGUMENT_REGISTER_COUNT);
    if (node->input_count - 1 > in_registers) emit_store_inputs(e, in_registers + 1, in_registers);
    emit_input_to(e, RAX, 0);
    MoveList moves = {0};
    for (uint32_t i = 0; i < in_registers; i++) {
        if (node->inputs[i + 1]->kind != N_THREAD)
            LIST_PUSH(e->graph, &moves, (Move){argument_registers[i], input_at(e, i + 1), node->inputs[i + 1]});
    }
    emit_moves(e, moves);
    FOR_EACH(move, moves) extend_to_slot(e, move.to, move.node);
    emit_op(&e->as, X86_CALL, 0, at_offset(RAX, offsetof(Method, entry)));
    mark_site(e, RUNTIME_POLL);
    take_slot(e, in_register(RAX));
}

void emit_c_call(Emitter *e, const void *function) {
    Assembler *as = &e->as;
    emit_move(e, RAX, RSP);
    emit_op(as, X86_LOAD | WIDE, RSP, IN_THREAD(c_stack));
    emit_plus_register(as, X86_PUSH_REGISTER, RAX); // Twice, since C wants its stack aligned to 16 bytes.
    emit_plus_register(as, X86_PUSH_REGISTER, RAX);
    emit_call_to(as, function);
    emit_plus_register(as, X86_POP_REGISTER, RSP);
}

void emit_intrinsic(Emitter *e) {
    emit_store_inputs(e, 0, 0);
    emit_move(e, RDI, RDX);
    emit_load_constant(&e->as, RSI, (int64_t)(uintptr_t)e->node->method);
    emit_move(e, RDX, R15);
    emit_c_call(e, (const void *)e->node->value);
    emit_op(&e->as, X86_MOVZX8, result_at(e), in_register(RAX));
}

void emit_intrinsic_result(Emitter *e) {
    emit_op(&e->as, X86_LOAD | WIDE, RAX, IN_THREAD(free_slots));
    take_slot(e, at_offset(RAX, 0));
}
