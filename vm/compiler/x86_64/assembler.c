#include "vm/compiler/x86_64/assembler.h"

// It always writes eight bytes, of which `count` stay.
void emit_bytes(Assembler *as, uint64_t value, size_t count) {
    while (as->bytes.count + sizeof value > as->bytes.capacity)
        as->bytes.items = graph_grow(as->graph, as->bytes.items, &as->bytes.capacity, 1);
    memcpy(as->bytes.items + as->bytes.count, &value, sizeof value);
    as->bytes.count += (uint32_t)count;
}

void emit_distance(Assembler *as, Target target, uint32_t from) {
    LIST_PUSH(as->graph, &as->fixups, (Fixup){as->bytes.count, from, target});
    emit_bytes(as, 0, 4);
}

// ---- The common form. ----

typedef struct {
    uint8_t prefix; // Or zero.
    uint8_t map;    // 0 for no escape; 1 for 0F; 2 for 0F 38; 3 for 0F 3A.
    uint8_t last;
} OpcodeParts;

static OpcodeParts take_apart(X86Opcode opcode) {
    uint32_t lead = (uint32_t)opcode >> 8;
    uint8_t map = (lead & 0xFFFF) == 0x0F38 ? 2 : (lead & 0xFFFF) == 0x0F3A ? 3 : (lead & 0xFF) == 0x0F;
    return (OpcodeParts){(uint8_t)(lead >> 8 * MIN(map, 2)), map, (uint8_t)opcode};
}

// The fourth bits of the three register numbers, as the REX prefix has them.
static unsigned high_bits(Location reg, Operand operand) {
    return (reg & 8) >> 1 | (operand.index == NOWHERE ? 0 : (operand.index & 8) >> 2) |
           (operand.base == NOWHERE ? 0 : (operand.base & 8) >> 3);
}

// The ModRM byte, and the SIB byte and displacement that it may announce.
static void emit_operands(Assembler *as, Location reg, Operand operand, size_t immediate_size) {
    enum { HAS_SIB = 4, NO_INDEX = 4, NO_BASE = 5 };
    unsigned field = (reg & 7U) << 3, base = operand.base & 7U;
    if (operand.form == OPERAND_REGISTER) return emit_bytes(as, 0xC0 | field | base, 1);
    if (operand.form == OPERAND_TARGET) {
        emit_bytes(as, field | NO_BASE, 1);
        return emit_distance(as, operand.target, as->bytes.count + 4 + (uint32_t)immediate_size);
    }
    // The numbers of RSP and RBP have other meanings here, and so have those of R12 and R13.
    bool has_base = operand.base != NOWHERE, has_sib = !has_base || operand.index != NOWHERE || base == HAS_SIB;
    unsigned mode = !has_base || (operand.offset == 0 && base != NO_BASE) ? 0
                    : operand.offset == (int8_t)operand.offset            ? 1
                                                                          : 2;
    emit_bytes(as, mode << 6 | field | (has_sib ? HAS_SIB : base), 1);
    if (has_sib)
        emit_bytes(as,
                   (unsigned)operand.shift << 6 | (operand.index == NOWHERE ? NO_INDEX : operand.index & 7U) << 3 |
                       (has_base ? base : NO_BASE),
                   1);
    emit_bytes(as, (uint32_t)operand.offset, mode == 2 || !has_base ? 4 : mode);
}

static void emit_opcode(Assembler *as, X86Opcode opcode, unsigned rex) {
    static const uint16_t escapes[] = {0, 0x0F, 0x380F, 0x3A0F};
    OpcodeParts parts = take_apart(opcode);
    if (opcode & WIDE) rex |= 0x48;
    if (opcode & LOCKED) emit_bytes(as, 0xF0, 1);
    if (opcode & HALF) emit_bytes(as, 0x66, 1);
    if (parts.prefix) emit_bytes(as, parts.prefix, 1);
    if (rex) emit_bytes(as, 0x40 | rex, 1);
    emit_bytes(as, escapes[parts.map], MIN(parts.map, 2));
    emit_bytes(as, parts.last, 1);
}

static Location register_field(X86Opcode opcode, Location reg) {
    return opcode & EXTENSION(0) ? (Location)(opcode >> 32 & 7) : reg;
}

void emit_immediate(Assembler *as, X86Opcode opcode, Location reg, Operand operand, size_t size, int64_t immediate) {
    // Without a REX prefix, the bytes of RSP to RDI would be AH to BH.
    bool needs_rex = opcode & BYTE_OPERAND && (reg >= RSP || (operand.form == OPERAND_REGISTER && operand.base >= RSP));
    reg = register_field(opcode, reg);
    emit_opcode(as, opcode, high_bits(reg, operand) | (needs_rex ? 0x40 : 0));
    emit_operands(as, reg, operand, size);
    emit_bytes(as, (uint64_t)immediate, size);
}

void emit_op(Assembler *as, X86Opcode opcode, Location reg, Operand operand) {
    emit_immediate(as, opcode, reg, operand, 0, 0);
}

// The prefix packs REX, the mandatory prefix and the escape, with some of its fields inverted. `second` is register 0
// where the instruction has no such operand.
void emit_vex(Assembler *as, X86Opcode opcode, Location reg, Location second, Operand operand) {
    OpcodeParts parts = take_apart(opcode);
    reg = register_field(opcode, reg);
    unsigned prefix = parts.prefix == 0x66 ? 1 : parts.prefix == 0xF3 ? 2 : parts.prefix == 0xF2 ? 3 : 0;
    unsigned tail = (~second & 15U) << 3 | (opcode & VECTOR_256 ? 4 : 0) | prefix, high = high_bits(reg, operand);
    if (parts.map == 1 && (high & 3) == 0 && !(opcode & WIDE))
        emit_bytes(as, 0xC5 | ((~high & 4) << 5 | tail) << 8, 2);
    else
        emit_bytes(as, 0xC4 | ((~high & 7) << 5 | parts.map) << 8 | ((opcode & WIDE ? 0x80 : 0) | tail) << 16, 3);
    emit_bytes(as, parts.last, 1);
    emit_operands(as, reg, operand, 0);
}

void emit_with_constant(Assembler *as, X86Opcode opcode, Operand operand, int64_t constant) {
    assert(fits_32_bits(constant));
    X86Opcode rest = opcode & ~(X86Opcode)0xFF;
    if (opcode & EXTENSION(0)) return emit_immediate(as, rest | 0xC1, 0, operand, 1, constant);
    bool is_small = constant == (int8_t)constant;
    emit_immediate(as, rest | (is_small ? 0x83 : 0x81) | EXTENSION(opcode >> 3 & 7), 0, operand, is_small ? 1 : 4,
                   constant);
}

void emit_plus_register(Assembler *as, X86Opcode opcode, Location reg) {
    emit_opcode(as, opcode + (reg & 7U), (reg & 8U) >> 3);
}

void emit_load_constant(Assembler *as, Location reg, int64_t constant) {
    enum { MOVE_IMMEDIATE = 0xB8 };
    bool is_unsigned = constant == (uint32_t)constant;
    if (!is_unsigned && fits_32_bits(constant))
        return emit_immediate(as, X86_STORE_IMMEDIATE | WIDE, 0, in_register(reg), 4, constant);
    emit_plus_register(as, MOVE_IMMEDIATE | (is_unsigned ? 0 : WIDE), reg);
    emit_bytes(as, (uint64_t)constant, is_unsigned ? 4 : 8);
}

// ---- Jumps. ----

Label *label_new(Assembler *as) {
    Label *label = GRAPH_NEW(as->graph, Label, 1);
    label->offset = -1;
    return label;
}

void label_bind(Assembler *as, Label *label) { label->offset = (int32_t)as->bytes.count; }

uint32_t emit_short_jump(Assembler *as, ConditionCode condition) {
    emit_bytes(as, condition == CC_ALWAYS ? 0xEB : 0x70 + condition, 2);
    return as->bytes.count;
}

void land_short_jump(Assembler *as, uint32_t jump) {
    assert(as->bytes.count - jump <= INT8_MAX);
    as->bytes.items[jump - 1] = (uint8_t)(as->bytes.count - jump);
}

static void emit_with_distance(Assembler *as, unsigned opcode, Target target) {
    emit_bytes(as, opcode, opcode > 0xFF ? 2 : 1);
    emit_distance(as, target, as->bytes.count + 4);
}

void emit_jump(Assembler *as, ConditionCode condition, const Label *label) {
    int32_t distance = label->offset - (int32_t)(as->bytes.count + 2);
    if (label->offset < 0 || distance < INT8_MIN)
        return emit_with_distance(as, condition == CC_ALWAYS ? 0xE9 : 0x0F | (0x80U + condition) << 8,
                                  (Target){.label = label});
    uint32_t end = emit_short_jump(as, condition);
    as->bytes.items[end - 1] = (uint8_t)distance;
}

void emit_jump_to(Assembler *as, const void *address) { emit_with_distance(as, 0xE9, (Target){.address = address}); }
void emit_call_to(Assembler *as, const void *address) { emit_with_distance(as, 0xE8, (Target){.address = address}); }

void emit_alignment(Assembler *as, uint32_t alignment) {
    static const uint64_t nops[] = {0, 0x90, 0x9066, 0x1F0F, 0x401F0F, 0x441F0F, 0x441F0F66, 0x801F0F, 0x841F0F};
    for (uint32_t gap; (gap = -as->bytes.count & (alignment - 1));) emit_bytes(as, nops[MIN(gap, 8)], MIN(gap, 8));
}

void assembler_finish(const Assembler *as, uint8_t *out, const uint8_t *address) {
    memcpy(out, as->bytes.items, as->bytes.count);
    FOR_EACH(fixup, as->fixups) {
        Target target = fixup.target;
        assert(!target.label || target.label->offset >= 0);
        const uint8_t *to = target.label     ? address + target.label->offset
                            : target.address ? target.address
                                             : (const uint8_t *)as->graph->objects.items[target.object].cell;
        intptr_t distance = (intptr_t)to - (intptr_t)(address + fixup.from);
        assert(fits_32_bits(distance));
        memcpy(out + fixup.at, &(int32_t){(int32_t)distance}, sizeof(int32_t));
    }
}
