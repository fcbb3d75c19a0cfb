// Liveness: a slot is live where its value may still be read. Dead slots need no phis, and need not be kept for the
// interpreter. It is a backward dataflow analysis, over all instructions, since the interpreter may take any path.
#include "vm/compiler/builder/outline.h"

#include "vm/interpreter/flow.h"

static StackEffect effect_of_bytecode(const Code *code, uint32_t instruction, Opcode *opcode) {
    Bytecode bytecode;
    bytecode_decode(code->method->bytecode, code->info[instruction].bci, &bytecode);
    *opcode = bytecode.opcode;
    return flow_effect(code->method->file, &bytecode);
}

// An unlinked instruction is taken to read b and c and the slots behind d, as a call does.
static void describe_unlinked(const Code *code, uint32_t instruction, Step *step) {
    Opcode opcode;
    StackEffect effect = effect_of_bytecode(code, instruction, &opcode);
    bool is_call = opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEDYNAMIC;
    step->result = effect.pushes;
    step->argument_slots = (uint16_t)(opcode == OP_PUTSTATIC ? 2 : is_call ? effect.pops : MIN(effect.pops, 2));
    if (opcode != OP_MULTIANEWARRAY) return;
    step->argument_slots = (uint16_t)effect.pops;
    step->operation.variant = DO_NEW_MULTI_ARRAY;
}

static Step describe(const Code *code, uint32_t instruction) {
    const Instruction *ip = &code->instructions[instruction];
    Step step = {.operation = instruction_operation(code, ip), .result = 'V'};
    Operation operation = step.operation;
    if (operation.kind == DO_LINK) {
        describe_unlinked(code, instruction, &step);
    } else if (operation_has(operation, CALLS)) {
        const Method *method = instruction < code_body(code) ? code->method : code->info[instruction].method;
        step.argument_slots = operation.kind == DO_LOAD_APPENDIX ? (uint16_t)ip->x : method->argument_slots;
        step.result = method->result_type;
    } else if (operation.kind == DO_NEW_MULTI_ARRAY) {
        step.argument_slots = (uint16_t)ip->x;
        step.result = 'L';
    } else if (operation.kind <= DO_MOVE3) {
        step.result = 0;
    } else if (operation_has(operation, WRITES_A)) {
        VariantKind variants = operation_table[operation.kind].variants;
        Opcode opcode;
        if (variants == BY_TYPE)
            step.result = operation_type(operation);
        else if (variants == BY_OPCODE)
            step.result = opcode_info[operation_opcode(operation)].pushes[0];
        else if (operation.kind == DO_LINK_UNLESS_NULL)
            step.result = effect_of_bytecode(code, instruction, &opcode).pushes;
        else
            step.result = operation.kind == DO_ARRAY_LENGTH || operation.kind == DO_INSTANCE_OF ? 'I' : 'L';
    }
    return step;
}

static bool counts(Operation operation) {
    Comparison comparison = operation_comparison(operation);
    return operation.kind == DO_BRANCH && comparison >= COUNT_TO_SLOT && comparison <= COUNT_TO_LENGTH;
}

uint32_t outline_writes(const Outline *outline, uint32_t instruction, uint16_t *slots) {
    const Instruction *ip = &outline->code->instructions[instruction];
    const Step *step = &outline->steps[instruction];
    slots[0] = counts(step->operation) ? ip->b : ip->a;
    slots[1] = ip->c;
    slots[2] = (uint16_t)ip->x;
    if (step->result == 0) return step->operation.kind - DO_MOVE + 1U;
    return step->result != 'V' || counts(step->operation);
}

// ---- Liveness. ----

static void set_live(uint64_t *live, uint32_t slot, bool is_live) {
    live[slot / 64] = (live[slot / 64] & ~((uint64_t)1 << slot % 64)) | (uint64_t)is_live << slot % 64;
}

// A move reads its source only if something reads its target.
static void undo_move(uint64_t *live, uint32_t to, uint32_t from) {
    bool is_read = live[to / 64] >> (to % 64) & 1;
    set_live(live, to, false);
    if (is_read) set_live(live, from, true);
}

// From what is live behind the instruction to what is live in front of it.
static void step_back(const Outline *outline, uint32_t instruction, uint64_t *live) {
    const Instruction *ip = &outline->code->instructions[instruction];
    const Step *step = &outline->steps[instruction];
    Operation operation = step->operation;
    if (operation.kind == DO_MOVE3) undo_move(live, (uint32_t)ip->x, (uint32_t)ip->y);
    if (operation.kind == DO_MOVE3 || operation.kind == DO_MOVE2) undo_move(live, ip->c, ip->d);
    if (step->result == 0) return undo_move(live, ip->a, ip->b);

    // A debugger may read any local.
    for (uint32_t slot = 0; operation.kind == DO_LOCATION && slot < outline->code->stack_start; slot++)
        set_live(live, slot, true);
    if (step->result != 'V') set_live(live, ip->a, false);
    Comparison comparison = operation_comparison(operation);
    bool has_constant =
        operation.kind == DO_BRANCH && (comparison == COMPARE_CONSTANT || comparison == COUNT_TO_CONSTANT);
    if (operation_has(operation, READS_B)) set_live(live, ip->b, true);
    if (operation_has(operation, READS_C) && !has_constant) set_live(live, ip->c, true);
    if (operation_has(operation, READS_D)) set_live(live, ip->d, true);
    bool in_a_row = operation.kind == DO_NEW_MULTI_ARRAY || (operation.kind == DO_LINK && operation.variant);
    for (uint32_t i = 0; i < step->argument_slots; i++)
        set_live(live, in_a_row ? ip->b + i : i == 0 ? ip->b : i == 1 ? ip->c : ip->d + i, true);
}

static void include(const Outline *outline, uint64_t *live, const Instruction *at) {
    const uint64_t *other = outline->live + (size_t)(at - outline->code->instructions) * outline->words;
    for (size_t i = 0; i < outline->words; i++) live[i] |= other[i];
}

static bool update_liveness(const Outline *outline, uint32_t instruction) {
    const Code *code = outline->code;
    const Instruction *ip = &code->instructions[instruction];
    Operation operation = outline->steps[instruction].operation;
    uint64_t live[outline->words], *known = outline->live + instruction * outline->words;
    memset(live, 0, sizeof live);
    if (!operation_has(operation, ENDS) && instruction + 1 < code->instruction_count) include(outline, live, ip + 1);
    for (uint32_t i = jump_count(code, ip); i-- > 0;) include(outline, live, jump_target(code, ip, i));
    step_back(outline, instruction, live);
    for (uint32_t i = 0; i < code->catch_count && operation_has(operation, THROWS); i++) {
        if (!catch_covers(code, &code->catches[i], instruction)) continue;
        // The handler's one operand is the exception, and not what the slot holds now.
        bool was_live = live[code->stack_start / 64] >> (code->stack_start % 64) & 1;
        include(outline, live, code->catches[i].target);
        set_live(live, code->stack_start, was_live);
    }
    bool changed = memcmp(known, live, sizeof live) != 0;
    memcpy(known, live, sizeof live);
    return changed;
}

Outline *outline_new(Graph *graph, Code *code) {
    uint32_t count = code->instruction_count;
    Outline *outline = GRAPH_NEW(graph, Outline, 1);
    *outline = (Outline){code, GRAPH_NEW(graph, Step, count + 1), (code->slot_count + 63U) / 64, NULL, NULL};
    outline->live = GRAPH_NEW(graph, uint64_t, (count + 1) * outline->words);
    outline->handler_is_used = GRAPH_NEW(graph, bool, code->catch_count);
    for (uint32_t i = 0; i < count; i++) outline->steps[i] = describe(code, i);

    bool has_cycle = code->catch_count > 0;
    for (uint32_t i = 0; i < count; i++) {
        const Instruction *ip = &code->instructions[i];
        for (uint32_t j = jump_count(code, ip); j-- > 0;) {
            has_cycle |= jump_target(code, ip, j) <= ip;
            outline->steps[instruction_number(code, jump_target(code, ip, j))].starts_section = true;
            outline->steps[i + 1].starts_section = true;
        }
    }
    outline->steps[code_body(code)].starts_section = true;
    for (uint32_t i = 0; i < code->catch_count; i++) {
        size_t target = instruction_number(code, code->catches[i].target);
        const Counts *counts = profile_counts(code, target);
        outline->handler_is_used[i] = counts && counts->visits > 0;
        outline->steps[target].starts_section = true;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = count; i-- > 0;) changed |= update_liveness(outline, i) && has_cycle;
    }
    return outline;
}

// ---- Types. Verified code gives a live slot the same type on every path, so it is enough to follow one. ----

static void reach(uint32_t *from, uint32_t *queue, uint32_t *end, uint32_t instruction, size_t next) {
    if (from[next] != 0) return;
    from[next] = instruction + 1;
    queue[(*end)++] = (uint32_t)next;
}

// For each instruction, one more than the one before it on a shortest path from the method's start.
static uint32_t *find_paths(Graph *graph, const Outline *outline) {
    const Code *code = outline->code;
    uint32_t *from = GRAPH_NEW(graph, uint32_t, code->instruction_count + 1), end = 0;
    uint32_t *queue = GRAPH_NEW(graph, uint32_t, code->instruction_count + 1);
    reach(from, queue, &end, 0, code_body(code));
    for (uint32_t next = 0; next < end; next++) {
        uint32_t at = queue[next];
        if (at == code->instruction_count) continue;
        const Instruction *ip = &code->instructions[at];
        if (!operation_has(outline->steps[at].operation, ENDS)) reach(from, queue, &end, at, at + 1);
        for (uint32_t i = jump_count(code, ip); i-- > 0;)
            reach(from, queue, &end, at, instruction_number(code, jump_target(code, ip, i)));
        for (uint32_t i = 0; i < code->catch_count && operation_has(outline->steps[at].operation, THROWS); i++) {
            if (catch_covers(code, &code->catches[i], at))
                reach(from, queue, &end, at, instruction_number(code, code->catches[i].target));
        }
    }
    return from;
}

static bool is_handler(const Code *code, uint32_t instruction) {
    for (uint32_t i = 0; i < code->catch_count; i++)
        if (code->catches[i].target == &code->instructions[instruction]) return true;
    return false;
}

Type *outline_types_at(Graph *graph, const Outline *outline, uint32_t instruction) {
    const Code *code = outline->code;
    const uint32_t *from = find_paths(graph, outline);
    if (from[instruction] == 0) graph_bail_out(graph, "no path leads to the loop");
    LIST(uint32_t) path = {0};
    LIST_PUSH(graph, &path, instruction);
    for (uint32_t at = instruction; at != code_body(code);) LIST_PUSH(graph, &path, at = from[at] - 1);

    Type *types = GRAPH_NEW(graph, Type, code->slot_count);
    uint32_t slot = !method_is_static(code->method);
    FOR_EACH_PARAMETER(at, code->method->descriptor) {
        types[slot] = type_of_letter(*at);
        slot += type_slots(*at);
    }
    for (uint32_t i = path.count - 1; i > 0; i--) {
        const Instruction *ip = &code->instructions[path.items[i]];
        const Step *step = &outline->steps[path.items[i]];
        if (step->result == 'V' || (step->result && is_handler(code, path.items[i - 1]))) continue;
        types[ip->a] = step->result ? type_of_letter(step->result) : types[ip->b];
        if (step->operation.kind == DO_MOVE2 || step->operation.kind == DO_MOVE3) types[ip->c] = types[ip->d];
        if (step->operation.kind == DO_MOVE3) types[ip->x] = types[ip->y];
    }
    const uint8_t *map = reference_map(code, &code->instructions[instruction]);
    for (slot = 0; slot < code->slot_count; slot++) {
        bool is_number = types[slot] != TYPE_REFERENCE && outline_is_live(outline, instruction, slot);
        types[slot] = map_has_reference(map, slot) ? TYPE_REFERENCE : is_number ? types[slot] : TYPE_VOID;
    }
    return types;
}
