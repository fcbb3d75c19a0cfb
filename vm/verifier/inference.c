// Verification by type inference (JVMS 4.10.2). Where paths meet, their states are merged, and the code behind is
// visited again until nothing changes. That ends, because a merge only ever makes a type more general.
#include "vm/verifier/verification.h"

// A state is kept for every place where paths meet, so variables that no instruction names are left out of it.
// Parameters keep their places, and the halves of a long stay neighbours.
static void number_locals(Verifier *verifier) {
    const MethodCode *code = verifier->code->origins ? verifier->method->code : verifier->code;
    uint16_t *numbers = verifier_allocate(verifier, code->max_locals, sizeof(uint16_t));
    Bytecode instruction;
    for (uint32_t bci = 0; bytecode_decode(code, bci, &instruction); bci = instruction.next) {
        for (unsigned i = verifier_local_width(&instruction); i-- > 0;) numbers[instruction.index + i] = true;
    }
    uint16_t count = 0;
    for (uint32_t i = 0; i < code->max_locals; i++) {
        numbers[i] = numbers[i] || i < verifier->state.local_count ? count++ : UINT16_MAX;
    }
    verifier->local_numbers = numbers;
}

static bool merge_slot(Verifier *verifier, VType *known, VType arriving) {
    VType old = *known;
    if (old != arriving) *known = verifier_merge_types(verifier, old, arriving);
    return *known != old;
}

// Variables that disagree become unusable. On the stack, that is an error. Returns whether `known` changed.
static bool merge_states(Verifier *verifier, TypeState *known, const TypeState *arriving, uint32_t target) {
    verifier_compare(verifier, arriving, known);
    if (known->depth != arriving->depth)
        verifier_reject(verifier, "Inconsistent stack height at offset %u: %u and %u", target, known->depth,
                        arriving->depth);
    verifier_spend(verifier, known->local_count + known->depth);
    bool changed = arriving->this_uninitialized && !known->this_uninitialized;
    known->this_uninitialized |= arriving->this_uninitialized;
    for (uint32_t i = 0; i < known->depth; i++) {
        VType old = known->stack[i], merged = old;
        changed |= merge_slot(verifier, &merged, arriving->stack[i]);
        if (merged == VTYPE_TOP && old != arriving->stack[i])
            verifier_reject(verifier, "Mismatched stack types at offset %u: %s and %s", target, vtype_describe(old),
                            vtype_describe(arriving->stack[i]));
        known->stack[i] = merged;
    }
    for (uint32_t i = 0; i < known->local_count; i++)
        changed |= merge_slot(verifier, &known->locals[i], type_state_local(arriving, i));
    verifier_compare(verifier, NULL, NULL);
    return changed;
}

static void merge_flow(Verifier *verifier, const TypeState *state, uint32_t target) {
    if (!verifier->states[target])
        verifier->states[target] = verifier_copy_state(verifier, state);
    else if (!merge_states(verifier, verifier->states[target], state, target))
        return;
    verifier->states[target]->pending = true;
    verifier->first_pending = MIN(verifier->first_pending, target);
}

// Runs from a state as far as the next place where paths meet.
static void visit(Verifier *verifier, uint32_t bci) {
    verifier->states[bci]->pending = false;
    verifier_restore_state(verifier, verifier->states[bci]);
    do {
        verifier_decode(verifier, bci);
        if (!verifier_step(verifier)) return;
        bci = verifier->instruction.next;
    } while (!(verifier->marks[bci] & MARK_TARGET));
    merge_flow(verifier, &verifier->state, bci);
}

// Taking the lowest pending offset first lets a loop settle before the code behind it is visited.
void verifier_infer_types(Verifier *verifier) {
    verifier->flow = merge_flow;
    number_locals(verifier);
    merge_flow(verifier, &verifier->state, 0);
    while (verifier->first_pending < verifier->code->length) {
        uint32_t bci = verifier->first_pending++;
        verifier_spend(verifier, 1);
        if (verifier->states[bci] && verifier->states[bci]->pending) visit(verifier, bci);
    }
}
