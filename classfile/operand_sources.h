// Which instruction pushed each operand of a verified method, for describing expressions in messages.
#pragma once

#include "classfile/bytecode.h"

typedef struct {
    Arena arena;
    struct SourceState *states; // By offset.
    bool reached_more;
} OperandSources;

#define UNKNOWN_SOURCE UINT32_MAX

// Follows the code from the top until the operands of the instruction at `goal` are known. `sources` starts zeroed.
void operand_sources_find(OperandSources *sources, const ClassFile *file, const MethodCode *code, uint32_t goal);
void operand_sources_release(OperandSources *sources);

// The offset of the instruction that pushed the slot `depth` below the top, as the stack is before `bci`.
// It is UNKNOWN_SOURCE if paths disagree.
uint32_t operand_source(const OperandSources *sources, uint32_t bci, uint32_t depth);

// Whether a store to this local variable may come before `bci`.
bool operand_sources_assigned(const OperandSources *sources, uint32_t bci, uint32_t local);

typedef struct {
    uint32_t pops, pushes;
} OperandSlots;

// How many slots an instruction other than a shuffle takes and leaves.
OperandSlots operand_slots(const ClassFile *file, const Bytecode *instruction);
