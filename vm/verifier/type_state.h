// The types in the local variables and on the operand stack at one point of a method: a "frame" in the JVMS.
#pragma once

#include "vm/verifier/type_rules.h"

typedef struct {
    VType *locals, *stack;
    uint32_t local_count; // Variables from here on are VTYPE_TOP, so a large max_locals alone costs nothing.
    uint32_t depth;
    bool this_uninitialized; // A constructor has yet to call super() or this().
    bool pending;            // Inference: it changed since its code was last visited.
} TypeState;

static inline VType type_state_local(const TypeState *state, uint32_t index) {
    return index < state->local_count ? state->locals[index] : VTYPE_TOP;
}

// A copy that has room for just what it holds.
TypeState *verifier_copy_state(Verifier *verifier, const TypeState *state);

// The rest work on the verifier's current state, and reject the method if it does not allow the operation.

// Starts with the receiver and the parameters.
void verifier_enter_method(Verifier *verifier);
void verifier_restore_state(Verifier *verifier, const TypeState *saved);

void verifier_push(Verifier *verifier, VType type);

// Removes slots as they are. The result points to the deepest of them, and is good until the next push.
const VType *verifier_pop_slots(Verifier *verifier, uint32_t count);

// Pops a value that is assignable to `expected`, and returns its own type.
VType verifier_pop(Verifier *verifier, VType expected);

// Pops any reference, even one to an uninitialised object.
VType verifier_pop_reference(Verifier *verifier);

_Noreturn void verifier_reject_operand(Verifier *verifier, VType found, const char *expected);

VType verifier_get_local(const Verifier *verifier, uint32_t index);
void verifier_set_local(Verifier *verifier, uint32_t index, VType type);

// Changes every occurrence of a type.
void verifier_replace_type(Verifier *verifier, VType old, VType replacement);
