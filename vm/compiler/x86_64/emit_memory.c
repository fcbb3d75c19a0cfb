// Loads and stores, with the fast paths that the collector's barrier descriptor asks for. gc/barriers.h defines each,
// and gc/access.h is the same in C. A barrier is part of its access's code, so no pass can part the two or put a
// safepoint between them.
#include "vm/compiler/x86_64/emitter.h"

static void call_barrier(Emitter *e, const uint8_t *helper, BarrierSet set, Operand slot) {
    emit_op(&e->as, X86_LEA | WIDE, RDX, slot);
    emit_load_constant(&e->as, RAX, set);
    emit_call_to(&e->as, helper);
}

static void jump_if_set(Emitter *e, const bool *flag, const Label *label) {
    emit_immediate(&e->as, X86_CMP8_IMMEDIATE, 0, at_address(flag), 1, 0);
    emit_jump(&e->as, CC_NE, label);
}

// ---- Loading a reference. ----

static BarrierSet barriers_of(const Node *node) {
    if (node->detail == ACCESS_PEEK) return gc_barriers.set & ~(BarrierSet)BARRIER_WEAK_SNAPSHOT;
    return node->kind == N_OBJECT || node->detail == ACCESS_ROOT ? barrier_for_roots(gc_barriers.set) : gc_barriers.set;
}

static bool is_weak_load(const Node *node) { return node->detail == ACCESS_REFERENT || node->detail == ACCESS_PEEK; }

static void emit_slow_load(Emitter *e, const SidePath *path) {
    call_barrier(e, is_weak_load(e->node) ? helpers.weak_load_barrier : helpers.load_barrier, barriers_of(e->node),
                 path->operand);
    emit_move(e, path->reg, RAX);
    emit_jump(&e->as, CC_ALWAYS, path->back);
}

// While objects are being moved most are not, and those need no call.
static void emit_forwarding_test(Emitter *e, const SidePath *path) {
    Assembler *as = &e->as;
    emit_op(as, X86_TEST | WIDE, path->reg, in_register(path->reg));
    emit_jump(as, CC_E, path->back);
    emit_move(e, RDX, path->reg);
    emit_with_constant(as, X86_SHR | WIDE, in_register(RDX), gc_barriers.forwarding.shift);
    emit_op(as, X86_ADD | WIDE, RDX, at_address(&gc_barriers.forwarding.bias));
    emit_immediate(as, X86_CMP8_IMMEDIATE, 0, at_offset(RDX, 0), 1, 0);
    emit_jump(as, CC_E, path->back);
    emit_slow_load(e, path);
}

static SidePath *load_path(Emitter *e, void (*emit_path)(Emitter *e, const SidePath *path), Operand slot, Location reg,
                           Label *back) {
    SidePath *path = side_path(e, emit_path);
    path->operand = slot;
    path->reg = reg;
    path->back = back;
    return path;
}

static void emit_load_reference(Emitter *e, Operand slot) {
    Assembler *as = &e->as;
    bool is_weak = is_weak_load(e->node);
    BarrierSet set = barriers_of(e->node);
    // A slow path needs the slot's address again.
    Location out = result_at(e), reg = set & BARRIER_ANY_LOAD && (out == slot.base || out == slot.index) ? RAX : out;
    Label *back = label_new(as);
    if (is_weak && set & BARRIER_WEAK_SNAPSHOT)
        jump_if_set(e, &gc_barriers.snapshot.active, load_path(e, emit_slow_load, slot, reg, back)->entry);
    if (is_weak && set & BARRIER_WEAK_UNSETTLED)
        jump_if_set(e, &gc_barriers.weak.unsettled, load_path(e, emit_slow_load, slot, reg, back)->entry);
    emit_op(as, barrier_is_narrow(set) ? X86_LOAD : X86_LOAD | WIDE, reg, slot);
    if (set & BARRIER_LOAD_COLOUR) {
        emit_op(as, X86_TEST | WIDE, reg, at_address(&gc_barriers.colours.bad_for_load));
        emit_jump(as, CC_NE, load_path(e, emit_slow_load, slot, reg, back)->entry);
    }
    if (barrier_is_narrow(set)) emit_with_constant(as, X86_SHL | WIDE, in_register(reg), NARROW_SHIFT);
    if (set & BARRIER_COLOURED) emit_with_constant(as, X86_SHR | WIDE, in_register(reg), COLOUR_BITS);
    if (set & BARRIER_LOAD_FORWARDING)
        jump_if_set(e, &gc_barriers.forwarding.active, load_path(e, emit_forwarding_test, slot, reg, back)->entry);
    label_bind(as, back);
    emit_move(e, out, reg);
    if (barrier_is_narrow(set) && !(set & BARRIER_ANY_LOAD) && !is_weak)
        e->zero_flag = (ZeroFlag){e->node, as->bytes.count};
}

void emit_load_object(Emitter *e) {
    e->graph->objects.items[e->node->value].is_kept = true;
    emit_load_reference(e, at_target((Target){.object = (int32_t)e->node->value}));
}

// ---- Storing one. ----

static X86Opcode reference_width(void) { return barrier_is_narrow(gc_barriers.set) ? 0 : WIDE; }

static void emit_slow_store(Emitter *e, const SidePath *path) {
    if ((gc_barriers.set & BARRIER_ANY_STORE & ~BARRIER_STORE_CARD) == BARRIER_STORE_SNAPSHOT) {
        emit_with_constant(&e->as, X86_CMP | reference_width(), path->operand, 0);
        emit_jump(&e->as, CC_E, path->back);
    }
    call_barrier(e, helpers.store_barrier, gc_barriers.set, path->operand);
    emit_jump(&e->as, CC_ALWAYS, path->back);
}

static void prepare_store(Emitter *e, Operand slot) {
    Assembler *as = &e->as;
    BarrierSet set = gc_barriers.set;
    // A snapshot is of the old value, and that is null.
    if (e->node->is_initializing) set &= ~(BarrierSet)BARRIER_STORE_SNAPSHOT;
    if (!(set & BARRIER_ANY_STORE & ~BARRIER_STORE_CARD)) return;
    SidePath *path = side_path(e, emit_slow_store);
    path->operand = slot;
    if (set & BARRIER_STORE_SNAPSHOT) jump_if_set(e, &gc_barriers.snapshot.active, path->entry);
    if (set & BARRIER_STORE_FIELD_LOG) {
        // Four bytes of the table are read, so that `bt` can take the bit's number modulo 32.
        emit_op(as, X86_LEA | WIDE, RAX, slot);
        emit_with_constant(as, X86_SHR | WIDE, in_register(RAX), LOGGED_BIT_SHIFT);
        emit_move(e, RDX, RAX);
        emit_with_constant(as, X86_SHR | WIDE, in_register(RDX), 5);
        emit_with_constant(as, X86_SHL | WIDE, in_register(RDX), 2);
        emit_op(as, X86_ADD | WIDE, RDX, at_address(&gc_barriers.field_log.bias));
        emit_op(as, X86_LOAD, RDX, at_offset(RDX, 0));
        emit_op(as, X86_BT, RAX, in_register(RDX));
        emit_jump(as, CC_AE, path->entry);
    }
    if (set & BARRIER_STORE_COLOUR) {
        emit_op(as, X86_LOAD | WIDE, RAX, slot);
        emit_op(as, X86_TEST | WIDE, RAX, at_address(&gc_barriers.colours.bad_for_store));
        emit_jump(as, CC_NE, path->entry);
    }
    label_bind(as, path->back);
}

// Returns the register that has the input as the heap holds it.
static Location encode_reference(Emitter *e, uint32_t input, Location scratch) {
    BarrierSet set = gc_barriers.set;
    emit_input_to(e, scratch, input);
    if (barrier_is_narrow(set) && !node_is_constant(e->node->inputs[input]))
        emit_with_constant(&e->as, X86_SHR | WIDE, in_register(scratch), NARROW_SHIFT);
    if (set & BARRIER_COLOURED) {
        emit_with_constant(&e->as, X86_SHL | WIDE, in_register(scratch), COLOUR_BITS);
        emit_op(&e->as, X86_OR | WIDE, scratch, at_address(&gc_barriers.colours.good));
    }
    return scratch;
}

// It leaves RAX alone.
static void mark_card(Emitter *e, Operand slot) {
    if (!(gc_barriers.set & BARRIER_STORE_CARD)) return;
    emit_op(&e->as, X86_LEA | WIDE, RDX, slot);
    emit_with_constant(&e->as, X86_SHR | WIDE, in_register(RDX), CARD_SHIFT);
    emit_op(&e->as, X86_ADD | WIDE, RDX, at_address(&gc_barriers.cards.bias));
    emit_immediate(&e->as, X86_STORE8_IMMEDIATE, 0, at_offset(RDX, 0), 1, CARD_DIRTY);
}

static void emit_store_reference(Emitter *e, Operand slot) {
    prepare_store(e, slot);
    emit_op(&e->as, X86_STORE | reference_width(), encode_reference(e, 2, RAX), slot);
    bool is_spared = e->node->is_initializing && gc_barriers.cards.spare_new_objects;
    if (!node_is_constant(e->node->inputs[2]) && !is_spared) mark_card(e, slot);
}

// ---- Numbers. ----

static void emit_load(Emitter *e, Operand place) {
    static const X86Opcode opcodes['Z' + 1] = {
        ['Z'] = X86_MOVSX8,      ['B'] = X86_MOVSX8, ['C'] = X86_MOVZX16,
        ['S'] = X86_MOVSX16,     ['I'] = X86_LOAD,   ['J'] = X86_LOAD | WIDE,
        ['F'] = X86_MOVD_TO_XMM, ['D'] = X86_MOVSD,  [ACCESS_POINTER] = X86_LOAD | WIDE,
    };
    X86Opcode opcode = opcodes[e->node->detail];
    if (opcode)
        emit_op(&e->as, opcode, result_at(e), place);
    else
        emit_load_reference(e, place);
}

static void emit_store(Emitter *e, Operand place) {
    const Node *value = e->node->inputs[2];
    char letter = (char)e->node->detail;
    if (letter == 'L') return emit_store_reference(e, place);
    size_t size = (size_t)1 << type_size_shift(letter);
    X86Opcode width = size == 8 ? WIDE : size == 2 ? HALF : 0;
    if (node_is_constant(value))
        emit_immediate(&e->as, size == 1 ? X86_STORE8_IMMEDIATE : X86_STORE_IMMEDIATE | width, 0, place, MIN(size, 4),
                       value->value);
    else if (type_is_real(value->type))
        emit_op(&e->as, letter == 'F' ? single(X86_STORE_SD) : X86_STORE_SD, input_at(e, 2), place);
    else
        emit_op(&e->as, size == 1 ? X86_STORE8 : X86_STORE | width, input_at(e, 2), place);
}

// ---- Atomic updates. ----

static void emit_update(Emitter *e, Operand place) {
    const Node *node = e->node;
    bool of_reference = node->type == TYPE_REFERENCE, compares = node->kind == N_COMPARE_AND_EXCHANGE;
    X86Opcode width = of_reference ? reference_width() : width_of(node->type);
    if (of_reference) {
        prepare_store(e, place);
        encode_reference(e, 2, RAX);
        if (compares) encode_reference(e, 3, RDX);
    } else {
        emit_input_to(e, RAX, 2);
        if (compares) emit_input_to(e, RDX, 3);
    }
    X86Opcode opcode = compares ? X86_CMPXCHG | LOCKED : node->kind == N_EXCHANGE ? X86_XCHG : X86_XADD | LOCKED;
    emit_op(&e->as, opcode | width, compares ? RDX : RAX, place);
    if (of_reference) mark_card(e, place);
    if (of_reference && !width) emit_with_constant(&e->as, X86_SHL | WIDE, in_register(RAX), NARROW_SHIFT);
    emit_move(e, result_at(e), RAX);
}

void emit_access(Emitter *e) {
    Node *node = e->node;
    Location index = input_at(e, 1);
    Operand place = index == NOWHERE ? at_offset(input_at(e, 0), access_offset(node))
                                     : at_indexed(input_at(e, 0), index, node->shift, node->value);
    uint32_t start = e->as.bytes.count;
    if (node->kind == N_LOAD)
        emit_load(e, place);
    else if (node->kind == N_STORE)
        emit_store(e, place);
    else
        emit_update(e, place);
    if (node->state)
        LIST_PUSH(e->graph, &e->machine->faults, (PendingFault){start, e->as.bytes.count, &exit_label(e)->offset});
}
