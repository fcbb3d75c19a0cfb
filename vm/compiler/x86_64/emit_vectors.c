// The code of a VECTOR_LOOP, in AVX2. The node counts as a call of C, so all that C may overwrite is its own.
//
// RDX points to the node's inputs. RAX counts the rounds up to zero, and each access has a register that points behind
// its last element. A value of four bytes has half of a register if the loop also has some of eight.
#include "vm/compiler/passes/vector_loop.h"
#include "vm/compiler/x86_64/emitter.h"

static const Location pointer_registers[] = {RCX, RSI, RDI, R8, R9, R10, R11};

enum { SPARE = XMM15, SECOND_SPARE = XMM15 - 1 };

static bool is_shift(NodeKind kind) { return kind >= N_SHL && kind <= N_USHR; }
static bool is_access(const VectorStep *step) { return step->kind == N_LOAD || step->kind == N_STORE; }
static bool is_set_up_once(const VectorStep *step) {
    return step->kind == N_PARAMETER || step->kind == N_COPY || step->kind == N_PHI;
}

bool target_vectorizes(const Node *node) {
    Type from = node->input_count > 0 ? node_input(node, 0)->type : TYPE_VOID;
    switch (features.avx2 ? node->kind : N_CONSTANT) {
    case N_LOAD:
    case N_STORE: return strchr("BCSIJFD", node->detail);
    case N_ADD ... N_NEG:
    case N_AND ... N_SHL:
    case N_USHR:
    case N_ABS:
    case N_SQRT:
    case N_NARROW:
    case N_BITCAST: return true;
    case N_SHR: return node->type == TYPE_INT;
    case N_DIV: return type_is_real(node->type);
    case N_CONVERT: return from == TYPE_INT || (type_is_real(from) && type_is_real(node->type));
    case N_SELECT: return from == node->type && from <= TYPE_LONG && node->detail <= IS_LE;
    default: return false;
    }
}

// ---- Registers. A step keeps its own until its last use. What is set up in front of the loop keeps it for good. ----

typedef struct {
    Location value[MOST_VECTOR_STEPS], pointer[MOST_VECTOR_STEPS];
} Registers;

static bool assign(const VectorLoop *loop, Registers *registers) {
    uint32_t last_use[MOST_VECTOR_STEPS] = {0}, busy_until[SECOND_SPARE - XMM0] = {0}, pointers = 0, kept = 0;
    for (uint32_t i = 0; i < loop->count; i++) {
        const VectorStep *step = &loop->steps[i];
        for (uint32_t j = 0; j < step->operand_count; j++)
            last_use[step->operands[j]] = MAX(last_use[step->operands[j]], i);
        if (step->kind == N_PHI) last_use[step->operands[0]] = loop->count;
        if (is_set_up_once(step) && kept == COUNT_OF(busy_until)) return false;
        if (is_set_up_once(step)) registers->value[i] = (Location)(XMM0 + kept++);
    }
    for (uint32_t i = 0; i < loop->count; i++) {
        const VectorStep *step = &loop->steps[i];
        if (is_access(step) && pointers == COUNT_OF(pointer_registers)) return false;
        if (is_access(step)) registers->pointer[i] = pointer_registers[pointers++];
        if (is_set_up_once(step) || step->kind == N_STORE) continue;
        uint32_t free = kept;
        while (free < COUNT_OF(busy_until) && busy_until[free] > i) free++;
        if (free == COUNT_OF(busy_until)) return false;
        busy_until[free] = last_use[i];
        registers->value[i] = (Location)(XMM0 + free);
    }
    return true;
}

bool target_fits_vector_loop(const VectorLoop *loop) { return assign(loop, &(Registers){0}); }

// ---- Steps. A result may have the register of an operand, so each writes it last. ----

typedef struct {
    Emitter *e;
    Assembler *as;
    const VectorLoop *loop;
    Registers registers;
} Vectors;

static X86Opcode size_of(const Vectors *v, Type type) {
    return v->loop->lanes * (width_of(type) ? 8 : 4) == VECTOR_BYTES ? VECTOR_256 : 0;
}

static void emit3(const Vectors *v, X86Opcode opcode, Type type, Location out, Location a, Location b) {
    emit_vex(v->as, opcode | size_of(v, type), out, a, in_register(b));
}

static void emit2(const Vectors *v, X86Opcode opcode, Type type, Location out, Operand in) {
    emit_vex(v->as, opcode | size_of(v, type), out, 0, in);
}

static Location broadcast(const Vectors *v, Type type, Location out, Operand value) {
    emit2(v, width_of(type) ? X86_VPBROADCASTQ : X86_VPBROADCASTD, type, out, value);
    return out;
}

static Location constant(const Vectors *v, Type type, int64_t bits) {
    return broadcast(v, type, SPARE, literal(v->e, bits));
}
static Operand input(uint32_t number) { return at_offset(RDX, number * (int64_t)sizeof(Slot)); }

// The instructions for floats become those for doubles by a prefix.
static X86Opcode for_reals(X86Opcode opcode, Type type) { return type == TYPE_DOUBLE ? opcode | 0x660000 : opcode; }

static X86Opcode opcode_of(NodeKind kind, Type type) {
    static const X86Opcode of_reals[] = {
        [N_ADD] = X86_VADDPS, [N_SUB] = X86_VSUBPS, [N_MUL] = X86_VMULPS, [N_DIV] = X86_VDIVPS};
    static const X86Opcode of_ints[] = {
        [N_ADD] = X86_VPADDD, [N_SUB] = X86_VPSUBD, [N_MUL] = X86_VPMULLD, [N_AND] = X86_VPAND,  [N_OR] = X86_VPOR,
        [N_XOR] = X86_VPXOR,  [N_SHL] = X86_VPSLLV, [N_SHR] = X86_VPSRAV,  [N_USHR] = X86_VPSRLV};
    if (type_is_real(type)) return for_reals(of_reals[kind], type);
    if (type == TYPE_LONG && kind <= N_SUB) return kind == N_ADD ? X86_VPADDQ : X86_VPSUBQ;
    return of_ints[kind] | (is_shift(kind) ? width_of(type) : 0);
}

static void shift_by(const Vectors *v, NodeKind kind, Type type, Location out, Location in, int distance) {
    X86Opcode opcode = (type == TYPE_LONG ? 0x660F73 : 0x660F72) | EXTENSION(kind == N_SHL ? 6 : kind == N_SHR ? 4 : 2);
    emit3(v, opcode, type, 0, out, in);
    emit_bytes(v->as, (uint64_t)distance, 1);
}

// A lane whose distance is too large would become zero, where Java takes the distance's low bits.
static void emit_shift(const Vectors *v, const VectorStep *step, Location out, Location a, Location distance) {
    emit3(v, X86_VPAND, TYPE_INT, SPARE, constant(v, TYPE_INT, step->type == TYPE_INT ? 31 : 63), distance);
    if (step->type == TYPE_LONG) emit2(v, X86_VPMOVSXDQ, TYPE_LONG, SPARE, in_register(SPARE));
    emit3(v, opcode_of(step->kind, step->type), step->type, out, a, SPARE);
}

// AVX2 multiplies only halves of longs: low * low + (high * low + low * high << 32).
static void multiply_longs(const Vectors *v, Location out, Location a, Location b) {
    shift_by(v, N_USHR, TYPE_LONG, SPARE, a, 32);
    shift_by(v, N_USHR, TYPE_LONG, SECOND_SPARE, b, 32);
    emit3(v, X86_VPMULUDQ, TYPE_LONG, SPARE, SPARE, b);
    emit3(v, X86_VPMULUDQ, TYPE_LONG, SECOND_SPARE, SECOND_SPARE, a);
    emit3(v, X86_VPADDQ, TYPE_LONG, SPARE, SPARE, SECOND_SPARE);
    shift_by(v, N_SHL, TYPE_LONG, SPARE, SPARE, 32);
    emit3(v, X86_VPMULUDQ, TYPE_LONG, out, a, b);
    emit3(v, X86_VPADDQ, TYPE_LONG, out, out, SPARE);
}

// The processor asks only "equal" and "greater", and answers with a mask.
static void emit_select(const Vectors *v, const VectorStep *step, Location out, const Location *in) {
    Type type = step->type;
    bool is_opposite = step->detail & 1, is_less = (step->detail & ~1) == IS_LT;
    Location greater = in[is_less], less = in[!is_less], yes = in[2 + is_opposite], no = in[3 - is_opposite];
    if (type == TYPE_INT && step->detail > IS_NE && ((yes == greater && no == less) || (yes == less && no == greater)))
        return emit3(v, yes == greater ? X86_VPMAXSD : X86_VPMINSD, type, out, yes, no);
    X86Opcode compare = step->detail <= IS_NE ? (type == TYPE_INT ? X86_VPCMPEQD : X86_VPCMPEQQ)
                                              : (type == TYPE_INT ? X86_VPCMPGTD : X86_VPCMPGTQ);
    emit3(v, compare, type, SPARE, greater, less);
    emit3(v, X86_VPANDN, type, SECOND_SPARE, SPARE, no);
    emit3(v, X86_VPAND, type, SPARE, SPARE, yes);
    emit3(v, X86_VPOR, type, out, SPARE, SECOND_SPARE);
}

static void emit_conversion(const Vectors *v, const VectorStep *step, Location out, Location in) {
    Type from = v->loop->steps[step->operands[0]].type, to = step->type;
    X86Opcode opcode = from != TYPE_INT   ? for_reals(X86_VCVTPS2PD, from)
                       : to == TYPE_LONG  ? X86_VPMOVSXDQ
                       : to == TYPE_FLOAT ? X86_VCVTDQ2PS
                                          : X86_VCVTDQ2PD;
    emit2(v, opcode, width_of(from) ? from : to, out, in_register(in));
}

static Operand elements_of(const Vectors *v, const VectorStep *step) {
    return at_indexed(v->registers.pointer[step - v->loop->steps], RAX, type_size_shift((char)step->detail), 0);
}

// Packing saturates, so the high bits go first. It works on each half of a register by itself.
static void emit_store(const Vectors *v, const VectorStep *step, Location in) {
    enum { VEXTRACTI128 = 0x660F3A39 };
    int size = 1 << type_size_shift((char)step->detail);
    if (size >= 4) return emit2(v, X86_VSTORE, v->loop->steps[step->operands[0]].type, in, elements_of(v, step));
    emit3(v, X86_VPAND, TYPE_INT, SPARE, constant(v, TYPE_INT, size == 1 ? UINT8_MAX : UINT16_MAX), in);
    emit_vex(v->as, VEXTRACTI128 | VECTOR_256, SPARE, 0, in_register(SECOND_SPARE));
    emit_bytes(v->as, 1, 1);
    emit_vex(v->as, X86_VPACKUSDW, SPARE, SPARE, in_register(SECOND_SPARE));
    if (size == 1) emit_vex(v->as, X86_VPACKUSWB, SPARE, SPARE, in_register(SPARE));
    uint32_t bytes = (uint32_t)size * v->loop->lanes;
    emit_vex(v->as, bytes == 4 ? X86_VSTORE_D : bytes == 8 ? X86_VSTORE_Q : X86_VSTORE, SPARE, 0, elements_of(v, step));
}

static void emit_step(const Vectors *v, const VectorStep *step) {
    Type type = step->type;
    Location out = v->registers.value[step - v->loop->steps], in[4] = {0};
    for (uint32_t i = 0; i < step->operand_count; i++) in[i] = v->registers.value[step->operands[i]];
    int64_t sign = type == TYPE_FLOAT ? (int64_t)1 << 31 : INT64_MIN;
    int letter = step->detail, high_bits = letter == 'B' ? 24 : 16;
    switch (step->kind) {
    case N_LOAD:
        return emit2(v,
                     letter == 'B'   ? X86_VPMOVSXBD
                     : letter == 'S' ? X86_VPMOVSXWD
                     : letter == 'C' ? X86_VPMOVZXWD
                                     : X86_VMOVUPS,
                     type, out, elements_of(v, step));
    case N_STORE: return emit_store(v, step, in[0]);
    case N_SHL ... N_USHR: return emit_shift(v, step, out, in[0], in[1]);
    case N_SELECT: return emit_select(v, step, out, in);
    case N_CONVERT: return emit_conversion(v, step, out, in[0]);
    case N_BITCAST: return emit2(v, X86_VMOVUPS, type, out, in_register(in[0]));
    case N_SQRT: return emit2(v, for_reals(X86_VSQRTPS, type), type, out, in_register(in[0]));
    case N_ABS: return emit3(v, X86_VPANDN, type, out, constant(v, type, sign), in[0]);
    case N_NEG:
        if (type_is_real(type)) return emit3(v, X86_VPXOR, type, out, constant(v, type, sign), in[0]);
        return emit3(v, opcode_of(N_SUB, type), type, out, constant(v, type, 0), in[0]);
    case N_NARROW:
        shift_by(v, N_SHL, type, out, in[0], high_bits);
        return shift_by(v, letter == 'C' ? N_USHR : N_SHR, type, out, out, high_bits);
    default:
        if (step->kind == N_MUL && type == TYPE_LONG) return multiply_longs(v, out, in[0], in[1]);
        return emit3(v, opcode_of(step->kind, type), type, out, in[0], in[1]);
    }
}

// ---- The loop. ----

// RAX has the number of rounds.
static void set_up(const Vectors *v, const VectorStep *step) {
    Location value = v->registers.value[step - v->loop->steps], pointer = v->registers.pointer[step - v->loop->steps];
    if (is_set_up_once(step)) broadcast(v, step->type, value, input(step->input));
    if (step->kind == N_COPY) {
        emit2(v, X86_VPMOVSXBD, TYPE_INT, SPARE, literal(v->e, 0x0706050403020100));
        emit3(v, X86_VPADDD, TYPE_INT, value, value, SPARE);
    }
    if (!is_access(step)) return;
    emit_op(v->as, X86_MOVSXD, pointer, input(step->input + 1U));
    emit_op(v->as, X86_ADD | WIDE, pointer, in_register(RAX));
    emit_op(v->as, X86_LEA | WIDE, pointer,
            at_indexed(NOWHERE, pointer, type_size_shift((char)step->detail), ARRAY_HEADER_SIZE));
    emit_op(v->as, X86_ADD | WIDE, pointer, input(step->input));
}

#define FOR_EACH_STEP(step, loop) \
    for (const VectorStep *step = (loop)->steps; step < (loop)->steps + (loop)->count; step++)

void emit_vector_loop(Emitter *e) {
    const VectorLoop *loop = e->node->vector_loop;
    Vectors v = {.e = e, .as = &e->as, .loop = loop};
    const Location *values = v.registers.value;
    assign(loop, &v.registers);
    emit_store_inputs(e, 0, 0);
    emit_op(v.as, X86_LOAD, RAX, input(0));
    FOR_EACH_STEP(step, loop) set_up(&v, step);
    emit_op(v.as, X86_NEG | WIDE, 0, in_register(RAX));

    Label *round = label_new(v.as);
    emit_alignment(v.as, 32);
    label_bind(v.as, round);
    FOR_EACH_STEP(step, loop) if (!is_set_up_once(step)) emit_step(&v, step);
    FOR_EACH_STEP(step, loop) {
        Location value = values[step - loop->steps];
        if (step->kind == N_PHI) emit2(&v, X86_VMOVUPS, step->type, value, in_register(values[step->operands[0]]));
        if (step->kind == N_COPY) emit3(&v, X86_VPADDD, TYPE_INT, value, value, constant(&v, TYPE_INT, loop->lanes));
    }
    emit_with_constant(v.as, X86_ADD | WIDE, in_register(RAX), loop->lanes);
    emit_jump(v.as, CC_NE, round);

    FOR_EACH_STEP(step, loop) {
        if (step->kind == N_PHI)
            emit2(&v, X86_VSTORE, step->type, values[step - loop->steps],
                  at_offset(RDX, vector_result_offset(loop, step)));
    }
    emit_bytes(v.as, X86_VZEROUPPER, 3); // Or each later SSE instruction would have to keep the upper halves.
}
