// Inlining follows the flow of control and makes one copy of an instruction for each chain of calls that reaches it.
//
// A subroutine need not end in its own ret: it may jump out, throw, or return from an outer one. So a call counts as
// over as soon as no ret can use its return address any more, which is a question of liveness. The code behind that
// point belongs to the caller again and is shared.
//
// Nothing here knows types. The verifier finds each jsr and ret again through `origins`, and proves that a return
// address is never used as a reference and that each ret's goto leads where its address says.
#include "classfile/subroutines.h"

#include "classfile/subroutine_copies.h"
#include "support/map.h"

// Stands for the operand stack where a local variable's index is expected.
enum { ON_STACK = UINT16_MAX + 1 };

// Bounds the time and memory that hostile code can cost. Compilers' output needs a small part of it.
enum { MOST_STEPS = 1 << 26 };

typedef struct Call {
    const struct Call *caller; // NULL for the method's own body.
    uint32_t number;
    const Bytecode *jsr;
    uint32_t place; // Of the return address: a local variable, or ON_STACK.
} Call;

// A way into an instruction, other than by an exception or a ret.
typedef struct Edge {
    const struct Edge *next;
    const Bytecode *from;
    bool enters_subroutine;
} Edge;

typedef struct {
    const MethodCode *code;
    Arena scratch;
    const Bytecode **instructions; // By offset; NULL inside an instruction.
    const Edge **edges;            // By the offset that they lead to.
    bool *starts_handler;
    Map liveness, calls, copies_by_place;
    Copies copies;
    size_t steps;
    const char *problem;
    uint32_t problem_bci;
} Inliner;

static bool refuse(Inliner *inliner, uint32_t bci, const char *problem) {
    if (!inliner->problem) inliner->problem = problem, inliner->problem_bci = bci;
    return false;
}

static bool spend(Inliner *inliner, uint32_t bci, size_t steps) {
    inliner->steps += steps;
    return inliner->steps <= MOST_STEPS || refuse(inliner, bci, "Subroutines are too complex to inline");
}

static const void *key_of(uint64_t number) { return (const void *)(uintptr_t)(number + 1); }

// ---- The flow graph of the original code ----

static bool is_instruction(const Inliner *inliner, uint32_t bci) {
    return bci < inliner->code->length && inliner->instructions[bci];
}

static bool add_edge(Inliner *inliner, const Bytecode *from, uint32_t to, bool enters_subroutine) {
    if (!is_instruction(inliner, to)) return refuse(inliner, from->bci, "Illegal target of jump or branch");
    Edge *edge = ARENA_NEW(&inliner->scratch, Edge, 1);
    *edge = (Edge){inliner->edges[to], from, enters_subroutine};
    inliner->edges[to] = edge;
    return true;
}

static bool goes_on(const Bytecode *instruction) {
    ControlFlow flow = opcode_info[instruction->opcode].flow;
    return flow == FLOW_NEXT || flow == FLOW_BRANCH;
}

static void add_edges(Inliner *inliner, const Bytecode *from) {
    ControlFlow flow = opcode_info[from->opcode].flow;
    bool calls = from->opcode == OP_JSR;
    if ((goes_on(from) || calls) && from->next < inliner->code->length) add_edge(inliner, from, from->next, false);
    if (flow == FLOW_BRANCH || flow == FLOW_JUMP || flow == FLOW_SWITCH || calls)
        add_edge(inliner, from, from->target, calls);
    for (int32_t i = 0; flow == FLOW_SWITCH && i < from->value; i++)
        add_edge(inliner, from, bytecode_switch_case(from, i).target, false);
}

static bool build_graph(Inliner *inliner) {
    const MethodCode *code = inliner->code;
    inliner->instructions = ARENA_NEW(&inliner->scratch, const Bytecode *, code->length);
    inliner->edges = ARENA_NEW(&inliner->scratch, const Edge *, code->length);
    inliner->starts_handler = ARENA_NEW(&inliner->scratch, bool, code->length);
    for (uint32_t bci = 0; bci < code->length; bci = inliner->instructions[bci]->next) {
        Bytecode *instruction = ARENA_NEW(&inliner->scratch, Bytecode, 1);
        if (!bytecode_decode(code, bci, instruction)) return refuse(inliner, bci, "Bad instruction");
        inliner->instructions[bci] = instruction;
    }
    for (uint32_t bci = 0; bci < code->length; bci = inliner->instructions[bci]->next)
        add_edges(inliner, inliner->instructions[bci]);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const ExceptionHandler *handler = &code->handlers[i];
        if (handler->start >= handler->end || handler->end > code->length || !is_instruction(inliner, handler->handler))
            return refuse(inliner, handler->start, "Illegal exception table entry");
        inliner->starts_handler[handler->handler] = true;
    }
    return !inliner->problem;
}

// ---- Where a return address is still needed ----

typedef struct {
    bool *live; // By offset.
    VECTOR(uint32_t) pending;
} Flood;

static void flood_mark(Flood *flood, uint32_t bci) {
    if (flood->live[bci]) return;
    flood->live[bci] = true;
    VECTOR_PUSH(&flood->pending, bci);
}

static bool overwrites(const Bytecode *instruction, uint32_t place) {
    return instruction->opcode >= OP_ISTORE && instruction->opcode <= OP_ASTORE && instruction->index == place;
}

static void flood_guarded_code(Inliner *inliner, Flood *flood, uint32_t handler_bci) {
    if (!spend(inliner, handler_bci, inliner->code->handler_count)) return;
    for (uint32_t i = 0; i < inliner->code->handler_count; i++) {
        const ExceptionHandler *handler = &inliner->code->handlers[i];
        if (handler->handler != handler_bci || !spend(inliner, handler_bci, handler->end - handler->start)) continue;
        for (uint32_t bci = handler->start; bci < handler->end; bci++) {
            if (inliner->instructions[bci]) flood_mark(flood, bci);
        }
    }
}

// Spreads backwards from the uses. An address on the stack is lost in a handler, and buried in an inner subroutine.
static void flood_backwards(Inliner *inliner, Flood *flood, uint32_t place) {
    while (flood->pending.count > 0) {
        uint32_t bci = flood->pending.items[--flood->pending.count];
        for (const Edge *edge = inliner->edges[bci]; edge; edge = edge->next) {
            bool stops = place == ON_STACK ? edge->enters_subroutine : overwrites(edge->from, place);
            if (!stops) flood_mark(flood, edge->from->bci);
        }
        if (place != ON_STACK && inliner->starts_handler[bci]) flood_guarded_code(inliner, flood, bci);
    }
    free(flood->pending.items);
}

static bool is_live(Inliner *inliner, uint32_t place, uint32_t bci);

// Whatever an astore leaves for a ret must be a return address.
static bool stores_return_address(Inliner *inliner, const Bytecode *instruction) {
    return instruction->opcode == OP_ASTORE && instruction->next < inliner->code->length &&
           is_live(inliner, instruction->index, instruction->next);
}

static bool uses(Inliner *inliner, const Bytecode *instruction, uint32_t place) {
    if (place == ON_STACK) return stores_return_address(inliner, instruction);
    return instruction->opcode == OP_RET && instruction->index == place;
}

// Whether a return address that is in `place` before the instruction at `bci` can still reach a ret.
static bool is_live(Inliner *inliner, uint32_t place, uint32_t bci) {
    Flood flood = {.live = map_get(&inliner->liveness, key_of(place))};
    if (flood.live) return flood.live[bci];
    if (!spend(inliner, bci, inliner->code->length)) return false;
    flood.live = ARENA_NEW(&inliner->scratch, bool, inliner->code->length);
    for (uint32_t at = 0; at < inliner->code->length; at = inliner->instructions[at]->next) {
        if (uses(inliner, inliner->instructions[at], place)) flood_mark(&flood, at);
    }
    flood_backwards(inliner, &flood, place);
    map_put(&inliner->liveness, key_of(place), flood.live);
    return flood.live[bci];
}

// ---- Copying ----

// Equal chains of calls are the same object.
static const Call *call_of(Inliner *inliner, const Call *caller, const Bytecode *jsr, uint32_t place) {
    const void *key = key_of((uint64_t)caller->number << 40 | (uint64_t)place << 16 | jsr->bci);
    Call *call = map_get(&inliner->calls, key);
    if (call) return call;
    call = ARENA_NEW(&inliner->scratch, Call, 1);
    *call = (Call){caller, (uint32_t)inliner->calls.count + 1, jsr, place};
    map_put(&inliner->calls, key, call);
    return call;
}

// The copy that runs when control reaches `bci` inside `call`.
static Copy *copy_at(Inliner *inliner, const Call *call, uint32_t bci) {
    while (call->caller && spend(inliner, bci, 1) && !is_live(inliner, call->place, bci)) call = call->caller;
    const void *key = key_of((uint64_t)call->number << 16 | bci);
    Copy *copy = map_get(&inliner->copies_by_place, key);
    if (copy) return copy;
    copy = ARENA_NEW(&inliner->scratch, Copy, 1);
    *copy = (Copy){.original = inliner->instructions[bci], .call = call, .call_number = call->number};
    map_put(&inliner->copies_by_place, key, copy);
    VECTOR_PUSH(&inliner->copies, copy);
    if (inliner->copies.count > LONGEST_CODE) refuse(inliner, bci, TOO_LONG);
    return copy;
}

static Copy *copy_behind(Inliner *inliner, const Call *call, const Bytecode *instruction) {
    if (instruction->next < inliner->code->length) return copy_at(inliner, call, instruction->next);
    refuse(inliner, instruction->bci, "Control flow falls through code end");
    return NULL;
}

static Copy *follow_jsr(Inliner *inliner, const Call *call, const Bytecode *jsr) {
    for (const Call *open = call; open->caller && spend(inliner, jsr->bci, 1); open = open->caller) {
        if (open->jsr->target == jsr->target) refuse(inliner, jsr->bci, "Recursive call to jsr entry");
    }
    return copy_at(inliner, call_of(inliner, call, jsr, ON_STACK), jsr->target);
}

static Copy *follow_ret(Inliner *inliner, const Call *call, const Bytecode *ret) {
    for (; call->caller && spend(inliner, ret->bci, 1); call = call->caller) {
        if (call->place == ret->index) return copy_behind(inliner, call->caller, call->jsr);
    }
    refuse(inliner, ret->bci, "Local variable of ret does not hold the return address of a running subroutine");
    return NULL;
}

static void follow_handlers(Inliner *inliner, Copy *copy) {
    const MethodCode *code = inliner->code;
    uint32_t bci = copy->original->bci;
    const Call *call = copy->call;
    while (call->place == ON_STACK && spend(inliner, bci, 1)) call = call->caller;
    if (!spend(inliner, bci, code->handler_count)) return;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const ExceptionHandler *handler = &code->handlers[i];
        if (bci < handler->start || bci >= handler->end || !spend(inliner, bci, sizeof(Guard))) continue;
        Guard *guard = ARENA_NEW(&inliner->scratch, Guard, 1);
        *guard = (Guard){copy->guards, i, copy_at(inliner, call, handler->handler)};
        copy->guards = guard;
    }
}

// Finds, or makes, the copies that can run after this one.
static void follow(Inliner *inliner, Copy *copy) {
    const Bytecode *instruction = copy->original;
    const Call *call = copy->call;
    ControlFlow flow = opcode_info[instruction->opcode].flow;
    follow_handlers(inliner, copy);
    if (call->place == ON_STACK && stores_return_address(inliner, instruction))
        call = call_of(inliner, call->caller, call->jsr, instruction->index);
    if (goes_on(instruction)) copy->next = copy_behind(inliner, call, instruction);
    if (instruction->opcode == OP_JSR) copy->target = follow_jsr(inliner, call, instruction);
    if (instruction->opcode == OP_RET) copy->target = follow_ret(inliner, call, instruction);
    if (flow == FLOW_BRANCH || flow == FLOW_JUMP || flow == FLOW_SWITCH)
        copy->target = copy_at(inliner, call, instruction->target);
    if (flow != FLOW_SWITCH || !spend(inliner, instruction->bci, sizeof(Copy *) * (size_t)instruction->value)) return;
    copy->cases = ARENA_NEW(&inliner->scratch, Copy *, instruction->value);
    for (int32_t i = 0; i < instruction->value; i++)
        copy->cases[i] = copy_at(inliner, call, bytecode_switch_case(instruction, i).target);
}

static const MethodCode *inline_calls(Inliner *inliner, Arena *arena) {
    static const Call method_body = {0};
    if (!build_graph(inliner)) return NULL;
    copy_at(inliner, &method_body, 0);
    for (size_t i = 0; i < inliner->copies.count && !inliner->problem; i++) follow(inliner, inliner->copies.items[i]);
    if (inliner->problem) return NULL;
    const MethodCode *result = subroutine_copies_assemble(arena, inliner->code, &inliner->copies);
    if (!result) refuse(inliner, 0, TOO_LONG);
    return result;
}

// Code that cannot be decoded as far as its first jsr is left for the verifier to refuse.
static bool has_subroutines(const MethodCode *code) {
    Bytecode instruction;
    for (uint32_t bci = 0; bytecode_decode(code, bci, &instruction); bci = instruction.next) {
        if (opcode_info[instruction.opcode].flow == FLOW_SUBROUTINE) return true;
    }
    return false;
}

const MethodCode *subroutines_inline(Arena *arena, const MethodCode *code, ClassError *error) {
    if (!has_subroutines(code)) return code;
    Inliner inliner = {.code = code};
    const MethodCode *result = inline_calls(&inliner, arena);
    if (!result)
        *error = (ClassError){"java/lang/VerifyError", text_format("%s @%u", inliner.problem, inliner.problem_bci)};
    map_release(&inliner.liveness);
    map_release(&inliner.calls);
    map_release(&inliner.copies_by_place);
    free(inliner.copies.items);
    arena_release(&inliner.scratch);
    return result;
}
