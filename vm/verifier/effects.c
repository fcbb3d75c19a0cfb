// Runs one instruction on types instead of values. Most instructions need only their line of the opcode table; the
// functions here serve those for which "a reference" is not exact enough, or whose effect depends on an operand.
#include "classfile/descriptor.h"
#include "vm/verifier/verification.h"

// ---- Instructions that the table describes ----

static void pop_listed(Verifier *verifier, const char *letter) {
    if (*letter == 'A')
        verifier_pop_reference(verifier);
    else
        verifier_pop(verifier, vtype_of_descriptor(letter));
}

static void apply_table(Verifier *verifier, const OpcodeInfo *info) {
    for (size_t i = strlen(info->pops); i-- > 0;) pop_listed(verifier, &info->pops[i]);
    if (*info->pushes) verifier_push(verifier, vtype_of_descriptor(info->pushes));
}

// A shuffle moves whole values only: neither its deepest slot nor the part that it moves may start in a second half.
static void shuffle(Verifier *verifier) {
    StackShuffle effect = bytecode_shuffle(verifier->instruction.opcode);
    VType taken[4];
    memcpy(taken, verifier_pop_slots(verifier, effect.pops), effect.pops * sizeof(VType));
    for (int i = 0; i < effect.pops; i++) {
        bool starts_value = i == 0 || i == *effect.pushes - '0' || !vtype_is_wide(taken[i - 1]);
        if (starts_value && taken[i] == VTYPE_TOP)
            verifier_reject(verifier, "Bad type on operand stack: half of a long or a double, or no usable value");
    }
    for (const char *slot = effect.pushes; *slot; slot++) {
        if (taken[*slot - '0'] != VTYPE_TOP) verifier_push(verifier, taken[*slot - '0']);
    }
}

// ---- Constants and local variables ----

static VType constant_type(Verifier *verifier, uint32_t index) {
    switch (constant_tag(verifier->file, index)) {
    case CONSTANT_INTEGER: return VTYPE_INT;
    case CONSTANT_FLOAT: return VTYPE_FLOAT;
    case CONSTANT_LONG: return VTYPE_LONG;
    case CONSTANT_DOUBLE: return VTYPE_DOUBLE;
    case CONSTANT_STRING: return vtype_of_class(SYMBOL("java/lang/String"));
    case CONSTANT_CLASS: return vtype_of_class(SYMBOL("java/lang/Class"));
    case CONSTANT_METHOD_HANDLE: return vtype_of_class(SYMBOL("java/lang/invoke/MethodHandle"));
    case CONSTANT_METHOD_TYPE: return vtype_of_class(SYMBOL("java/lang/invoke/MethodType"));
    default: return vtype_of_descriptor(constant_name_and_type(verifier->file, index).descriptor);
    }
}

static VType read_local(Verifier *verifier, const char *letter) {
    uint32_t index = verifier->instruction.index;
    VType found = verifier_get_local(verifier, index);
    if (*letter == 'A' ? !vtype_is_reference(found) : found != vtype_of_descriptor(letter))
        verifier_reject(verifier, "Bad local variable type: variable %u holds %s", index, vtype_describe(found));
    return found;
}

// Only astore takes a return address. No instruction loads one.
static VType pop_for_astore(Verifier *verifier) {
    VType found = *verifier_pop_slots(verifier, 1);
    if (!vtype_is_reference(found) && vtype_kind(found) != VTYPE_RETURN_ADDRESS)
        verifier_reject_operand(verifier, found, "a reference");
    return found;
}

// ---- What is left of subroutines ----

// Whether the current instruction was made from one with this opcode when subroutines were inlined.
static bool stands_for(const Verifier *verifier, Opcode opcode, Bytecode *original) {
    const uint16_t *origins = verifier->code->origins;
    return origins && bytecode_decode(verifier->method->code, origins[verifier->instruction.bci], original) &&
           original->opcode == opcode;
}

static VType null_or_return_address(const Verifier *verifier) {
    Bytecode jsr;
    return stands_for(verifier, OP_JSR, &jsr) ? vtype_make(VTYPE_RETURN_ADDRESS, jsr.next) : VTYPE_NULL;
}

static void check_inlined_ret(Verifier *verifier) {
    Bytecode ret;
    if (!stands_for(verifier, OP_RET, &ret)) return;
    VType expected = vtype_make(VTYPE_RETURN_ADDRESS, verifier->code->origins[verifier->instruction.target]);
    if (verifier_get_local(verifier, ret.index) != expected)
        verifier_reject(verifier, "Bad local variable type: variable %u does not hold the return address", ret.index);
}

// ---- Arrays and objects ----

// `elements` lists the letters that may follow the bracket in the array's name. Null passes for any array.
static VType pop_array(Verifier *verifier, const char *elements) {
    VType found = *verifier_pop_slots(verifier, 1);
    if (found != VTYPE_NULL && !(vtype_is_array(found) && strchr(elements, vtype_name(found)[1])))
        verifier_reject_operand(verifier, found, "an array that fits the instruction");
    return found;
}

// The loads and the stores of elements stand in the same order.
static VType pop_array_and_index(Verifier *verifier, unsigned position) {
    static const char *const elements[] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};
    verifier_pop(verifier, VTYPE_INT);
    return pop_array(verifier, elements[position]);
}

static void load_element(Verifier *verifier, Opcode opcode) {
    VType array = pop_array_and_index(verifier, opcode - OP_IALOAD);
    if (opcode == OP_AALOAD)
        verifier_push(verifier, array == VTYPE_NULL ? VTYPE_NULL : vtype_component(array));
    else
        verifier_push(verifier, vtype_of_descriptor(opcode_info[opcode].pushes));
}

// Whether a reference fits the array's own class is checked when aastore runs.
static void store_element(Verifier *verifier, Opcode opcode) {
    verifier_pop(verifier, opcode == OP_AASTORE ? VTYPE_OBJECT : vtype_of_descriptor(&opcode_info[opcode].pops[2]));
    pop_array_and_index(verifier, opcode - OP_IASTORE);
}

static void create_array(Verifier *verifier, int32_t dimensions, VType array) {
    for (int32_t i = 0; i < dimensions; i++) verifier_pop(verifier, VTYPE_INT);
    verifier_push(verifier, array);
}

static VType primitive_array(int32_t type_code) {
    static const char *const names[] = {[4] = "[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
    return vtype_of_class(symbol_of(names[type_code]));
}

// An object left over from an earlier round of a loop must not count as constructed along with the new one.
static void create_object(Verifier *verifier) {
    VType fresh = vtype_make(VTYPE_UNINITIALIZED, verifier->instruction.bci);
    verifier_replace_type(verifier, fresh, VTYPE_TOP);
    verifier_push(verifier, fresh);
}

static Symbol class_operand(const Verifier *verifier) {
    return verifier_class_name(verifier, verifier->instruction.index);
}

static void return_from_method(Verifier *verifier, const OpcodeInfo *info) {
    const char *result = descriptor_result(verifier->method->descriptor);
    bool fits = *result == 'V' ? !*info->pops : *info->pops != '\0';
    if (fits && *result != 'V') {
        VType type = vtype_of_descriptor(result);
        fits = *info->pops == 'A' ? vtype_is_reference(type) : type == vtype_of_descriptor(info->pops);
        if (fits) verifier_pop(verifier, type);
    }
    if (!fits) verifier_reject(verifier, "Bad return type: the instruction does not fit the method's result");
    if (verifier->state.this_uninitialized)
        verifier_reject(verifier, "Constructor must call super() or this() before return");
}

static void apply(Verifier *verifier) {
    const Bytecode *instruction = &verifier->instruction;
    Opcode opcode = instruction->opcode;
    const OpcodeInfo *info = &opcode_info[opcode];
    switch (opcode) {
    case OP_ACONST_NULL: verifier_push(verifier, null_or_return_address(verifier)); break;
    case OP_LDC:
    case OP_LDC2_W: verifier_push(verifier, constant_type(verifier, instruction->index)); break;
    case OP_ILOAD ... OP_ALOAD: verifier_push(verifier, read_local(verifier, info->pushes)); break;
    case OP_ISTORE ... OP_DSTORE:
        verifier_set_local(verifier, instruction->index, verifier_pop(verifier, vtype_of_descriptor(info->pops)));
        break;
    case OP_ASTORE: verifier_set_local(verifier, instruction->index, pop_for_astore(verifier)); break;
    case OP_IINC: read_local(verifier, "I"); break;
    case OP_IALOAD ... OP_SALOAD: load_element(verifier, opcode); break;
    case OP_IASTORE ... OP_SASTORE: store_element(verifier, opcode); break;
    case OP_POP ... OP_SWAP: shuffle(verifier); break;
    case OP_GOTO: check_inlined_ret(verifier); break;
    case OP_IRETURN ... OP_RETURN: return_from_method(verifier, info); break;
    case OP_GETSTATIC ... OP_PUTFIELD: verifier_access_field(verifier); break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: verifier_invoke(verifier); break;
    case OP_NEW: create_object(verifier); break;
    case OP_NEWARRAY: create_array(verifier, 1, primitive_array(instruction->value)); break;
    case OP_ANEWARRAY: create_array(verifier, 1, vtype_array_of(class_operand(verifier))); break;
    case OP_MULTIANEWARRAY: create_array(verifier, instruction->value, vtype_of_class(class_operand(verifier))); break;
    case OP_ARRAYLENGTH:
        pop_array(verifier, "ZBCSIJFDL[");
        verifier_push(verifier, VTYPE_INT);
        break;
    case OP_ATHROW: verifier_pop(verifier, VTYPE_THROWABLE); break;
    case OP_CHECKCAST:
    case OP_INSTANCEOF:
        verifier_pop(verifier, VTYPE_OBJECT);
        verifier_push(verifier, opcode == OP_CHECKCAST ? vtype_of_class(class_operand(verifier)) : VTYPE_INT);
        break;
    default: apply_table(verifier, info);
    }
}

// ---- Where the state goes ----

// A handler starts with the local variables as they are and the exception alone on the stack. It need not see the same
// variables twice, so most instructions cost nothing here.
static void flow_to_handlers(Verifier *verifier, bool this_uninitialized) {
    const MethodCode *code = verifier->code;
    uint32_t bci = verifier->instruction.bci;
    if (verifier->guarded_version == verifier->locals_version && !(verifier->marks[bci] & MARK_TRY_START)) return;
    verifier->guarded_version = verifier->locals_version;
    verifier_spend(verifier, code->handler_count);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const ExceptionHandler *handler = &code->handlers[i];
        if (bci < handler->start || bci >= handler->end || verifier->handler_versions[i] == verifier->locals_version)
            continue;
        verifier->handler_versions[i] = verifier->locals_version;
        if (code->max_stack == 0) verifier_reject(verifier, "Operand stack overflow: no room for a caught exception");
        VType exception =
            handler->catch_type ? vtype_of_class(verifier_class_name(verifier, handler->catch_type)) : VTYPE_THROWABLE;
        TypeState caught = {.locals = verifier->state.locals,
                            .local_count = verifier->state.local_count,
                            .stack = &exception,
                            .depth = 1,
                            .this_uninitialized = this_uninitialized};
        verifier->flow(verifier, &caught, handler->handler);
    }
}

bool verifier_step(Verifier *verifier) {
    const Bytecode *instruction = &verifier->instruction;
    bool this_uninitialized = verifier->state.this_uninitialized;
    verifier_spend(verifier, VERIFIER_LOOKUP_STEPS);
    flow_to_handlers(verifier, this_uninitialized);
    verifier_compare(verifier, &verifier->state, NULL);
    apply(verifier);
    verifier_compare(verifier, NULL, NULL);
    // A constructor that throws leaves its object half made. Its handler must fit the types both before and after the
    // call, and so can use that object as neither.
    if (instruction->opcode == OP_INVOKESPECIAL) flow_to_handlers(verifier, this_uninitialized);

    ControlFlow flow = opcode_info[instruction->opcode].flow;
    if (flow != FLOW_NEXT && flow != FLOW_END) verifier->flow(verifier, &verifier->state, instruction->target);
    for (int32_t i = 0; flow == FLOW_SWITCH && i < instruction->value; i++)
        verifier->flow(verifier, &verifier->state, bytecode_switch_case(instruction, i).target);
    if (flow != FLOW_NEXT && flow != FLOW_BRANCH) return false;
    if (instruction->next == verifier->code->length) verifier_reject(verifier, "Control flow falls through code end");
    return true;
}
