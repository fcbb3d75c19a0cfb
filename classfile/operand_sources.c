// A stack is an immutable list of the offsets that pushed its slots, so each instruction shares most of it with the
// one before. Like HotSpot, the pass stops as soon as it comes to its goal: what a loop does later is not considered.
#include "classfile/operand_sources.h"

#include "classfile/descriptor.h"

enum { TRACKED_LOCALS = 64 };

// Past this, the sources that are still missing stay unknown.
enum { MOST_STEPS = 1 << 22 };

typedef struct SourceSlot {
    const struct SourceSlot *below;
    uint32_t source;
} SourceSlot;

typedef struct SourceState {
    const SourceSlot *top;
    uint64_t assigned; // One bit for each of the first local variables.
    bool reached;
} SourceState;

static OperandSlots member_slots(Opcode opcode, Symbol descriptor) {
    switch (opcode) {
    case OP_GETSTATIC:
    case OP_GETFIELD: return (OperandSlots){opcode == OP_GETFIELD, type_slots(*descriptor)};
    case OP_PUTSTATIC:
    case OP_PUTFIELD: return (OperandSlots){(opcode == OP_PUTFIELD) + type_slots(*descriptor), 0};
    default: {
        bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
        return (OperandSlots){has_receiver + descriptor_parameter_slots(descriptor),
                              type_slots(*descriptor_result(descriptor))};
    }
    }
}

OperandSlots operand_slots(const ClassFile *file, const Bytecode *instruction) {
    Opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_JSR:
    case OP_LDC: return (OperandSlots){0, 1};
    case OP_LDC2_W: return (OperandSlots){0, 2};
    case OP_MULTIANEWARRAY: return (OperandSlots){(uint32_t)instruction->value, 1};
    case OP_GETSTATIC ... OP_INVOKEDYNAMIC:
        return member_slots(opcode, constant_name_and_type(file, instruction->index).descriptor);
    default:
        return (OperandSlots){opcode_effect_slots(opcode_info[opcode].pops),
                              opcode_effect_slots(opcode_info[opcode].pushes)};
    }
}

static SourceSlot *new_slot(OperandSources *sources, const SourceSlot *below, uint32_t source) {
    return arena_copy(&sources->arena, &(SourceSlot){below, source}, sizeof(SourceSlot));
}

static uint32_t pop(SourceState *state) {
    const SourceSlot *top = state->top;
    if (!top) return UNKNOWN_SOURCE;
    state->top = top->below;
    return top->source;
}

static void apply(OperandSources *sources, const ClassFile *file, const Bytecode *instruction, SourceState *state) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_CHECKCAST) return; // A cast leaves the expression what it was.
    if (opcode_is_shuffle(opcode)) {
        StackShuffle shuffle = bytecode_shuffle(opcode);
        uint32_t taken[4] = {0};
        for (unsigned i = shuffle.pops; i-- > 0;) taken[i] = pop(state);
        for (const char *at = shuffle.pushes; *at; at++) state->top = new_slot(sources, state->top, taken[*at - '0']);
        return;
    }
    OperandSlots slots = operand_slots(file, instruction);
    for (uint32_t i = 0; i < slots.pops; i++) {
        pop(state);
        if (opcode >= OP_ISTORE && opcode <= OP_ASTORE && instruction->index + i < TRACKED_LOCALS)
            state->assigned |= (uint64_t)1 << (instruction->index + i);
    }
    for (uint32_t i = 0; i < slots.pushes; i++) state->top = new_slot(sources, state->top, instruction->bci);
}

static bool is_too_large(const OperandSources *sources) {
    return sources->arena.used > MOST_STEPS * sizeof(SourceSlot);
}

static void flow(OperandSources *sources, const SourceState *arriving, uint32_t target) {
    SourceState *known = &sources->states[target];
    if (!known->reached) {
        *known = *arriving;
        sources->reached_more = true;
        return;
    }
    known->assigned |= arriving->assigned;
    // The part above the tail that both lists share is made anew.
    const SourceSlot **link = &known->top;
    for (const SourceSlot *a = known->top, *b = arriving->top; a && b && a != b && !is_too_large(sources);
         a = a->below, b = b->below) {
        SourceSlot *merged = new_slot(sources, a->below, a->source == b->source ? a->source : UNKNOWN_SOURCE);
        *link = merged;
        link = &merged->below;
    }
}

static void visit(OperandSources *sources, const ClassFile *file, const Bytecode *instruction) {
    SourceState state = sources->states[instruction->bci];
    if (!state.reached) return;
    apply(sources, file, instruction, &state);
    ControlFlow kind = opcode_info[instruction->opcode].flow;
    if (kind == FLOW_NEXT || kind == FLOW_BRANCH) flow(sources, &state, instruction->next);
    if (kind == FLOW_BRANCH || kind == FLOW_JUMP || kind == FLOW_SWITCH) flow(sources, &state, instruction->target);
    for (int32_t i = 0; kind == FLOW_SWITCH && i < instruction->value; i++)
        flow(sources, &state, bytecode_switch_case(instruction, i).target);
}

void operand_sources_find(OperandSources *sources, const ClassFile *file, const MethodCode *code, uint32_t goal) {
    sources->states = ARENA_NEW(&sources->arena, SourceState, code->length + 1);
    sources->states[0].reached = true;
    SourceState caught = {.top = new_slot(sources, NULL, UNKNOWN_SOURCE), .reached = true};
    for (uint32_t i = 0; i < code->handler_count; i++) sources->states[code->handlers[i].handler] = caught;
    size_t steps = 0;
    do {
        sources->reached_more = false;
        Bytecode instruction;
        for (uint32_t bci = 0; bytecode_decode(code, bci, &instruction); bci = instruction.next) {
            if (++steps > MOST_STEPS || is_too_large(sources)) {
                sources->states[goal] = (SourceState){0};
                return;
            }
            if (bci == goal && sources->states[goal].reached) return;
            visit(sources, file, &instruction);
        }
    } while (sources->reached_more);
}

void operand_sources_release(OperandSources *sources) { arena_release(&sources->arena); }

uint32_t operand_source(const OperandSources *sources, uint32_t bci, uint32_t depth) {
    SourceState state = sources->states[bci];
    for (; depth > 0; depth--) pop(&state);
    return pop(&state);
}

bool operand_sources_assigned(const OperandSources *sources, uint32_t bci, uint32_t local) {
    return local >= TRACKED_LOCALS || (sources->states[bci].assigned >> local & 1);
}
