// Emitting instructions, with their reference maps, and placing operands.
#include "vm/interpreter/translator.h"

static size_t map_size(const Translator *translator) { return (translator->slot_count + 7) / 8; }

static bool is_home(const Translator *translator, uint32_t position) {
    const Operand *operand = &translator->stack[position];
    return operand->kind == OPERAND_SLOT && operand->slot == home_of(translator, position);
}

// An operand that is not at home leaves whatever was there before, which is no root. Neighbours mostly share a map.
static uint32_t current_map(Translator *translator) {
    flow_state_copy(&translator->flow, &translator->map, &translator->state);
    for (uint32_t position = 0; position < translator->state.depth; position++) {
        if (!is_home(translator, position)) flow_set_reference(&translator->map, home_of(translator, position), false);
    }
    const uint8_t *bits = (const uint8_t *)translator->map.references;
    size_t size = map_size(translator), end = translator->maps.count;
    assert(size > 0);
    if (end == 0 || memcmp(translator->maps.items + end - size, bits, size) != 0) {
        for (size_t i = 0; i < size; i++) VECTOR_PUSH(&translator->maps, bits[i]);
    }
    return (uint32_t)(translator->maps.count / size - 1);
}

Draft *emit_instruction(Translator *translator, Operation operation, Instruction instruction) {
    InstructionInfo info = {operation, (uint16_t)translator->bytecode.bci, .map = current_map(translator)};
    VECTOR_PUSH(&translator->drafts, (Draft){.instruction = instruction, .info = info});
    return &translator->drafts.items[translator->drafts.count - 1];
}

Draft *fusable_draft(Translator *translator, Operation operation) {
    if (!translator->optimize || translator->drafts.count == translator->block_start) return NULL;
    Draft *last = &translator->drafts.items[translator->drafts.count - 1];
    return operation_equals(last->info.operation, operation) ? last : NULL;
}

// Moves come in runs, before a call for instance, and up to three share an instruction.
static void emit_move(Translator *translator, uint16_t to, uint16_t from) {
    Draft *last = fusable_draft(translator, DO(MOVE));
    if (last) {
        last->info.operation = DO(MOVE2);
        last->instruction.c = to;
        last->instruction.d = from;
    } else if ((last = fusable_draft(translator, DO(MOVE2)))) {
        last->info.operation = DO(MOVE3);
        last->instruction.x = to;
        last->instruction.y = from;
    } else {
        emit_instruction(translator, DO(MOVE), (Instruction){.a = to, .b = from});
    }
}

void emit_copy(Translator *translator, uint16_t to, Operand from) {
    if (from.kind == OPERAND_CONSTANT)
        emit_instruction(translator, operation_by_type(DO_CONSTANT, from.type),
                         (Instruction){.a = to, .constant = from.constant});
    if (from.kind != OPERAND_SLOT) return;
    // An int's slot is a long's already. Saying where it becomes one gives each slot one type where paths join.
    if (from.type == 'J')
        emit_instruction(translator, operation_by_opcode(DO_UNARY, OP_I2L), (Instruction){.a = to, .b = from.slot});
    else if (from.slot != to)
        emit_move(translator, to, from.slot);
}

void send_home(Translator *translator, uint32_t from, uint32_t to) {
    for (uint32_t position = from; position < to; position++) {
        Operand *operand = &translator->stack[position];
        if (operand->kind == OPERAND_NONE) continue;
        emit_copy(translator, home_of(translator, position), *operand);
        *operand = operand_in(home_of(translator, position));
    }
}

void protect_locals(Translator *translator, uint32_t local, uint32_t count) {
    for (uint32_t position = 0; position < translator->base; position++) {
        const Operand *operand = &translator->stack[position];
        if (operand->kind == OPERAND_SLOT && operand->slot - local < count)
            send_home(translator, position, position + 1);
    }
}

uint16_t operand_slot(Translator *translator, uint32_t offset) {
    assert(translator->base + offset < translator->slot_count - translator->flow.stack_start);
    uint32_t position = translator->base + offset;
    if (translator->stack[position].kind == OPERAND_CONSTANT) send_home(translator, position, position + 1);
    return translator->stack[position].kind == OPERAND_SLOT ? translator->stack[position].slot
                                                            : home_of(translator, position);
}

Opcode peek_opcode(const Translator *translator, uint32_t bci) {
    const MethodCode *code = translator->flow.code;
    return translator->optimize && bci < code->length && !translator->flow.blocks[bci] ? code->bytes[bci] : OP_NOP;
}

// In `(x = f()) != null` a dup comes first, and then leaves an operand that refers to the local.
uint16_t result_slot(Translator *translator) {
    uint32_t bci = translator->bytecode.next;
    Opcode opcode = peek_opcode(translator, bci);
    if (opcode == (type_slots(translator->result_type) == 2 ? OP_DUP2 : OP_DUP))
        opcode = peek_opcode(translator, ++bci);
    Bytecode store;
    if (opcode >= OP_ISTORE && opcode <= OP_ASTORE_3 && bytecode_decode(translator->flow.code, bci, &store)) {
        protect_locals(translator, store.index, type_slots(translator->result_type));
        translator->result = operand_in(store.index);
    }
    return translator->result.slot;
}

// ---- From drafts to code. ----

static Instruction *instruction_at(const Translator *translator, Code *code, uint32_t bci) {
    assert(translator->draft_of_bci[bci] < code->instruction_count);
    return &code->instructions[translator->draft_of_bci[bci]];
}

static const SwitchEntry *make_switch_table(const Translator *translator, Code *code, uint32_t bci) {
    Bytecode bytecode;
    bytecode_decode(translator->flow.code, bci, &bytecode);
    SwitchEntry *entries = ARENA_NEW(&translator->method->owner->arena, SwitchEntry, bytecode.value + 1);
    for (int32_t i = 0; i < bytecode.value; i++) {
        SwitchCase entry = bytecode_switch_case(&bytecode, i);
        entries[i] = (SwitchEntry){entry.key, instruction_at(translator, code, entry.target)};
    }
    entries[bytecode.value].target = instruction_at(translator, code, bytecode.target);
    return entries;
}

static void add_catches(const Translator *translator, Code *code) {
    const MethodCode *bytecode = translator->flow.code;
    if (!bytecode || bytecode->handler_count == 0) return;
    CatchEntry *catches = ARENA_NEW(&translator->method->owner->arena, CatchEntry, bytecode->handler_count);
    for (uint32_t i = 0; i < bytecode->handler_count; i++) {
        const ExceptionHandler *handler = &bytecode->handlers[i];
        catches[i] = (CatchEntry){handler->start, handler->end, handler->catch_type,
                                  instruction_at(translator, code, handler->handler)};
    }
    code->catches = catches;
    code->catch_count = bytecode->handler_count;
}

Code *emit_finish(Translator *translator) {
    Arena *arena = &translator->method->owner->arena;
    size_t count = translator->drafts.count;
    Code *code = arena_allocate(arena, sizeof(Code) + count * sizeof(Instruction));
    InstructionInfo *info = ARENA_NEW(arena, InstructionInfo, count);
    *code = (Code){
        .method = translator->method,
        .frame_size = translator->slot_count * sizeof(Slot),
        .info = info,
        .maps = arena_copy(arena, translator->maps.items, translator->maps.count),
        .instruction_count = (uint32_t)count,
        .slot_count = (uint16_t)translator->slot_count,
        .stack_start = (uint16_t)translator->flow.stack_start,
        .checks_locking = translator->flow.checks_locking,
    };
    for (size_t i = 0; i < count; i++) {
        const Draft *draft = &translator->drafts.items[i];
        Instruction *instruction = &code->instructions[i];
        *instruction = draft->instruction;
        info[i] = draft->info;
        if (draft->kind == DRAFT_BRANCH) info[i].operation = operation_by_test(draft->comparison, draft->condition);
        if (draft->kind == DRAFT_BRANCH || draft->kind == DRAFT_GOTO)
            instruction->target = instruction_at(translator, code, draft->target_bci) + draft->target_skip;
        if (draft->kind == DRAFT_SWITCH) instruction->table = make_switch_table(translator, code, draft->info.bci);
    }
    add_catches(translator, code);
    return code;
}
