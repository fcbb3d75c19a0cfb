// Arithmetic. Most instructions overwrite their first operand, so that is first moved to the result's register.
#include <math.h>

#include "vm/compiler/x86_64/emitter.h"

// Puts the first operand into the result's register, and returns where the second is then.
static Location prepare_operands(Emitter *e, Location scratch) {
    Location out = result_at(e), a = input_at(e, 0), b = input_at(e, 1);
    if (out == b && out != a) {
        if (node_is(e->node, COMMUTES)) return a;
        emit_move(e, scratch, b);
        b = scratch;
    }
    emit_move(e, out, a);
    return b;
}

static void emit_on_result(Emitter *e, X86Opcode opcode) {
    emit_move(e, result_at(e), input_at(e, 0));
    emit_op(&e->as, opcode | width_of(e->node->type), 0, in_register(result_at(e)));
}

// ---- Integers. ----

static void emit_binary(Emitter *e, X86Opcode opcode) {
    const Node *right = e->node->inputs[1];
    X86Opcode width = width_of(e->node->type);
    Location out = result_at(e), a = input_at(e, 0), b = input_at(e, 1);
    if (opcode == X86_ADD && out != a && out != b)
        return emit_op(&e->as, X86_LEA | width, out, at_indexed(a, b, 0, b == NOWHERE ? right->value : 0));
    if (opcode == X86_IMUL && b == NOWHERE)
        return emit_immediate(&e->as, X86_IMUL_IMMEDIATE | width, out, in_register(a), 4, right->value);
    b = prepare_operands(e, RAX);
    if (b == NOWHERE)
        emit_with_constant(&e->as, opcode | width, in_register(out), right->value);
    else
        emit_op(&e->as, opcode | width, out, in_register(b));
    if (opcode != X86_IMUL) e->zero_flag = (ZeroFlag){e->node, e->as.bytes.count};
}

// The processor uses only the low bits of a distance, as Java does. Without BMI2 it must be in CL.
static void emit_shift(Emitter *e, X86Opcode opcode, X86Opcode with_bmi2) {
    X86Opcode width = width_of(e->node->type);
    Location out = result_at(e), a = input_at(e, 0), distance = input_at(e, 1);
    if (distance == NOWHERE) {
        emit_move(e, out, a);
        return emit_with_constant(&e->as, opcode | width, in_register(out),
                                  e->node->inputs[1]->value & (width ? 63 : 31));
    }
    if (features.bmi2 && with_bmi2) return emit_vex(&e->as, with_bmi2 | width, out, distance, in_register(a));
    emit_move(e, RAX, a);
    emit_move(e, RDX, RCX);
    emit_move(e, RCX, distance);
    emit_op(&e->as, opcode | width, 0, in_register(RAX));
    emit_move(e, RCX, RDX);
    emit_move(e, out, RAX);
}

// The processor traps where the smallest dividend is divided by -1, and Java wraps around.
static void emit_division(Emitter *e) {
    Assembler *as = &e->as;
    X86Opcode width = width_of(e->node->type);
    emit_move(e, RAX, input_at(e, 0));
    emit_with_constant(as, X86_CMP | width, in_register(input_at(e, 1)), -1);
    uint32_t ordinary = emit_short_jump(as, CC_NE);
    emit_op(as, X86_NEG | width, 0, in_register(RAX));
    emit_load_constant(as, RDX, 0);
    uint32_t done = emit_short_jump(as, CC_ALWAYS);
    land_short_jump(as, ordinary);
    emit_bytes(as, width ? X86_CQO : X86_CDQ, width ? 2 : 1);
    emit_op(as, X86_IDIV | width, 0, in_register(input_at(e, 1)));
    land_short_jump(as, done);
    emit_move(e, result_at(e), e->node->kind == N_DIV ? RAX : RDX);
}

static void emit_high_product(Emitter *e, X86Opcode opcode) {
    emit_move(e, RAX, input_at(e, 0));
    emit_op(&e->as, opcode | WIDE, 0, in_register(input_at(e, 1)));
    emit_move(e, result_at(e), RDX);
}

static void emit_select(Emitter *e) {
    const Node *node = e->node;
    ConditionCode condition = emit_test(e);
    Location out = result_at(e);
    if (node_is_constant(node->inputs[2]) && node_is_constant(node->inputs[3]) &&
        (node->inputs[2]->value | node->inputs[3]->value) == 1 && node->inputs[2]->value != node->inputs[3]->value) {
        emit_op(&e->as, X86_SET + (condition ^ node_equals(node->inputs[2], 0)), 0, in_register(RAX));
        return emit_op(&e->as, X86_MOVZX8, out, in_register(RAX));
    }
    bool has_first = input_at(e, 2) == out;
    Location other = input_at(e, 2 + has_first);
    if (other == NOWHERE) emit_input_to(e, other = RAX, 2 + has_first);
    emit_input_to(e, out, 3 - has_first);
    emit_op(&e->as, (X86_CMOV + (condition ^ has_first)) | WIDE, out, in_register(other));
}

// ---- Floating point. ----

static X86Opcode for_type(Type type, X86Opcode for_doubles) {
    return type == TYPE_FLOAT ? single(for_doubles) : for_doubles;
}

static void emit_real_binary(Emitter *e, X86Opcode opcode) {
    Location b = prepare_operands(e, XMM15);
    emit_op(&e->as, for_type(e->node->type, opcode), result_at(e),
            b == NOWHERE ? literal(e, e->node->inputs[1]->value) : in_register(b));
}

static void emit_with_sign_bit(Emitter *e, X86Opcode opcode, bool inverted) {
    int64_t sign = e->node->type == TYPE_FLOAT ? (int64_t)1 << 31 : INT64_MIN;
    emit_move(e, result_at(e), input_at(e, 0));
    emit_op(&e->as, opcode, result_at(e), literal(e, inverted ? ~sign : sign));
}

// The C library may lie too far away for a direct call.
static double double_remainder(double a, double b) { return fmod(a, b); }
static float float_remainder(float a, float b) { return fmodf(a, b); }

static void emit_real_remainder(Emitter *e) {
    emit_input_to(e, XMM15, 1);
    emit_input_to(e, XMM0, 0);
    emit_move(e, XMM0 + 1, XMM15);
    emit_c_call(e, e->node->type == TYPE_FLOAT ? (const void *)float_remainder : (const void *)double_remainder);
    emit_move(e, result_at(e), XMM0);
}

static void emit_fused_multiply_add(Emitter *e) {
    emit_move(e, XMM15, input_at(e, 2));
    emit_vex(&e->as, X86_VFMADD231SS | width_of(e->node->type), XMM15, input_at(e, 0), in_register(input_at(e, 1)));
    emit_move(e, result_at(e), XMM15);
}

// The processor gives the smallest integer for whatever does not fit. Java wants 0 for NaN, and else the nearest.
static void emit_saturation(Emitter *e, const SidePath *path) {
    Assembler *as = &e->as;
    emit_op(as, e->node->inputs[0]->type == TYPE_FLOAT ? X86_UCOMISS : X86_UCOMISD, input_at(e, 0), literal(e, 0));
    uint32_t is_number = emit_short_jump(as, CC_NP);
    emit_load_constant(as, result_at(e), 0);
    land_short_jump(as, is_number);
    emit_jump(as, CC_B, path->back);
    emit_op(as, X86_NOT | width_of(e->node->type), 0, in_register(result_at(e)));
    emit_jump(as, CC_ALWAYS, path->back);
}

// A scalar instruction keeps the rest of its register, and so would wait for whatever last wrote that.
static void emit_conversion(Emitter *e) {
    Assembler *as = &e->as;
    Type from = e->node->inputs[0]->type, to = e->node->type;
    Location out = result_at(e), in = input_at(e, 0);
    if (type_is_real(from) && type_is_real(to)) {
        emit_move(e, out, in);
        emit_op(as, for_type(from, X86_CVTSD2SS), out, in_register(out));
    } else if (type_is_real(to)) {
        emit_op(as, X86_XORPS, out, in_register(out));
        emit_op(as, for_type(to, X86_CVTSI2SD) | width_of(from), out, in_register(in));
    } else if (type_is_real(from)) {
        SidePath *path = side_path(e, emit_saturation);
        emit_op(as, for_type(from, X86_CVTTSD2SI) | width_of(to), out, in_register(in));
        emit_with_constant(as, X86_CMP | width_of(to), in_register(out), 1); // Only the smallest overflows.
        emit_jump(as, CC_O, path->entry);
        label_bind(as, path->back);
    } else {
        emit_op(as, to == TYPE_LONG ? X86_MOVSXD : X86_LOAD, out, in_register(in));
    }
}

static void emit_real_arithmetic(Emitter *e) {
    Location out = result_at(e);
    switch (e->node->kind) {
    case N_ADD: return emit_real_binary(e, X86_ADDSD);
    case N_SUB: return emit_real_binary(e, X86_SUBSD);
    case N_MUL: return emit_real_binary(e, X86_MULSD);
    case N_DIV: return emit_real_binary(e, X86_DIVSD);
    case N_REM: return emit_real_remainder(e);
    case N_NEG: return emit_with_sign_bit(e, X86_XORPS, false);
    case N_ABS: return emit_with_sign_bit(e, X86_ANDPS, true);
    case N_FMA: return emit_fused_multiply_add(e);
    case N_BITCAST: return emit_op(&e->as, X86_MOVD_TO_XMM | width_of(e->node->type), out, in_register(input_at(e, 0)));
    default: break;
    }
    enum { NO_EXCEPTIONS = 8 };
    emit_move(e, out, input_at(e, 0));
    if (e->node->kind == N_SQRT)
        emit_op(&e->as, X86_SQRTSD, out, in_register(out));
    else
        emit_immediate(&e->as, X86_ROUNDSD, out, in_register(out), 1, e->node->detail | NO_EXCEPTIONS);
}

void emit_arithmetic(Emitter *e) {
    Assembler *as = &e->as;
    const Node *node = e->node;
    if (node->kind == N_CONVERT) return emit_conversion(e);
    if (type_is_real(node->type)) return emit_real_arithmetic(e);
    Location out = result_at(e), in = input_at(e, 0);
    X86Opcode width = width_of(node->inputs[0]->type);
    switch (node->kind) {
    case N_ADD: return emit_binary(e, X86_ADD);
    case N_SUB: return emit_binary(e, X86_SUB);
    case N_MUL: return emit_binary(e, X86_IMUL);
    case N_AND: return emit_binary(e, X86_AND);
    case N_OR: return emit_binary(e, X86_OR);
    case N_XOR: return emit_binary(e, X86_XOR);
    case N_NEG: return emit_on_result(e, X86_NEG);
    case N_DIV:
    case N_REM: return emit_division(e);
    case N_SHL: return emit_shift(e, X86_SHL, X86_SHLX);
    case N_SHR: return emit_shift(e, X86_SAR, X86_SARX);
    case N_USHR: return emit_shift(e, X86_SHR, X86_SHRX);
    case N_ROTATE_LEFT: return emit_shift(e, X86_ROL, 0);
    case N_MUL_HIGH: return emit_high_product(e, X86_IMUL_WIDE);
    case N_MUL_HIGH_UNSIGNED: return emit_high_product(e, X86_MUL_WIDE);
    case N_BIT_COUNT: return emit_op(as, X86_POPCNT | width, out, in_register(in));
    case N_LEADING_ZEROS: return emit_op(as, X86_LZCNT | width, out, in_register(in));
    case N_TRAILING_ZEROS: return emit_op(as, X86_TZCNT | width, out, in_register(in));
    case N_REVERSE_BYTES: emit_move(e, out, in); return emit_plus_register(as, X86_BSWAP | width, out);
    case N_NARROW:
        return emit_op(as,
                       node->detail == 'B'   ? X86_MOVSX8
                       : node->detail == 'S' ? X86_MOVSX16
                                             : X86_MOVZX16,
                       out, in_register(in));
    case N_BITCAST: return emit_op(as, X86_MOVD_FROM_XMM | width, in, in_register(out));
    case N_SELECT: return emit_select(e);
    case N_SHAPE:
        emit_op(as, X86_LOAD, out, at_offset(in, 4));
        return emit_with_constant(as, X86_SHR, in_register(out), HEADER_SHAPE_SHIFT - 32);
    default: panic("no code for a node of kind %d", node->kind);
    }
}
