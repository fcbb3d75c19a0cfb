// Encoding x86-64 instructions (Intel's manual, volume 2, chapter 2).
//
// Nearly all have one form: prefixes, an opcode, a byte that names a register and a second operand, which is a register
// or memory, and perhaps an immediate. So there is one function for that form, and an instruction is just its opcode.
#pragma once

#include "vm/compiler/x86_64/target.h"

// The manual's bytes: any mandatory prefix, the escape bytes and the opcode. Where the manual writes "/n", the register
// field is part of the opcode, and is given here by EXTENSION.
typedef uint64_t X86Opcode;

#define EXTENSION(n) ((X86Opcode)(8 + (n)) << 32)
#define BYTE_OPERAND ((X86Opcode)1 << 36)
#define WIDE ((X86Opcode)1 << 37) // The operands have 64 bits.
#define HALF ((X86Opcode)1 << 38) // They have 16.
#define LOCKED ((X86Opcode)1 << 39)
#define VECTOR_256 ((X86Opcode)1 << 40)

// X(name, opcode, the mnemonic that a disassembler shows). Each writes its register unless its name says otherwise.
// clang-format off
#define X86_INSTRUCTIONS(X) \
    X(ADD, 0x03, add) X(OR, 0x0B, or) X(AND, 0x23, and) X(SUB, 0x2B, sub) X(XOR, 0x33, xor) X(CMP, 0x3B, cmp) \
    X(TEST, 0x85, test) X(TEST8, 0x84 | BYTE_OPERAND, test) X(XCHG, 0x87, xchg) X(LEA, 0x8D, lea) X(IMUL, 0x0FAF, imul) \
    X(LOAD, 0x8B, mov) X(STORE, 0x89, mov) X(STORE8, 0x88 | BYTE_OPERAND, mov) X(MOVSXD, 0x63 | WIDE, movsxd) \
    X(MOVZX8, 0x0FB6 | BYTE_OPERAND, movzx) X(MOVZX16, 0x0FB7, movzx) X(MOVSX8, 0x0FBE | BYTE_OPERAND, movsx) \
    X(MOVSX16, 0x0FBF, movsx) X(CMOV, 0x0F40, cmovo) X(SET, 0x0F90 | BYTE_OPERAND | EXTENSION(0), seto) \
    X(NOT, 0xF7 | EXTENSION(2), not) X(NEG, 0xF7 | EXTENSION(3), neg) X(MUL_WIDE, 0xF7 | EXTENSION(4), mul) \
    X(IMUL_WIDE, 0xF7 | EXTENSION(5), imul) X(IDIV, 0xF7 | EXTENSION(7), idiv) \
    X(ROL, 0xD3 | EXTENSION(0), rol) X(SHL, 0xD3 | EXTENSION(4), shl) X(SHR, 0xD3 | EXTENSION(5), shr) \
    X(SAR, 0xD3 | EXTENSION(7), sar) X(BT, 0x0FA3, bt) \
    X(POPCNT, 0xF30FB8, popcnt) X(TZCNT, 0xF30FBC, tzcnt) X(LZCNT, 0xF30FBD, lzcnt) \
    X(CMPXCHG, 0x0FB1, cmpxchg) X(XADD, 0x0FC1, xadd) X(PREFETCH, 0x0F18 | EXTENSION(2), prefetcht1) \
    X(XCHG8, 0x86 | BYTE_OPERAND, xchg) X(ADDPS, 0x0F58, addps) X(PTEST, 0x660F3817, ptest) \
    X(CALL, 0xFF | EXTENSION(2), call) X(JUMP, 0xFF | EXTENSION(4), jmp) X(PUSH, 0xFF | EXTENSION(6), push) \
    /* Those for doubles become those for floats by single(). */ \
    X(MOVSD, 0xF20F10, movsd) X(STORE_SD, 0xF20F11, movsd) X(MOVAPS, 0x0F28, movaps) X(XORPS, 0x0F57, xorps) \
    X(ANDPS, 0x0F54, andps) X(ADDSD, 0xF20F58, addsd) X(MULSD, 0xF20F59, mulsd) X(SUBSD, 0xF20F5C, subsd) \
    X(DIVSD, 0xF20F5E, divsd) X(SQRTSD, 0xF20F51, sqrtsd) X(CVTSD2SS, 0xF20F5A, cvtsd2ss) \
    X(CVTSI2SD, 0xF20F2A, cvtsi2sd) X(CVTTSD2SI, 0xF20F2C, cvttsd2si) \
    X(UCOMISS, 0x0F2E, ucomiss) X(UCOMISD, 0x660F2E, ucomisd) X(MOVD_TO_XMM, 0x660F6E, movd) X(MOVD_FROM_XMM, 0x660F7E, movd)

// X(name, opcode, mnemonic, the size of its immediate)
#define X86_INSTRUCTIONS_WITH_IMMEDIATE(X) \
    X(STORE_IMMEDIATE, 0xC7 | EXTENSION(0), mov, 4) X(STORE8_IMMEDIATE, 0xC6 | BYTE_OPERAND | EXTENSION(0), mov, 1) \
    X(CMP8_IMMEDIATE, 0x80 | BYTE_OPERAND | EXTENSION(7), cmp, 1) X(TEST8_IMMEDIATE, 0xF6 | BYTE_OPERAND | EXTENSION(0), test, 1) \
    X(IMUL_IMMEDIATE, 0x69, imul, 4) X(BTS_IMMEDIATE, 0x0FBA | EXTENSION(5), bts, 1) X(ROUNDSD, 0x660F3A0B, roundsd, 1)

// These have the VEX prefix, and with it a third operand.
#define X86_VEX_INSTRUCTIONS(X) \
    X(SHLX, 0x660F38F7, shlx) X(SARX, 0xF30F38F7, sarx) X(SHRX, 0xF20F38F7, shrx) X(VFMADD231SS, 0x660F38B9, vfmadd231ss) \
    X(VPADDD, 0x660FFE, vpaddd) X(VPADDQ, 0x660FD4, vpaddq) X(VPSUBD, 0x660FFA, vpsubd) X(VPSUBQ, 0x660FFB, vpsubq) \
    X(VPMULLD, 0x660F3840, vpmulld) X(VPMULUDQ, 0x660FF4, vpmuludq) X(VPAND, 0x660FDB, vpand) X(VPANDN, 0x660FDF, vpandn) \
    X(VPOR, 0x660FEB, vpor) X(VPXOR, 0x660FEF, vpxor) X(VPSLLV, 0x660F3847, vpsllvd) X(VPSRAV, 0x660F3846, vpsravd) \
    X(VPSRLV, 0x660F3845, vpsrlvd) X(VPCMPEQD, 0x660F76, vpcmpeqd) X(VPCMPGTD, 0x660F66, vpcmpgtd) \
    X(VPCMPEQQ, 0x660F3829, vpcmpeqq) X(VPCMPGTQ, 0x660F3837, vpcmpgtq) X(VPMINSD, 0x660F3839, vpminsd) \
    X(VPMAXSD, 0x660F383D, vpmaxsd) X(VPACKUSDW, 0x660F382B, vpackusdw) X(VPACKUSWB, 0x660F67, vpackuswb) \
    X(VADDPS, 0x0F58, vaddps) X(VMULPS, 0x0F59, vmulps) X(VSUBPS, 0x0F5C, vsubps) X(VDIVPS, 0x0F5E, vdivps)

// These have it too, but only two operands.
#define X86_VEX_INSTRUCTIONS_OF_TWO(X) \
    X(VMOVUPS, 0x0F10, vmovups) X(VSTORE, 0x0F11, vmovups) X(VSTORE_Q, 0x660FD6, vmovq) X(VSTORE_D, 0x660F7E, vmovd) \
    X(VPBROADCASTD, 0x660F3858, vpbroadcastd) X(VPBROADCASTQ, 0x660F3859, vpbroadcastq) X(VSQRTPS, 0x0F51, vsqrtps) \
    X(VPMOVSXBD, 0x660F3821, vpmovsxbd) X(VPMOVSXWD, 0x660F3823, vpmovsxwd) X(VPMOVZXWD, 0x660F3833, vpmovzxwd) \
    X(VPMOVSXDQ, 0x660F3825, vpmovsxdq) X(VCVTDQ2PS, 0x0F5B, vcvtdq2ps) X(VCVTDQ2PD, 0xF30FE6, vcvtdq2pd) \
    X(VCVTPS2PD, 0x0F5A, vcvtps2pd)

enum {
#define X(name, opcode, ...) X86_##name = (opcode),
    X86_INSTRUCTIONS(X) X86_INSTRUCTIONS_WITH_IMMEDIATE(X) X86_VEX_INSTRUCTIONS(X) X86_VEX_INSTRUCTIONS_OF_TWO(X)
#undef X
};
// clang-format on

static inline X86Opcode single(X86Opcode for_doubles) { return for_doubles | 0x010000; }

// In the processor's order, so that code ^ 1 is the opposite one. They are added to the opcodes of CMOV and SET.
typedef enum {
    CC_O,
    CC_NO,
    CC_B,
    CC_AE,
    CC_E,
    CC_NE,
    CC_BE,
    CC_A,
    CC_S,
    CC_NS,
    CC_P,
    CC_NP,
    CC_L,
    CC_GE,
    CC_LE,
    CC_G,
    CC_ALWAYS
} ConditionCode;

// A place in the code. It may be used before it is known.
typedef struct {
    int32_t offset; // Negative until then.
} Label;

// What an instruction reaches by its distance: a label, an address, or the cell of a constant object.
typedef struct {
    const Label *label;
    const void *address;
    int32_t object; // Its number, if both others are NULL.
} Target;

typedef struct {
    enum { OPERAND_REGISTER, OPERAND_MEMORY, OPERAND_TARGET } form;
    Location base, index; // Either may be NOWHERE.
    uint8_t shift;
    int32_t offset;
    Target target;
} Operand;

static inline Operand in_register(Location reg) { return (Operand){OPERAND_REGISTER, .base = reg, .index = NOWHERE}; }
static inline Operand at_indexed(Location base, Location index, int shift, int64_t offset) {
    assert(offset == (int32_t)offset && index != RSP);
    return (Operand){OPERAND_MEMORY, base, index, (uint8_t)shift, .offset = (int32_t)offset};
}
static inline Operand at_offset(Location base, int64_t offset) { return at_indexed(base, NOWHERE, 0, offset); }
static inline Operand at_target(Target target) { return (Operand){OPERAND_TARGET, NOWHERE, NOWHERE, .target = target}; }
static inline Operand at_address(const void *address) { return at_target((Target){.address = address}); }

#define IN_THREAD(member) at_offset(R15, offsetof(Thread, member))

// Four bytes that are filled in once the code has its place.
typedef struct {
    uint32_t at, from; // The distance counts from the second.
    Target target;
} Fixup;

typedef struct {
    Graph *graph; // For its arena.
    LIST(uint8_t) bytes;
    LIST(Fixup) fixups;
} Assembler;

static inline bool fits_32_bits(int64_t value) { return value == (int32_t)value; }

void emit_bytes(Assembler *as, uint64_t value, size_t count);
void emit_distance(Assembler *as, Target target, uint32_t from);

void emit_op(Assembler *as, X86Opcode opcode, Location reg, Operand operand);
void emit_immediate(Assembler *as, X86Opcode opcode, Location reg, Operand operand, size_t size, int64_t immediate);
void emit_vex(Assembler *as, X86Opcode opcode, Location reg, Location second, Operand operand);

// For ADD to CMP, and for the shifts: the form that has a constant in place of the register, or of CL.
void emit_with_constant(Assembler *as, X86Opcode opcode, Operand operand, int64_t constant);

// It leaves the flags alone.
void emit_load_constant(Assembler *as, Location reg, int64_t constant);

// For push, pop and bswap, whose register is added to the opcode.
enum { X86_PUSH_REGISTER = 0x50, X86_POP_REGISTER = 0x58, X86_BSWAP = 0x0FC8 };
void emit_plus_register(Assembler *as, X86Opcode opcode, Location reg);

enum { X86_RETURN = 0xC3, X86_CDQ = 0x99, X86_CQO = 0x9948, X86_TRAP = 0xCC, X86_VZEROUPPER = 0x77F8C5 };

#define X86_STMXCSR (0x0FAE | EXTENSION(3)) // Its operand is in memory.

Label *label_new(Assembler *as);
void label_bind(Assembler *as, Label *label);
void emit_jump(Assembler *as, ConditionCode condition, const Label *label);
void emit_jump_to(Assembler *as, const void *address);
void emit_call_to(Assembler *as, const void *address);

// A jump over at most 127 bytes, which land_short_jump ends.
uint32_t emit_short_jump(Assembler *as, ConditionCode condition);
void land_short_jump(Assembler *as, uint32_t jump);

// Fills up with instructions that do nothing.
void emit_alignment(Assembler *as, uint32_t alignment);

// Writes the code to `out`, as it must be to run at `address`.
void assembler_finish(const Assembler *as, uint8_t *out, const uint8_t *address);
