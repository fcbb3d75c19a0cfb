// The effects of field accesses and calls. The verifier takes a member's descriptor at its word: whether the member
// exists and may be used is found when the instruction is resolved. Only rules about the receiver belong here.
#include "classfile/descriptor.h"
#include "vm/verifier/verification.h"

typedef struct {
    Symbol class_name, name, descriptor;
} MemberReference;

enum { UNDECLARED = -1 };

static MemberReference member_operand(Verifier *verifier) {
    uint32_t index = verifier->instruction.index;
    NameAndType member = constant_name_and_type(verifier->file, index);
    verifier_spend(verifier, strlen(member.descriptor));
    Symbol class_name =
        verifier->instruction.opcode == OP_INVOKEDYNAMIC ? NULL : verifier_member_class(verifier, index);
    return (MemberReference){class_name, member.name, member.descriptor};
}

static VType own_type(const Verifier *verifier) { return vtype_of_class(verifier->own_name); }

static bool is_own_or_superclass(const Verifier *verifier, Symbol name) {
    const ClassFile *file = verifier->file;
    return name == verifier->own_name || (file->super_class && name == constant_text(file, file->super_class));
}

// The member's flags if this very class declares it, else UNDECLARED.
static int declared_flags(Verifier *verifier, const ClassFile *file, const MemberReference *member) {
    bool is_method = *member->descriptor == '(';
    verifier_spend(verifier, is_method ? file->method_count : file->field_count);
    for (unsigned i = 0; is_method && i < file->method_count; i++) {
        const MethodInfo *method = &file->methods[i];
        if (method->name == member->name && method->descriptor == member->descriptor) return method->flags;
    }
    for (unsigned i = 0; !is_method && i < file->field_count; i++) {
        if (classfile_field_name(file, i) != member->name) continue;
        FieldInfo field = classfile_field(file, i);
        if (field.descriptor == member->descriptor) return field.flags;
    }
    return UNDECLARED;
}

// Whether the reference names a superclass and finds there a protected member of another package.
static bool is_foreign_protected(Verifier *verifier, const MemberReference *member) {
    VerifierClass class = verifier_load(verifier, verifier->own_name);
    bool reached = false;
    while (verifier_climb(verifier, &class)) {
        reached |= class.file->name == member->class_name;
        int flags = reached ? declared_flags(verifier, class.file, member) : UNDECLARED;
        if (flags != UNDECLARED) return (flags & ACC_PROTECTED) && !class.same_package;
    }
    return false;
}

// A class may use such a member only on its own instances (JVMS 4.10.1.8).
static void check_protected(Verifier *verifier, const MemberReference *member, VType receiver) {
    if (receiver == own_type(verifier) || !is_foreign_protected(verifier, member)) return;
    // An array's clone method is public, though old compilers name Object's.
    if (vtype_is_array(receiver) && member->name == SYMBOL("clone")) return;
    // Object would pass for any interface, even this one.
    if (receiver == VTYPE_OBJECT || !verifier_is_assignable(verifier, receiver, own_type(verifier)))
        verifier_reject(verifier, "Bad access to protected data: %s.%s on an instance of %s",
                        vtype_describe(vtype_of_class(member->class_name)), member->name, vtype_describe(receiver));
}

static void pop_receiver(Verifier *verifier, const MemberReference *member) {
    check_protected(verifier, member, verifier_pop(verifier, vtype_of_class(member->class_name)));
}

// A constructor may set its class's own fields before it calls super(), as inner classes do for their outer instance.
static bool is_early_assignment(Verifier *verifier, const MemberReference *field) {
    const TypeState *state = &verifier->state;
    return state->depth > 0 && state->stack[state->depth - 1] == VTYPE_UNINITIALIZED_THIS &&
           field->class_name == verifier->own_name && declared_flags(verifier, verifier->file, field) != UNDECLARED;
}

void verifier_access_field(Verifier *verifier) {
    Opcode opcode = verifier->instruction.opcode;
    MemberReference field = member_operand(verifier);
    VType type = vtype_of_descriptor(field.descriptor);
    bool writes = opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD;
    if (writes) verifier_pop(verifier, type);
    if (opcode == OP_PUTFIELD && is_early_assignment(verifier, &field))
        verifier_pop_slots(verifier, 1);
    else if (opcode == OP_GETFIELD || opcode == OP_PUTFIELD)
        pop_receiver(verifier, &field);
    if (!writes) verifier_push(verifier, type);
}

static void pop_arguments(Verifier *verifier, Symbol descriptor) {
    const VType *argument = verifier_pop_slots(verifier, descriptor_parameter_slots(descriptor));
    FOR_EACH_PARAMETER(at, descriptor) {
        VType parameter = vtype_of_descriptor(at);
        if (!verifier_is_assignable(verifier, *argument, parameter))
            verifier_reject_operand(verifier, *argument, vtype_describe(parameter));
        argument += type_slots(*at);
    }
}

// From here on, every copy of the reference is an ordinary object.
static void construct(Verifier *verifier, const MemberReference *constructor) {
    VType receiver = *verifier_pop_slots(verifier, 1), constructed = own_type(verifier);
    if (receiver == VTYPE_UNINITIALIZED_THIS) {
        if (!is_own_or_superclass(verifier, constructor->class_name))
            verifier_reject(verifier, "Bad <init> method call: %s is neither this class nor its direct superclass",
                            vtype_describe(vtype_of_class(constructor->class_name)));
        verifier->state.this_uninitialized = false;
    } else if (vtype_kind(receiver) == VTYPE_UNINITIALIZED) {
        Bytecode creation;
        bytecode_decode(verifier->code, vtype_offset(receiver), &creation);
        constructed = vtype_of_class(verifier_class_name(verifier, creation.index));
        if (vtype_name(constructed) != constructor->class_name)
            verifier_reject(verifier, "Call to wrong <init> method: the object is a %s", vtype_describe(constructed));
        check_protected(verifier, constructor, constructed);
    } else {
        verifier_reject(verifier, "Bad operand type when invoking <init>: %s", vtype_describe(receiver));
    }
    verifier_replace_type(verifier, receiver, constructed);
}

static bool is_direct_interface(Verifier *verifier, Symbol name) {
    const ClassFile *file = verifier->file;
    verifier_spend(verifier, file->interfaces.count);
    for (unsigned i = 0; i < file->interfaces.count; i++) {
        if (constant_text(file, file->interfaces.items[i]) == name) return true;
    }
    return false;
}

// invokespecial skips overriding methods, so a class may use it only on itself, for methods that it has or inherits.
static void pop_special_receiver(Verifier *verifier, Symbol class_name) {
    if (!is_own_or_superclass(verifier, class_name) && !is_direct_interface(verifier, class_name)) {
        if (!verifier_is_assignable(verifier, own_type(verifier), vtype_of_class(class_name)))
            verifier_reject(verifier, "Bad invokespecial instruction: this class is not assignable to %s",
                            vtype_describe(vtype_of_class(class_name)));
        if (constant_tag(verifier->file, verifier->instruction.index) == CONSTANT_INTERFACE_METHODREF)
            verifier_reject(verifier, "Bad invokespecial instruction: %s is not a direct superinterface",
                            vtype_describe(vtype_of_class(class_name)));
    }
    verifier_pop(verifier, own_type(verifier));
}

void verifier_invoke(Verifier *verifier) {
    MemberReference callee = member_operand(verifier);
    pop_arguments(verifier, callee.descriptor);
    switch (verifier->instruction.opcode) {
    case OP_INVOKEVIRTUAL: pop_receiver(verifier, &callee); break;
    case OP_INVOKEINTERFACE: verifier_pop(verifier, vtype_of_class(callee.class_name)); break;
    case OP_INVOKESPECIAL:
        if (callee.name == SYMBOL("<init>"))
            construct(verifier, &callee);
        else
            pop_special_receiver(verifier, callee.class_name);
        break;
    default: break;
    }
    const char *result = descriptor_result(callee.descriptor);
    if (*result != 'V') verifier_push(verifier, vtype_of_descriptor(result));
}
