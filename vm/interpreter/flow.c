#include "vm/interpreter/flow.h"

#include "classfile/descriptor.h"

FlowState flow_state_new(const Flow *flow) {
    return (FlowState){.references = ARENA_NEW(flow->arena, uint64_t, flow->words)};
}

void flow_set_parameters(FlowState *state, const char *descriptor, bool has_receiver) {
    uint32_t slot = 0;
    if (has_receiver) flow_set_reference(state, slot++, true);
    FOR_EACH_PARAMETER(at, descriptor) {
        flow_set_reference(state, slot, descriptor_type(at) == 'L');
        slot += type_slots(*at);
    }
}

// ---- One instruction. ----

// The descriptor of a member or a call site, where it lies in the file. Interning it can wait until it is linked.
static const char *descriptor_of(const ClassFile *file, uint32_t index) {
    const Constant *pool = file->constants;
    return (const char *)constant_bytes(file, pool[pool[index].second].second);
}

static char constant_type(const ClassFile *file, uint32_t index) {
    switch (constant_tag(file, index)) {
    case CONSTANT_INTEGER: return 'I';
    case CONSTANT_FLOAT: return 'F';
    case CONSTANT_LONG: return 'J';
    case CONSTANT_DOUBLE: return 'D';
    case CONSTANT_FIELDREF:
    case CONSTANT_DYNAMIC: return descriptor_type(descriptor_of(file, index));
    default: return 'L';
    }
}

static StackEffect call_effect(const ClassFile *file, const Bytecode *bytecode) {
    uint32_t pops = bytecode->opcode != OP_INVOKESTATIC && bytecode->opcode != OP_INVOKEDYNAMIC;
    const char *at = descriptor_of(file, bytecode->index) + 1;
    for (; *at != ')'; at = descriptor_skip(at)) pops += type_slots(*at);
    return (StackEffect){pops, descriptor_type(at + 1)};
}

static StackEffect listed_effect(const OpcodeInfo *info) {
    static const uint8_t slots[] = {['I'] = 1, ['F'] = 1, ['A'] = 1, ['J'] = 2, ['D'] = 2};
    static const char types[] = {[0] = 'V', ['I'] = 'I', ['F'] = 'F', ['A'] = 'L', ['J'] = 'J', ['D'] = 'D'};
    const uint8_t *pops = (const uint8_t *)info->pops;
    return (StackEffect){slots[pops[0]] + slots[pops[1]] + slots[pops[2]], types[(uint8_t)info->pushes[0]]};
}

StackEffect flow_effect(const ClassFile *file, const Bytecode *bytecode) {
    switch (bytecode->opcode) {
    case OP_LDC:
    case OP_LDC2_W:
    case OP_GETSTATIC: return (StackEffect){0, constant_type(file, bytecode->index)};
    case OP_GETFIELD: return (StackEffect){1, constant_type(file, bytecode->index)};
    case OP_PUTSTATIC: return (StackEffect){type_slots(constant_type(file, bytecode->index)), 'V'};
    case OP_PUTFIELD: return (StackEffect){1 + type_slots(constant_type(file, bytecode->index)), 'V'};
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: return call_effect(file, bytecode);
    case OP_MULTIANEWARRAY: return (StackEffect){(uint32_t)bytecode->value, 'L'};
    default: return listed_effect(&opcode_info[bytecode->opcode]);
    }
}

static void pop(const Flow *flow, FlowState *state, uint32_t count) {
    state->depth -= count;
    for (uint32_t slot = flow->stack_start + state->depth; count > 0; count--) flow_set_reference(state, slot++, false);
}

static void push(const Flow *flow, FlowState *state, bool is_reference) {
    if (is_reference) flow_set_reference(state, flow->stack_start + state->depth, true);
    state->depth++;
}

static void shuffle(const Flow *flow, FlowState *state, StackShuffle how) {
    bool taken[4] = {0};
    for (uint32_t i = 0; i < how.pops; i++)
        taken[i] = flow_is_reference(state, flow->stack_start + state->depth - how.pops + i);
    pop(flow, state, how.pops);
    for (const char *which = how.pushes; *which; which++) push(flow, state, taken[*which - '0']);
}

void flow_step(const Flow *flow, FlowState *state, const Bytecode *bytecode, StackEffect effect) {
    if (opcode_is_shuffle(bytecode->opcode)) return shuffle(flow, state, bytecode_shuffle(bytecode->opcode));
    pop(flow, state, effect.pops);
    if (effect.pushes != 'V') push(flow, state, effect.pushes == 'L');
    if (type_slots(effect.pushes) == 2) push(flow, state, false);
    state->locks += (bytecode->opcode == OP_MONITORENTER) - (bytecode->opcode == OP_MONITOREXIT);
    if (bytecode->opcode < OP_ISTORE || bytecode->opcode > OP_ASTORE) return;
    for (uint32_t i = 0; i < effect.pops; i++)
        flow_set_reference(state, bytecode->index + i, bytecode->opcode == OP_ASTORE);
}

// ---- The whole method. ----

typedef struct {
    Flow *flow;
    VECTOR(uint32_t) pending; // The starts of blocks whose entry state has changed.
    FlowState state, thrown;
    bool *range_edges; // For each bci, whether a handler's range starts or ends there.
} Analysis;

typedef void TargetVisitor(Analysis *analysis, uint32_t bci);

static void visit_targets(Analysis *analysis, const Bytecode *bytecode, TargetVisitor *visit) {
    ControlFlow control = opcode_info[bytecode->opcode].flow;
    if (control == FLOW_NEXT || control == FLOW_END) return;
    visit(analysis, bytecode->target);
    for (int32_t i = 0; control == FLOW_SWITCH && i < bytecode->value; i++)
        visit(analysis, bytecode_switch_case(bytecode, i).target);
}

static void start_block(Analysis *analysis, uint32_t bci) {
    Flow *flow = analysis->flow;
    if (flow->blocks[bci]) return;
    flow->blocks[bci] = ARENA_NEW(flow->arena, FlowBlock, 1);
    flow->blocks[bci]->entry = flow_state_new(flow);
}

static bool is_monitor_opcode(Opcode opcode) { return opcode == OP_MONITORENTER || opcode == OP_MONITOREXIT; }

// Returns whether the method has any branch, handler or monitor. Without those there is nothing to analyse.
static bool find_blocks(Analysis *analysis) {
    const MethodCode *code = analysis->flow->code;
    bool branches = code->handler_count > 0;
    start_block(analysis, 0);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        start_block(analysis, code->handlers[i].handler);
        analysis->range_edges[code->handlers[i].start] = analysis->range_edges[code->handlers[i].end] = true;
    }
    // Code that was not verified may end in bytes that are no instructions.
    for (uint32_t bci = 0; bci < code->length && code->bytes[bci] < OPCODE_COUNT;) {
        Opcode opcode = code->bytes[bci];
        const OpcodeInfo *info = &opcode_info[opcode];
        Bytecode bytecode = {.next = bci + info->length};
        branches |= (info->flow != FLOW_NEXT && info->flow != FLOW_END) || is_monitor_opcode(opcode);
        // Most bytecodes need no decoding here.
        if (info->flow != FLOW_NEXT || opcode == OP_WIDE) {
            if (!bytecode_decode(code, bci, &bytecode)) break;
            visit_targets(analysis, &bytecode, start_block);
        }
        bci = bytecode.next;
    }
    return branches;
}

static void merge(Analysis *analysis, uint32_t bci, const FlowState *state) {
    FlowBlock *block = analysis->flow->blocks[bci];
    bool changed = !block->reached;
    if (!block->reached) flow_state_copy(analysis->flow, &block->entry, state);
    block->reached = true;
    analysis->flow->checks_locking |= block->entry.locks != state->locks;
    for (size_t i = 0; i < analysis->flow->words; i++) {
        changed |= (block->entry.references[i] & ~state->references[i]) != 0;
        block->entry.references[i] &= state->references[i];
    }
    if (changed && !block->queued) {
        block->queued = true;
        VECTOR_PUSH(&analysis->pending, bci);
    }
}

static void merge_current(Analysis *analysis, uint32_t bci) { merge(analysis, bci, &analysis->state); }

// A handler starts with the locals of the instruction that threw, and the exception alone on the stack.
// Returns whether one of them catches everything, so that no exception gets further.
static bool merge_into_handlers(Analysis *analysis, uint32_t bci) {
    const Flow *flow = analysis->flow;
    bool prepared = false;
    for (uint32_t i = 0; i < flow->code->handler_count; i++) {
        const ExceptionHandler *handler = &flow->code->handlers[i];
        if (bci < handler->start || bci >= handler->end) continue;
        if (!prepared) {
            flow_state_copy(flow, &analysis->thrown, &analysis->state);
            pop(flow, &analysis->thrown, analysis->thrown.depth);
            push(flow, &analysis->thrown, true);
            prepared = true;
        }
        merge(analysis, handler->handler, &analysis->thrown);
        if (handler->catch_type == 0) return true;
    }
    return false;
}

// Whether the handlers would start differently after this instruction than before it.
static bool concerns_handlers(const FlowState *before, const Bytecode *bytecode) {
    Opcode opcode = bytecode->opcode;
    if (opcode < OP_ISTORE || opcode >= OP_ASTORE) return is_monitor_opcode(opcode);
    bool is_wide = opcode == OP_LSTORE || opcode == OP_DSTORE;
    return flow_is_reference(before, bytecode->index) || (is_wide && flow_is_reference(before, bytecode->index + 1));
}

// Whether the instruction may end the method with a monitor held, or exits one that the method has not entered.
static bool breaks_locking(uint32_t locks, Opcode opcode, bool all_caught) {
    if (locks == 0) return opcode == OP_MONITOREXIT;
    return !all_caught || (opcode >= OP_IRETURN && opcode <= OP_RETURN);
}

static void run_block(Analysis *analysis, uint32_t bci) {
    Flow *flow = analysis->flow;
    flow->blocks[bci]->queued = false;
    flow_state_copy(flow, &analysis->state, &flow->blocks[bci]->entry);
    bool changed = true, all_caught = false;
    for (Bytecode bytecode; bytecode_decode(flow->code, bci, &bytecode); bci = bytecode.next) {
        if (changed || analysis->range_edges[bci]) all_caught = merge_into_handlers(analysis, bci);
        changed = concerns_handlers(&analysis->state, &bytecode);
        flow->checks_locking |= breaks_locking(analysis->state.locks, bytecode.opcode, all_caught);
        flow_step(flow, &analysis->state, &bytecode, flow_effect(flow->file, &bytecode));
        visit_targets(analysis, &bytecode, merge_current);
        ControlFlow control = opcode_info[bytecode.opcode].flow;
        if (control != FLOW_NEXT && control != FLOW_BRANCH) return;
        if (flow->blocks[bytecode.next]) return merge_current(analysis, bytecode.next);
    }
}

void flow_analyse(Flow *flow, const FlowState *start) {
    flow->blocks = ARENA_NEW(flow->arena, FlowBlock *, flow->code->length + 1);
    Analysis analysis = {.flow = flow, .state = flow_state_new(flow), .thrown = flow_state_new(flow)};
    analysis.range_edges = ARENA_NEW(flow->arena, bool, flow->code->length + 1);
    bool branches = find_blocks(&analysis);
    merge(&analysis, 0, start);
    while (branches && analysis.pending.count > 0)
        run_block(&analysis, analysis.pending.items[--analysis.pending.count]);
    free(analysis.pending.items);
}
