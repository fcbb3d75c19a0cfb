// A forward dataflow analysis, like vm/interpreter/flow.c. A local on whose type two paths disagree has none.
#include "vm/tools/traces/slot_types.h"

#include "vm/interpreter/flow.h"

typedef struct {
    const Method *method;
    char **before;
    VECTOR(uint32_t) pending;
} Inference;

// `top` is the end of a string of types. Returns its new end.
static char *push(char *top, char type) {
    if (type != 'V') *top++ = strchr("ZBCS", type) ? 'I' : type;
    if (type_slots(type) == 2) *top++ = TYPE_NONE;
    *top = '\0';
    return top;
}

static void merge(Inference *inference, uint32_t bci, const char *types) {
    char *known = inference->before[bci];
    bool changed = !known;
    if (!known) known = inference->before[bci] = arena_copy(&inference->method->owner->arena, types, strlen(types) + 1);
    for (size_t i = 0; known[i]; i++) {
        if (known[i] == types[i] || known[i] == TYPE_NONE) continue;
        known[i] = TYPE_NONE;
        changed = true;
    }
    if (changed) VECTOR_PUSH(&inference->pending, bci);
}

static void step(const ClassFile *file, const Bytecode *bytecode, char *types) {
    char *top = types + strlen(types);
    if (opcode_is_shuffle(bytecode->opcode)) {
        StackShuffle shuffle = bytecode_shuffle(bytecode->opcode);
        char taken[4];
        memcpy(taken, top -= shuffle.pops, shuffle.pops);
        for (const char *which = shuffle.pushes; *which; which++) *top++ = taken[*which - '0'];
        *top = '\0';
        return;
    }
    StackEffect effect = flow_effect(file, bytecode);
    top -= effect.pops;
    if (bytecode->opcode >= OP_ISTORE && bytecode->opcode <= OP_ASTORE) {
        char *local = types + bytecode->index;
        if (local > types && type_slots(local[-1]) == 2) local[-1] = TYPE_NONE;
        memcpy(local, top, effect.pops);
    }
    push(top, effect.pushes);
}

static void visit(Inference *inference, uint32_t bci, char *types) {
    const MethodCode *code = inference->method->bytecode;
    memcpy(types, inference->before[bci], code->max_locals);
    push(types + code->max_locals, 'L');
    for (const ExceptionHandler *handler = code->handlers; handler != code->handlers + code->handler_count; handler++) {
        if (bci < handler->start || bci >= handler->end) continue;
        merge(inference, handler->handler, types);
        if (handler->catch_type == 0) break;
    }

    Bytecode bytecode;
    bytecode_decode(code, bci, &bytecode);
    memcpy(types, inference->before[bci], strlen(inference->before[bci]) + 1);
    step(inference->method->owner->file, &bytecode, types);
    ControlFlow control = opcode_info[bytecode.opcode].flow;
    if (control != FLOW_NEXT && control != FLOW_END) merge(inference, bytecode.target, types);
    for (int32_t i = 0; control == FLOW_SWITCH && i < bytecode.value; i++)
        merge(inference, bytecode_switch_case(&bytecode, i).target, types);
    if (control == FLOW_NEXT || control == FLOW_BRANCH) merge(inference, bytecode.next, types);
}

char **slot_types_infer(const Method *method) {
    const MethodCode *code = method->bytecode;
    Inference inference = {method, .before = ARENA_NEW(&method->owner->arena, char *, code->length)};
    AUTO_FREE char *types = allocate_zeroed((size_t)code->max_locals + code->max_stack + 2, 1);
    char *top = types;
    if (!method_is_static(method)) top = push(top, 'L');
    FOR_EACH_PARAMETER(at, method->descriptor) top = push(top, descriptor_type(at));
    while (top < types + code->max_locals) top = push(top, TYPE_NONE);
    merge(&inference, 0, types);
    while (inference.pending.count > 0) visit(&inference, inference.pending.items[--inference.pending.count], types);
    free(inference.pending.items);
    return inference.before;
}
