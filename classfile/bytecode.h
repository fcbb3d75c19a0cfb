// Decoding one instruction of a method, so that no other code has to know how operands are packed.
#pragma once

#include "classfile/classfile.h"
#include "classfile/opcodes.h"

// Short and wide forms decode to the general one: iload_2 and `wide iload` to OP_ILOAD, iconst_3 and bipush to
// OP_SIPUSH, ldc_w to OP_LDC, goto_w to OP_GOTO and jsr_w to OP_JSR.
typedef struct {
    Opcode opcode;
    uint32_t bci, next; // Its own offset, and that of the instruction behind it.
    uint32_t index;     // A local variable or a constant pool entry.
    int32_t value;      // The constant of sipush and iinc, newarray's type, multianewarray's dimensions,
                        // invokeinterface's count, or a switch's number of cases.
    uint32_t target;    // Of a branch, or a switch's default.
    const uint8_t *cases;
} Bytecode;

typedef struct {
    int32_t key;
    uint32_t target;
} SwitchCase;

// Returns false if the opcode is unknown, or the instruction is malformed or passes the end of the code.
// Indices and targets are not checked: that is the verifier's work.
bool bytecode_decode(const MethodCode *code, uint32_t bci, Bytecode *out);

// Case `number`, from 0 to value - 1, of either kind of switch.
SwitchCase bytecode_switch_case(const Bytecode *instruction, int32_t number);

// The operand of newarray is a code for the type of the elements.
enum { FIRST_ARRAY_TYPE = 4, LAST_ARRAY_TYPE = 11 };
static inline char bytecode_array_type(int32_t code) { return "ZCFDBSIJ"[code - FIRST_ARRAY_TYPE]; }

// What pop, pop2, the dups and swap do, in slots: take `pops` of them, numbered from the deepest as '0', and push
// those that `pushes` lists. For dup_x1 that is 2 and "101".
typedef struct {
    uint8_t pops;
    const char *pushes;
} StackShuffle;

static inline bool opcode_is_shuffle(Opcode opcode) { return opcode >= OP_POP && opcode <= OP_SWAP; }
StackShuffle bytecode_shuffle(Opcode opcode);

// The slots that the `pops` or `pushes` of an opcode take. An effect that the table leaves open counts as none.
unsigned opcode_effect_slots(const char *effect);
