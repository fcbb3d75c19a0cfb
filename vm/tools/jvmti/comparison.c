// Comparing two files of one class. Each numbers its constants as it likes, so those are compared by what they spell.
#include "classfile/bytecode.h"
#include "vm/tools/jvmti/redefinition.h"

typedef struct {
    const ClassFile *a, *b;
    unsigned depth;
} Files;

static bool same_constant(Files files, uint32_t first, uint32_t second);

static bool same_list(Files files, IndexList a, IndexList b) {
    bool same = a.count == b.count;
    for (uint16_t i = 0; same && i < a.count; i++) same = same_constant(files, a.items[i], b.items[i]);
    return same;
}

// Zero stands for none. Dynamic constants can be each other's arguments in a circle; those count as different.
static bool same_constant(Files files, uint32_t first, uint32_t second) {
    enum { DEEPEST = 12 };
    if (!first || !second) return first == second;
    const Constant *a = &files.a->constants[first], *b = &files.b->constants[second];
    if (a->tag != b->tag || files.depth++ > DEEPEST) return false;
    switch (a->tag) {
    case CONSTANT_UTF8:
        return a->first == b->first &&
               memcmp(constant_bytes(files.a, first), constant_bytes(files.b, second), a->first) == 0;
    case CONSTANT_INTEGER ... CONSTANT_DOUBLE: return a->bits == b->bits;
    case CONSTANT_FIELDREF ... CONSTANT_NAME_AND_TYPE:
        return same_constant(files, a->first, b->first) && same_constant(files, a->second, b->second);
    case CONSTANT_METHOD_HANDLE: return a->first == b->first && same_constant(files, a->second, b->second);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: {
        const BootstrapMethod *x = &files.a->bootstrap_methods[a->first], *y = &files.b->bootstrap_methods[b->first];
        return same_constant(files, a->second, b->second) && same_constant(files, x->method_handle, y->method_handle) &&
               same_list(files, x->arguments, y->arguments);
    }
    default: return same_constant(files, a->first, b->first);
    }
}

// ---- Code. ----

static bool names_constant(Opcode opcode) {
    return (opcode >= OP_LDC && opcode <= OP_LDC2_W) || (opcode >= OP_GETSTATIC && opcode <= OP_NEW) ||
           opcode == OP_ANEWARRAY || opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF || opcode == OP_MULTIANEWARRAY;
}

bool compare_code(const Method *first, const Method *second) {
    Files files = {first->file, second->file, 0};
    const MethodCode *a = first->bytecode, *b = second->bytecode;
    if (!a || !b) return a == b;
    if (a->length != b->length || a->max_locals != b->max_locals || a->handler_count != b->handler_count) return false;
    for (uint32_t i = 0; i < a->handler_count; i++) {
        const ExceptionHandler *x = &a->handlers[i], *y = &b->handlers[i];
        if (x->start != y->start || x->end != y->end || x->handler != y->handler ||
            !same_constant(files, x->catch_type, y->catch_type))
            return false;
    }
    Bytecode x, y;
    for (uint32_t bci = 0; bytecode_decode(a, bci, &x); bci = x.next) {
        if (!bytecode_decode(b, bci, &y) || x.opcode != y.opcode || x.next != y.next) return false;
        bool same = names_constant(x.opcode) ? x.value == y.value && same_constant(files, x.index, y.index)
                                             : memcmp(a->bytes + bci, b->bytes + bci, x.next - bci) == 0;
        if (!same) return false;
    }
    return true;
}

// ---- Shapes. ----

// The order of a nest's members and of permitted subclasses has no meaning.
static bool same_set(Files files, IndexList a, IndexList b) {
    bool same = a.count == b.count && !a.items == !b.items;
    assert(!same || a.count == 0 || (a.items && b.items));
    for (uint16_t i = 0; same && i < a.count; i++) {
        same = false;
        for (uint16_t j = 0; !same && j < b.count; j++) same = same_constant(files, a.items[i], b.items[j]);
    }
    return same;
}

static bool same_declaration(FieldInfo a, FieldInfo b) {
    return a.name == b.name && a.descriptor == b.descriptor && a.flags == b.flags;
}

static bool same_attributes(Files files) {
    const ClassFile *a = files.a, *b = files.b;
    bool same = same_constant(files, a->nest_host, b->nest_host) && same_set(files, a->nest_members, b->nest_members) &&
                same_set(files, a->permitted_subclasses, b->permitted_subclasses) &&
                !a->record_components == !b->record_components &&
                a->record_component_count == b->record_component_count;
    for (uint16_t i = 0; same && a->record_components && i < a->record_component_count; i++)
        same = same_declaration(a->record_components[i], b->record_components[i]);
    return same;
}

jvmtiError compare_shapes(const Class *class, const ClassFile *file) {
    const ClassFile *old = class->file;
    Files files = {old, file, 0};
    CHECK(old->name == file->name, NAMES_DONT_MATCH);
    CHECK(same_constant(files, old->super_class, file->super_class) &&
              same_list(files, old->interfaces, file->interfaces),
          UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED);
    CHECK(old->flags == file->flags, UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED);
    CHECK(same_attributes(files), UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED);
    CHECK(old->field_count == file->field_count, UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED);
    for (uint32_t i = 0; i < old->field_count; i++)
        CHECK(same_declaration(classfile_field(old, i), classfile_field(file, i)),
              UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED);
    for (const MethodInfo *info = file->methods; info < file->methods + file->method_count; info++) {
        const Method *method = class_declared_method(class, info->name, info->descriptor);
        CHECK(method, UNSUPPORTED_REDEFINITION_METHOD_ADDED);
        CHECK(method->flags == info->flags, UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED);
    }
    CHECK(old->method_count == file->method_count, UNSUPPORTED_REDEFINITION_METHOD_DELETED);
    return JVMTI_ERROR_NONE;
}
