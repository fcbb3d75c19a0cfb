// A long or a double is never split: the slot behind it is always its own second half. So looking at a value's first
// slot is enough, and whatever overwrites the second must spoil the first.
#include "classfile/descriptor.h"
#include "vm/verifier/verification.h"

static void copy_into(Verifier *verifier, TypeState *to, const TypeState *from) {
    verifier_spend(verifier, from->local_count + from->depth);
    memcpy(to->locals, from->locals, from->local_count * sizeof(VType));
    memcpy(to->stack, from->stack, from->depth * sizeof(VType));
    to->local_count = from->local_count;
    to->depth = from->depth;
    to->this_uninitialized = from->this_uninitialized;
}

TypeState *verifier_copy_state(Verifier *verifier, const TypeState *state) {
    TypeState *copy = verifier_allocate(verifier, 1, sizeof(TypeState));
    copy->locals = verifier_allocate(verifier, state->local_count + state->depth, sizeof(VType));
    copy->stack = copy->locals + state->local_count;
    copy_into(verifier, copy, state);
    return copy;
}

void verifier_restore_state(Verifier *verifier, const TypeState *saved) {
    copy_into(verifier, &verifier->state, saved);
    verifier->locals_version++;
}

void verifier_enter_method(Verifier *verifier) {
    const MethodInfo *method = verifier->method;
    const MethodCode *code = verifier->code;
    TypeState *state = &verifier->state;
    bool has_receiver = !(method->flags & ACC_STATIC) && method->name != SYMBOL("<clinit>");
    if (has_receiver + descriptor_parameter_slots(method->descriptor) > code->max_locals)
        verifier_reject_format(verifier, "Arguments can't fit into locals");
    state->locals = verifier_allocate(verifier, (size_t)code->max_locals + code->max_stack, sizeof(VType));
    state->stack = state->locals + code->max_locals;
    state->this_uninitialized = method->name == SYMBOL("<init>") && verifier->file->super_class;
    verifier->locals_version = 1;
    if (has_receiver) {
        VType own = vtype_of_class(verifier->own_name);
        verifier_set_local(verifier, 0, state->this_uninitialized ? VTYPE_UNINITIALIZED_THIS : own);
    }
    FOR_EACH_PARAMETER(at, method->descriptor) {
        verifier_set_local(verifier, state->local_count, vtype_of_descriptor(at));
    }
}

void verifier_push(Verifier *verifier, VType type) {
    TypeState *state = &verifier->state;
    if (state->depth + 1 + vtype_is_wide(type) > verifier->code->max_stack) {
        verifier_compare(verifier, state, NULL); // The instruction may have overwritten its operands by now.
        verifier_reject(verifier, "Operand stack overflow");
    }
    state->stack[state->depth++] = type;
    if (vtype_is_wide(type)) state->stack[state->depth++] = VTYPE_TOP;
}

const VType *verifier_pop_slots(Verifier *verifier, uint32_t count) {
    TypeState *state = &verifier->state;
    if (count > state->depth) verifier_reject(verifier, "Operand stack underflow");
    state->depth -= count;
    return state->stack + state->depth;
}

void verifier_reject_operand(Verifier *verifier, VType found, const char *expected) {
    verifier_reject(verifier, "Bad type on operand stack: %s is not assignable to %s", vtype_describe(found), expected);
}

VType verifier_pop(Verifier *verifier, VType expected) {
    VType found = *verifier_pop_slots(verifier, 1 + vtype_is_wide(expected));
    if (found != expected && !verifier_is_assignable(verifier, found, expected))
        verifier_reject_operand(verifier, found, vtype_describe(expected));
    return found;
}

VType verifier_pop_reference(Verifier *verifier) {
    VType found = *verifier_pop_slots(verifier, 1);
    if (!vtype_is_reference(found)) verifier_reject_operand(verifier, found, "a reference");
    return found;
}

static uint32_t local_number(const Verifier *verifier, uint32_t index) {
    return verifier->local_numbers ? verifier->local_numbers[index] : index;
}

VType verifier_get_local(const Verifier *verifier, uint32_t index) {
    return type_state_local(&verifier->state, local_number(verifier, index));
}

void verifier_set_local(Verifier *verifier, uint32_t index, VType type) {
    TypeState *state = &verifier->state;
    uint32_t number = local_number(verifier, index), end = number + 1 + vtype_is_wide(type);
    if (type_state_local(state, number) == type) return;
    if (state->local_count < end) verifier_spend(verifier, end - state->local_count);
    while (state->local_count < end) state->locals[state->local_count++] = VTYPE_TOP;
    if (number > 0 && vtype_is_wide(state->locals[number - 1])) state->locals[number - 1] = VTYPE_TOP;
    state->locals[end - 1] = VTYPE_TOP;
    state->locals[number] = type;
    verifier->locals_version++;
}

void verifier_replace_type(Verifier *verifier, VType old, VType replacement) {
    TypeState *state = &verifier->state;
    verifier_spend(verifier, state->local_count + state->depth);
    for (uint32_t i = 0; i < state->local_count; i++) {
        if (state->locals[i] == old) state->locals[i] = replacement, verifier->locals_version++;
    }
    for (uint32_t i = 0; i < state->depth; i++) {
        if (state->stack[i] == old) state->stack[i] = replacement;
    }
}
