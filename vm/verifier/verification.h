// What the parts of the verifier share while they work on one method.
//
//   constraints.c  what each instruction must satisfy, whatever the types (JVMS 4.9.1)
//   type_rules.c   which type may stand for which, and what two types have in common
//   type_state.c   the types of the local variables and the operand stack at one point
//   effects.c      what an instruction needs of that state and does to it; member_effects.c for fields and calls
//   checking.c     one pass against the states that the compiler declared (JVMS 4.10.1), read by stack_map.c
//   inference.c    finds the states by dataflow, for class files that declare none (JVMS 4.10.2)
#pragma once

#include <setjmp.h>

#include "classfile/bytecode.h"
#include "vm/verifier/type_rules.h"
#include "vm/verifier/type_state.h"
#include "vm/verifier/verifier.h"

// What is known of an offset in the code.
enum { MARK_INSTRUCTION = 1, MARK_TARGET = 2, MARK_TRY_START = 4 };

struct Verifier {
    VerifierHost *host;
    const ClassFile *file;
    Symbol own_name; // The type of `this`. For a hidden class it is not the file's name: see VerifierHost.name_of.
    const MethodInfo *method;
    const MethodCode *code;
    Bytecode instruction; // The one being verified.
    uint8_t *marks;       // By offset.

    TypeState state;               // Before `instruction`. It has room for max_locals and max_stack.
    uint64_t locals_version;       // Changes whenever the local variables of `state` may have.
    const uint16_t *local_numbers; // Where `state` keeps each local variable; NULL if at its own index.
    TypeState **states;            // By offset: the declared or inferred state where paths meet, else NULL.
    // Checks, or merges, a state that flows to an offset. This is all that differs between checking and inference.
    void (*flow)(Verifier *verifier, const TypeState *state, uint32_t target);
    uint64_t *handler_versions; // For each exception handler, the locals_version that last flowed to it.
    uint64_t guarded_version;   // The same for the table as a whole.
    uint32_t first_pending;     // Inference: no state before this offset is pending.

    // What an error would show. Popping leaves the slots as they are, so `found_depth` brings the operands back.
    const TypeState *found, *expected; // Either may be NULL.
    uint32_t found_depth;

    Arena scratch;
    size_t steps;
    ClassError *error;
    jmp_buf failure;
};

// These leave the verifier at once, with a VerifyError or a ClassFormatError that names the current instruction.
_Noreturn void verifier_reject(Verifier *verifier, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void verifier_reject_format(Verifier *verifier, const char *format, ...) PRINTF_LIKE(2);

static inline void verifier_compare(Verifier *verifier, const TypeState *found, const TypeState *expected) {
    verifier->found = found;
    verifier->found_depth = found ? found->depth : 0;
    verifier->expected = expected;
}

// Verifying can cost the product of a method's instructions, variables and handlers. Every loop that could reach such
// a product counts its steps, and a method past these limits is refused. No compiler's output comes near them.
enum { VERIFIER_MOST_STEPS = 1 << 29, VERIFIER_MOST_MEGABYTES = 128 };
enum { VERIFIER_LOOKUP_STEPS = 16 }; // What finding a class or a name counts as.

static inline void verifier_spend(Verifier *verifier, size_t steps) {
    verifier->steps += steps;
    if (UNLIKELY(verifier->steps > VERIFIER_MOST_STEPS))
        verifier_reject(verifier, "Method is too complex to verify in %d steps", VERIFIER_MOST_STEPS);
}

// Zeroed memory that lasts until the method is verified.
void *verifier_allocate(Verifier *verifier, size_t count, size_t size) __attribute__((returns_nonnull));

// Makes the instruction at `bci` the current one.
static inline void verifier_decode(Verifier *verifier, uint32_t bci) {
    if (LIKELY(bytecode_decode(verifier->code, bci, &verifier->instruction))) return;
    verifier->instruction.bci = bci;
    verifier_reject(verifier, "Bad instruction");
}

static inline bool verifier_is_instruction(const Verifier *verifier, uint32_t bci) {
    return bci < verifier->code->length && verifier->marks[bci] & MARK_INSTRUCTION;
}

// The class that a CONSTANT_Class stands for. A hidden class can refer to itself only by the entry this_class. Its name
// in any other entry, or in a descriptor, means the ordinary class of that name.
static inline Symbol verifier_class_name(const Verifier *verifier, uint32_t index) {
    return index == verifier->file->this_class ? verifier->own_name : constant_text(verifier->file, index);
}

// The class that a field or method reference names.
static inline Symbol verifier_member_class(const Verifier *verifier, uint32_t index) {
    return verifier_class_name(verifier, verifier->file->constants[index].first);
}

// ---- constraints.c ----

// Checks all instructions and the exception table, and sets `marks`.
void verifier_check_constraints(Verifier *verifier, bool allow_subroutines);

// How many local variables the instruction touches, from its index on.
unsigned verifier_local_width(const Bytecode *instruction);

// ---- effects.c and member_effects.c ----

// Applies the current instruction to `state`, and lets that flow to its handlers and to the targets of its jumps.
// Returns whether control also goes on to the next instruction.
bool verifier_step(Verifier *verifier);

void verifier_access_field(Verifier *verifier);
void verifier_invoke(Verifier *verifier);

// ---- stack_map.c, checking.c and inference.c. Each begins with `state` as it is on entry to the method. ----

void verifier_read_stack_map(Verifier *verifier);
void verifier_check_types(Verifier *verifier);
void verifier_infer_types(Verifier *verifier);
