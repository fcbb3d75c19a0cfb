#include "classfile/bytecode.h"

#include "classfile/descriptor.h"
#include "classfile/reader.h"

const OpcodeInfo opcode_info[OPCODE_COUNT] = {
#define X(NAME, mnemonic, length, pops, pushes, flow) {mnemonic, pops, pushes, length, FLOW_##flow},
    OPCODES(X)
#undef X
};

unsigned opcode_effect_slots(const char *effect) {
    unsigned slots = 0;
    for (; *effect && *effect != '*'; effect++) slots += type_slots(*effect);
    return slots;
}

static int32_t s32_at(const uint8_t *bytes) { return (int32_t)big_endian_u4(bytes); }

static bool names_local(Opcode opcode) {
    return (opcode >= OP_ILOAD && opcode <= OP_ALOAD) || (opcode >= OP_ISTORE && opcode <= OP_ASTORE) ||
           opcode == OP_RET;
}

static bool decode_wide(const MethodCode *code, Bytecode *out) {
    const uint8_t *at = code->bytes + out->bci;
    if (code->length - out->bci < 4) return false;
    out->opcode = at[1];
    out->index = big_endian_u2(at + 2);
    out->next = out->bci + 4;
    if (out->opcode != OP_IINC) return names_local(out->opcode);
    if (code->length - out->bci < 6) return false;
    out->value = (int16_t)big_endian_u2(at + 4);
    out->next += 2;
    return true;
}

// After padding come the default, then the bounds and a table of offsets, or a count and pairs of key and offset.
static bool decode_switch(const MethodCode *code, Bytecode *out) {
    bool table = out->opcode == OP_TABLESWITCH;
    int64_t start = (int64_t)align_up(out->bci + 1, 4), header = table ? 12 : 8;
    if (start + header > code->length) return false;
    const uint8_t *at = code->bytes + start;
    int64_t count = table ? (int64_t)s32_at(at + 8) - s32_at(at + 4) + 1 : s32_at(at + 4);
    int64_t end = start + header + count * (table ? 4 : 8);
    if (count < (table ? 1 : 0) || end > code->length) return false;
    out->target = out->bci + (uint32_t)s32_at(at);
    out->cases = at + 4;
    out->value = (int32_t)count;
    out->next = (uint32_t)end;
    return true;
}

SwitchCase bytecode_switch_case(const Bytecode *instruction, int32_t number) {
    const uint8_t *cases = instruction->cases;
    size_t n = (size_t)number;
    if (instruction->opcode == OP_TABLESWITCH)
        return (SwitchCase){s32_at(cases) + number, instruction->bci + (uint32_t)s32_at(cases + 8 + 4 * n)};
    return (SwitchCase){s32_at(cases + 4 + 8 * n), instruction->bci + (uint32_t)s32_at(cases + 8 + 8 * n)};
}

// iload_0 to aload_3, and the stores likewise, come in five groups of four.
static void decode_short_local(Bytecode *out, Opcode first_short, Opcode first_general) {
    out->index = (out->opcode - first_short) % 4;
    out->opcode = first_general + (out->opcode - first_short) / 4;
}

static bool decode_operands(const uint8_t *at, Bytecode *out) {
    Opcode opcode = out->opcode;
    switch (opcode) {
    case OP_ICONST_M1 ... OP_ICONST_5: out->opcode = OP_SIPUSH, out->value = (int)opcode - OP_ICONST_0; break;
    case OP_BIPUSH: out->opcode = OP_SIPUSH, out->value = (int32_t)(int8_t)at[1]; break;
    case OP_SIPUSH: out->value = (int16_t)big_endian_u2(at + 1); break;
    case OP_ILOAD_0 ... OP_ALOAD_3: decode_short_local(out, OP_ILOAD_0, OP_ILOAD); break;
    case OP_ISTORE_0 ... OP_ASTORE_3: decode_short_local(out, OP_ISTORE_0, OP_ISTORE); break;
    case OP_LDC:
    case OP_ILOAD ... OP_ALOAD:
    case OP_ISTORE ... OP_ASTORE:
    case OP_RET: out->index = at[1]; break;
    case OP_LDC_W: out->opcode = OP_LDC, out->index = big_endian_u2(at + 1); break;
    case OP_IINC: out->index = at[1], out->value = (int32_t)(int8_t)at[2]; break;
    case OP_NEWARRAY: out->value = at[1]; break;
    case OP_IFEQ ... OP_JSR:
    case OP_IFNULL:
    case OP_IFNONNULL: out->target = out->bci + (uint32_t)(int16_t)big_endian_u2(at + 1); break;
    case OP_GOTO_W:
    case OP_JSR_W:
        out->opcode = opcode == OP_GOTO_W ? OP_GOTO : OP_JSR;
        out->target = out->bci + (uint32_t)s32_at(at + 1);
        break;
    case OP_MULTIANEWARRAY: out->index = big_endian_u2(at + 1), out->value = at[3]; break;
    case OP_INVOKEINTERFACE: out->index = big_endian_u2(at + 1), out->value = at[3]; return at[4] == 0;
    case OP_INVOKEDYNAMIC: out->index = big_endian_u2(at + 1); return big_endian_u2(at + 3) == 0;
    default:
        if (opcode_info[opcode].length == 3) out->index = big_endian_u2(at + 1);
    }
    return true;
}

bool bytecode_decode(const MethodCode *code, uint32_t bci, Bytecode *out) {
    if (bci >= code->length || code->bytes[bci] >= OPCODE_COUNT) return false;
    Opcode opcode = code->bytes[bci];
    *out = (Bytecode){.opcode = opcode, .bci = bci, .next = bci + opcode_info[opcode].length};
    if (opcode == OP_WIDE) return decode_wide(code, out);
    if (opcode_info[opcode].flow == FLOW_SWITCH) return decode_switch(code, out);
    return out->next <= code->length && decode_operands(code->bytes + bci, out);
}

StackShuffle bytecode_shuffle(Opcode opcode) {
    static const StackShuffle from_pop_to_swap[] = {
        {1, ""}, {2, ""}, {1, "00"}, {2, "101"}, {3, "2012"}, {2, "0101"}, {3, "12012"}, {4, "230123"}, {2, "10"},
    };
    return from_pop_to_swap[opcode - OP_POP];
}
