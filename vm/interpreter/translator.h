// The translator's state, shared by its three files.
//
// Bytecode moves every value through the operand stack, but the stack's depth at each point is known, so each of its
// positions is simply one more slot: its "home". The translator runs the stack in its head. Loading a local or a
// constant emits nothing: it notes where the value is, and the instruction that uses it names that place.
//
//     iload_1; iconst_2; imul; istore_3     becomes     slot 3 = slot 1 * 2
//
// Two invariants keep this sound. Before a local is overwritten, the operands that refer to it move home. And at the
// edges of basic blocks all operands are at home, so every path agrees on where they are.
#pragma once

#include "vm/code/code.h"
#include "vm/interpreter/flow.h"

typedef enum {
    OPERAND_NONE, // The second half of a long or a double.
    OPERAND_SLOT, // Its home, a local, or the home of an operand below it that is there.
    OPERAND_CONSTANT,
    OPERAND_COMPARISON, // The result of lcmp or its kin, which the next bytecode branches on.
} OperandKind;

// A conditional branch without its target.
typedef struct {
    Comparison comparison;
    Condition condition;
    uint16_t left, right;
    int32_t constant;
} Test;

typedef struct {
    OperandKind kind;
    uint16_t slot;
    char type; // Of a constant; J in a slot that still holds the int that was converted; else zero.
    Slot constant;
} Operand;

typedef enum {
    DRAFT_PLAIN, // Goes on with the next instruction, and may be copied.
    DRAFT_BRANCH,
    DRAFT_GOTO,
    DRAFT_SWITCH,
    DRAFT_OTHER,
} DraftKind;

// An instruction while its target may still be unknown.
typedef struct {
    Instruction instruction;
    InstructionInfo info;
    DraftKind kind;
    Comparison comparison;
    Condition condition;
    uint32_t target_bci, target_skip; // It goes to that many instructions behind the start of that block.
} Draft;

typedef struct {
    Method *method;
    bool optimize;
    bool is_traced; // A TRACE instruction stands in front of each bytecode.
    Flow flow;
    uint32_t slot_count;

    Bytecode bytecode; // The one being translated.
    FlowState state;   // Before it.
    Operand *stack;    // Before it.
    uint32_t base;     // The position of its first operand, and of its result.
    Operand result;    // Where its result is, once it has been translated.
    char result_type;
    Test pending_test; // What an OPERAND_COMPARISON compares.
    bool pending_swapped;

    VECTOR(Draft) drafts;
    size_t block_start;     // Earlier drafts belong to other blocks, and must not be fused with later ones.
    uint32_t *draft_of_bci; // For the start of each block.
    VECTOR(uint8_t) maps;
    FlowState map;
} Translator;

// ---- emit.c ----

// Appends an instruction, with the current bytecode's offset and the reference map of this moment.
Draft *emit_instruction(Translator *translator, Operation operation, Instruction instruction);

// The last draft, if it has this operation and the next instruction may be fused with it.
Draft *fusable_draft(Translator *translator, Operation operation);

// Copies an operand to a slot.
void emit_copy(Translator *translator, uint16_t to, Operand from);

static inline uint16_t home_of(const Translator *translator, uint32_t position) {
    return (uint16_t)(translator->flow.stack_start + position);
}

static inline Operand operand_in(uint32_t slot) { return (Operand){.kind = OPERAND_SLOT, .slot = (uint16_t)slot}; }

// Moves the operands in a range of positions home.
void send_home(Translator *translator, uint32_t from, uint32_t to);

// Moves home the operands, below the current bytecode's, that refer to `count` locals from `local` on.
void protect_locals(Translator *translator, uint32_t local, uint32_t count);

// A slot that holds the current bytecode's operand, `offset` slots from its first.
uint16_t operand_slot(Translator *translator, uint32_t offset);

// The slot for the current bytecode's result: the local that it is stored in next, or else its home.
uint16_t result_slot(Translator *translator);

// The opcode at `bci`, undecoded, if only the bytecode before leads there and fusing is on. Otherwise OP_NOP.
Opcode peek_opcode(const Translator *translator, uint32_t bci);

// Builds the Code from the drafts.
Code *emit_finish(Translator *translator);

// ---- translate_control.c ----

// Translates a branch, a switch, a return or a throw. Returns whether control can go on to the next bytecode.
bool translate_control(Translator *translator);

// If the current comparison is only branched on, leaves it to the branch, and returns true.
bool defer_comparison(Translator *translator);

// Both arms of `return a ? b : c` lead to one return, which can as well stand at the end of each. If the bytecode at
// `bci` is a return, this translates it here and returns true.
bool return_in_place(Translator *translator, uint32_t bci);

// Leaves the method with the value in an operand.
void emit_method_return(Translator *translator, Operand value);
