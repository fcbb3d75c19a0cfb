// Turns copied instructions back into bytecode. The same emitter runs three times: to find which jumps are sure to fit
// in 16 bits, to fix the offsets, and to write the bytes.
#include "classfile/subroutine_copies.h"

typedef struct {
    const MethodCode *original;
    uint8_t *bytes; // NULL while only measuring.
    uint16_t *origins;
    uint32_t length, origin;
    bool worst_padding;
} Emitter;

static void emit(Emitter *emitter, uint32_t value, unsigned size) {
    for (; size > 0; size--, emitter->length++) {
        if (!emitter->bytes) continue;
        emitter->bytes[emitter->length] = (uint8_t)(value >> 8 * (size - 1));
        emitter->origins[emitter->length] = (uint16_t)emitter->origin;
    }
}

static void emit_jump(Emitter *emitter, Opcode opcode, const Copy *target) {
    uint32_t distance = target->start - emitter->length;
    emit(emitter, opcode, 1);
    emit(emitter, distance, opcode_info[opcode].length - 1U);
}

static void emit_goto(Emitter *emitter, const Copy *target, bool near) {
    emit_jump(emitter, near ? OP_GOTO : OP_GOTO_W, target);
}

// Conditions come in pairs of opposites.
static Opcode opposite(Opcode condition) {
    Opcode first = condition >= OP_IFNULL ? OP_IFNULL : OP_IFEQ;
    return first + ((condition - first) ^ 1);
}

static void emit_branch(Emitter *emitter, const Copy *copy) {
    if (copy->near_target) {
        emit_jump(emitter, copy->original->opcode, copy->target);
        return;
    }
    emit(emitter, opposite(copy->original->opcode), 1);
    emit(emitter, opcode_info[OP_IFEQ].length + opcode_info[OP_GOTO_W].length, 2);
    emit_goto(emitter, copy->target, false);
}

static void emit_switch(Emitter *emitter, const Copy *copy) {
    const Bytecode *original = copy->original;
    bool table = original->opcode == OP_TABLESWITCH;
    emit(emitter, original->opcode, 1);
    emit(emitter, 0, emitter->worst_padding ? 3 : -emitter->length % 4);
    emit(emitter, copy->target->start - copy->start, 4);
    for (unsigned i = 0; i < (table ? 8U : 4U); i++) emit(emitter, original->cases[i], 1); // The bounds, or the count.
    for (int32_t i = 0; i < original->value; i++) {
        if (!table) emit(emitter, (uint32_t)bytecode_switch_case(original, i).key, 4);
        emit(emitter, copy->cases[i]->start - copy->start, 4);
    }
}

static void emit_instruction(Emitter *emitter, const Copy *copy) {
    const Bytecode *original = copy->original;
    // A null takes the return address's place, so that the subroutine's astore can stay as it is.
    if (original->opcode == OP_JSR) emit(emitter, OP_ACONST_NULL, 1);
    switch (opcode_info[original->opcode].flow) {
    case FLOW_JUMP:
    case FLOW_SUBROUTINE: emit_goto(emitter, copy->target, copy->near_target); break;
    case FLOW_BRANCH: emit_branch(emitter, copy); break;
    case FLOW_SWITCH: emit_switch(emitter, copy); break;
    default:
        for (uint32_t at = original->bci; at < original->next; at++) emit(emitter, emitter->original->bytes[at], 1);
    }
}

static void emit_all(Emitter *emitter, const Copies *copies) {
    emitter->length = 0;
    for (size_t i = 0; i < copies->count; i++) {
        Copy *copy = copies->items[i];
        const Copy *behind = i + 1 < copies->count ? copies->items[i + 1] : NULL;
        emitter->origin = copy->original->bci;
        copy->start = emitter->length;
        emit_instruction(emitter, copy);
        copy->end = emitter->length;
        if (copy->next && copy->next != behind) emit_goto(emitter, copy->next, copy->near_next);
    }
}

static bool is_near(const Copy *from, const Copy *to) {
    return to && (to->start > from->start ? to->start - from->start : from->end - to->start) <= INT16_MAX;
}

// Each entry of the old table becomes one entry for each run of copies that share a copy of its handler. Going through
// the old table backwards takes each copy's guards in the order of their list.
static bool assemble_handlers(Arena *arena, const MethodCode *original, const Copies *copies, MethodCode *result) {
    VECTOR(ExceptionHandler) reversed = {0};
    for (uint32_t entry = original->handler_count; entry-- > 0 && reversed.count <= LONGEST_CODE;) {
        ExceptionHandler *run = NULL;
        for (size_t i = 0; i < copies->count; i++) {
            Copy *copy = copies->items[i];
            if (!copy->guards || copy->guards->entry != entry) continue;
            uint32_t handler = copy->guards->handler->start;
            copy->guards = copy->guards->next;
            if (!run || run->end != copy->start || run->handler != handler) {
                VECTOR_PUSH(&reversed,
                            (ExceptionHandler){copy->start, 0, handler, original->handlers[entry].catch_type});
                run = &reversed.items[reversed.count - 1];
            }
            run->end = copy->end;
        }
    }
    ExceptionHandler *handlers = ARENA_NEW(arena, ExceptionHandler, reversed.count);
    for (size_t i = 0; i < reversed.count; i++) handlers[i] = reversed.items[reversed.count - 1 - i];
    result->handlers = handlers;
    result->handler_count = (uint32_t)reversed.count;
    free(reversed.items);
    return result->handler_count <= LONGEST_CODE;
}

static int compare_copies(const void *a, const void *b) {
    const Copy *first = *(Copy *const *)a, *second = *(Copy *const *)b;
    if (first->call_number != second->call_number) return first->call_number < second->call_number ? -1 : 1;
    return (int)first->original->bci - (int)second->original->bci;
}

const MethodCode *subroutine_copies_assemble(Arena *arena, const MethodCode *original, Copies *copies) {
    qsort(copies->items, copies->count, sizeof(Copy *), compare_copies);
    Emitter emitter = {.original = original, .worst_padding = true};
    emit_all(&emitter, copies);
    for (size_t i = 0; i < copies->count; i++) {
        Copy *copy = copies->items[i];
        copy->near_target = is_near(copy, copy->target);
        copy->near_next = is_near(copy, copy->next);
    }
    emitter.worst_padding = false;
    emit_all(&emitter, copies);
    if (emitter.length > LONGEST_CODE) return NULL;
    emitter.bytes = ARENA_NEW(arena, uint8_t, emitter.length);
    emitter.origins = ARENA_NEW(arena, uint16_t, emitter.length);
    emit_all(&emitter, copies);

    MethodCode *result = arena_copy(arena, original, sizeof *original);
    result->bytes = emitter.bytes;
    result->length = emitter.length;
    result->origins = emitter.origins;
    result->stack_map = (Attribute){0};
    return assemble_handlers(arena, original, copies, result) ? result : NULL;
}
