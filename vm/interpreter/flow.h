// Which slots of a frame hold references, at each point of a method. This is what makes the collector's roots precise.
//
// It is a forward dataflow analysis over verified bytecode. A slot holds a reference where it does on every path that
// leads there; a slot on which two paths disagree cannot be read by verified code, so nothing is lost by ignoring it.
// The analysis follows types, not liveness: a local stays a root until it is overwritten, even if it is never read.
#pragma once

#include "classfile/bytecode.h"

typedef struct {
    uint32_t depth;       // Of the operand stack, in slots.
    uint32_t locks;       // How many more monitors the method has entered than exited.
    uint64_t *references; // A bit for each slot of the frame. Those above the stack's top are clear.
} FlowState;

// A basic block: code that is entered only at its start.
typedef struct {
    FlowState entry;
    bool reached, queued;
} FlowBlock;

typedef struct {
    const ClassFile *file;
    const MethodCode *code;
    uint32_t stack_start; // The slot of the bottom of the operand stack.
    size_t words;         // In each state's `references`.
    FlowBlock **blocks;   // For each bci, the block that starts there, or NULL.
    Arena *arena;
    bool checks_locking; // Counting does not show its locking to be structured: see vm/interpreter/locking.h.
} Flow;

// What an instruction other than a shuffle does to the operand stack.
typedef struct {
    uint32_t pops; // In slots.
    char pushes;   // A type, or V.
} StackEffect;

FlowState flow_state_new(const Flow *flow);

static inline void flow_state_copy(const Flow *flow, FlowState *to, const FlowState *from) {
    to->depth = from->depth;
    to->locks = from->locks;
    to->references[0] = from->references[0];
    if (UNLIKELY(flow->words > 1)) memcpy(to->references, from->references, flow->words * sizeof(uint64_t));
}

static inline bool flow_is_reference(const FlowState *state, uint32_t slot) {
    return state->references[slot / 64] >> (slot % 64) & 1;
}

static inline void flow_set_reference(FlowState *state, uint32_t slot, bool is_reference) {
    uint64_t *word = &state->references[slot / 64];
    *word = (*word & ~((uint64_t)1 << (slot % 64))) | (uint64_t)is_reference << (slot % 64);
}

// Marks the locals in which a method receives references.
void flow_set_parameters(FlowState *state, const char *descriptor, bool has_receiver);

// Finds the blocks, and the state on entry to each, from the state at the method's start.
void flow_analyse(Flow *flow, const FlowState *start);

StackEffect flow_effect(const ClassFile *file, const Bytecode *bytecode);

// Changes the state as the instruction does, which has that effect.
void flow_step(const Flow *flow, FlowState *state, const Bytecode *bytecode, StackEffect effect);
