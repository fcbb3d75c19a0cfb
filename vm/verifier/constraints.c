// The static constraints (JVMS 4.9.1): what must hold of every instruction, reachable or not, whatever the types.
// After this pass, the rest of the verifier can use any operand as an index without checking it.
#include "classfile/descriptor.h"
#include "vm/verifier/verification.h"

// The first class file versions that allow these.
enum { LDC_CLASS_VERSION = JAVA_5, ANY_PADDING_VERSION = JAVA_7, INTERFACE_CODE_VERSION = JAVA_8 };

unsigned verifier_local_width(const Bytecode *instruction) {
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    switch (instruction->opcode) {
    case OP_ILOAD ... OP_ALOAD: return type_slots(*info->pushes);
    case OP_ISTORE ... OP_ASTORE: return type_slots(*info->pops);
    case OP_IINC:
    case OP_RET: return 1;
    default: return 0;
    }
}

static void require_constant(Verifier *verifier, bool fits) {
    if (!fits) verifier_reject(verifier, "Illegal type at constant pool entry %u", verifier->instruction.index);
}

static ConstantTag operand_tag(const Verifier *verifier) {
    return constant_tag(verifier->file, verifier->instruction.index);
}

// The slots that ldc would push for its operand, or 0 if that cannot be loaded.
static unsigned constant_slots(const Verifier *verifier) {
    switch (operand_tag(verifier)) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_HANDLE:
    case CONSTANT_METHOD_TYPE: return 1;
    case CONSTANT_CLASS: return verifier->file->major_version >= LDC_CLASS_VERSION;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return 2;
    case CONSTANT_DYNAMIC:
        return type_slots(*constant_name_and_type(verifier->file, verifier->instruction.index).descriptor);
    default: return 0;
    }
}

static bool is_callable(const Verifier *verifier) {
    ConstantTag tag = operand_tag(verifier);
    switch (verifier->instruction.opcode) {
    case OP_INVOKEVIRTUAL: return tag == CONSTANT_METHODREF;
    case OP_INVOKEINTERFACE: return tag == CONSTANT_INTERFACE_METHODREF;
    case OP_INVOKEDYNAMIC: return tag == CONSTANT_INVOKE_DYNAMIC;
    default:
        return tag == CONSTANT_METHODREF ||
               (tag == CONSTANT_INTERFACE_METHODREF && verifier->file->major_version >= INTERFACE_CODE_VERSION);
    }
}

static void check_call(Verifier *verifier) {
    const Bytecode *call = &verifier->instruction;
    require_constant(verifier, is_callable(verifier));
    NameAndType callee = constant_name_and_type(verifier->file, call->index);
    verifier_spend(verifier, strlen(callee.descriptor));
    if (*callee.name == '<' && (call->opcode != OP_INVOKESPECIAL || callee.name != SYMBOL("<init>") ||
                                *descriptor_result(callee.descriptor) != 'V'))
        verifier_reject(verifier, "Illegal call to internal method %s", callee.name);
    if (call->opcode == OP_INVOKEINTERFACE &&
        (unsigned)call->value != 1 + descriptor_parameter_slots(callee.descriptor))
        verifier_reject(verifier, "Inconsistent args count operand in invokeinterface");
}

static void check_field(Verifier *verifier) {
    require_constant(verifier, operand_tag(verifier) == CONSTANT_FIELDREF);
    if (*verifier_member_class(verifier, verifier->instruction.index) == '[')
        verifier_reject(verifier, "Expecting reference to class, not to an array");
}

static void check_class_operand(Verifier *verifier) {
    const Bytecode *instruction = &verifier->instruction;
    require_constant(verifier, operand_tag(verifier) == CONSTANT_CLASS);
    int32_t dimensions = (int32_t)strspn(constant_text(verifier->file, instruction->index), "[");
    if (instruction->opcode == OP_NEW && dimensions > 0) verifier_reject(verifier, "Illegal use of new for an array");
    if (instruction->opcode == OP_ANEWARRAY && dimensions >= MOST_DIMENSIONS)
        verifier_reject(verifier, "Array with too many dimensions");
    if (instruction->opcode == OP_MULTIANEWARRAY && (instruction->value == 0 || instruction->value > dimensions))
        verifier_reject(verifier, "Illegal dimension in multianewarray instruction: %d", instruction->value);
}

static void check_operands(Verifier *verifier) {
    const Bytecode *instruction = &verifier->instruction;
    unsigned width = verifier_local_width(instruction);
    if (width > 0 && instruction->index + width > verifier->code->max_locals)
        verifier_reject(verifier, "Illegal local variable number %u", instruction->index);
    switch (instruction->opcode) {
    case OP_LDC: require_constant(verifier, constant_slots(verifier) == 1); break;
    case OP_LDC2_W: require_constant(verifier, constant_slots(verifier) == 2); break;
    case OP_GETSTATIC ... OP_PUTFIELD: check_field(verifier); break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: check_call(verifier); break;
    case OP_NEW:
    case OP_ANEWARRAY:
    case OP_CHECKCAST:
    case OP_INSTANCEOF:
    case OP_MULTIANEWARRAY: check_class_operand(verifier); break;
    case OP_NEWARRAY:
        if (instruction->value < FIRST_ARRAY_TYPE || instruction->value > LAST_ARRAY_TYPE)
            verifier_reject(verifier, "Illegal primitive array type %d", instruction->value);
        break;
    default: break;
    }
}

static void mark_target(Verifier *verifier, uint32_t target) {
    if (!verifier_is_instruction(verifier, target)) verifier_reject(verifier, "Illegal target of jump or branch");
    verifier->marks[target] |= MARK_TARGET;
}

static void check_switch(Verifier *verifier) {
    const Bytecode *instruction = &verifier->instruction;
    for (uint32_t at = instruction->bci + 1; at % 4 != 0; at++) {
        if (verifier->code->bytes[at] != 0 && verifier->file->major_version < ANY_PADDING_VERSION)
            verifier_reject(verifier, "Nonzero padding byte in lookupswitch or tableswitch");
    }
    for (int32_t i = 0; i < instruction->value; i++) {
        SwitchCase entry = bytecode_switch_case(instruction, i);
        if (i > 0 && entry.key <= bytecode_switch_case(instruction, i - 1).key)
            verifier_reject(verifier, "Bad lookupswitch instruction: its keys are not in increasing order");
        mark_target(verifier, entry.target);
    }
}

static void check_jump(Verifier *verifier, bool allow_subroutines) {
    ControlFlow flow = opcode_info[verifier->instruction.opcode].flow;
    if (flow == FLOW_SUBROUTINE && !allow_subroutines)
        verifier_reject(verifier, "Bad instruction: this class file version has no subroutines");
    if (flow == FLOW_SWITCH) check_switch(verifier);
    if (verifier->instruction.opcode != OP_RET) mark_target(verifier, verifier->instruction.target);
}

static void check_handler(Verifier *verifier, const ExceptionHandler *handler) {
    if (handler->start >= handler->end || !verifier_is_instruction(verifier, handler->start) ||
        (handler->end != verifier->code->length && !verifier_is_instruction(verifier, handler->end)))
        verifier_reject_format(verifier, "Illegal exception table range %u to %u", handler->start, handler->end);
    if (!verifier_is_instruction(verifier, handler->handler))
        verifier_reject_format(verifier, "Illegal exception table handler %u", handler->handler);
    if (handler->catch_type && constant_tag(verifier->file, handler->catch_type) != CONSTANT_CLASS)
        verifier_reject_format(verifier, "Catch type in exception table has bad constant type");
    verifier->marks[handler->start] |= MARK_TRY_START;
    verifier->marks[handler->handler] |= MARK_TARGET;
}

void verifier_check_constraints(Verifier *verifier, bool allow_subroutines) {
    const MethodCode *code = verifier->code;
    verifier->marks = verifier_allocate(verifier, code->length, 1);
    uint16_t *jumps = verifier_allocate(verifier, code->length, sizeof(uint16_t));
    uint32_t jump_count = 0;
    for (uint32_t bci = 0; bci < code->length; bci = verifier->instruction.next) {
        verifier_decode(verifier, bci);
        verifier->marks[bci] = MARK_INSTRUCTION;
        check_operands(verifier);
        ControlFlow flow = opcode_info[verifier->instruction.opcode].flow;
        if (flow != FLOW_NEXT && flow != FLOW_END) jumps[jump_count++] = (uint16_t)bci;
    }
    // Only now is it known where all instructions start.
    for (uint32_t i = 0; i < jump_count; i++) {
        verifier_decode(verifier, jumps[i]);
        check_jump(verifier, allow_subroutines);
    }
    verifier->instruction.bci = 0;
    for (uint32_t i = 0; i < code->handler_count; i++) check_handler(verifier, &code->handlers[i]);
}
