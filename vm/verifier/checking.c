// Verification by type checking (JVMS 4.10.1). The compiler has declared the state wherever paths meet, so one pass
// from top to bottom is enough: whatever flows to such a place must fit the declaration, and goes on from it.
#include "vm/verifier/verification.h"

static void check_slot(Verifier *verifier, VType found, VType declared, const char *area, uint32_t index,
                       uint32_t target) {
    if (found != declared && !verifier_is_assignable(verifier, found, declared))
        verifier_reject(verifier, "Inconsistent stackmap frames at offset %u: %s in %s[%u] is not assignable to %s",
                        target, vtype_describe(found), area, index, vtype_describe(declared));
}

static void check_flow(Verifier *verifier, const TypeState *state, uint32_t target) {
    const TypeState *declared = verifier->states[target];
    verifier_compare(verifier, state, declared);
    if (!declared) verifier_reject(verifier, "Expecting a stackmap frame at branch target %u", target);
    if (state->depth != declared->depth)
        verifier_reject(verifier, "Inconsistent stackmap frames at offset %u: the stack has %u slots, not %u", target,
                        state->depth, declared->depth);
    verifier_spend(verifier, declared->local_count + declared->depth);
    for (uint32_t i = 0; i < declared->local_count; i++)
        check_slot(verifier, type_state_local(state, i), declared->locals[i], "locals", i, target);
    for (uint32_t i = 0; i < declared->depth; i++)
        check_slot(verifier, state->stack[i], declared->stack[i], "stack", i, target);
    if (state->this_uninitialized && !declared->this_uninitialized)
        verifier_reject(verifier, "Inconsistent stackmap frames at offset %u: this is still uninitialized", target);
    verifier_compare(verifier, NULL, NULL);
}

void verifier_check_types(Verifier *verifier) {
    verifier->flow = check_flow;
    verifier_read_stack_map(verifier);
    bool falls_in = true;
    for (uint32_t bci = 0; bci < verifier->code->length; bci = verifier->instruction.next) {
        verifier_decode(verifier, bci);
        if (verifier->states[bci]) {
            if (falls_in) check_flow(verifier, &verifier->state, bci);
            verifier_restore_state(verifier, verifier->states[bci]);
        } else if (!falls_in) {
            verifier_reject(verifier, "Expecting a stackmap frame after an unconditional jump");
        }
        falls_in = verifier_step(verifier);
    }
}
