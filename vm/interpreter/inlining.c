#include "vm/interpreter/inlining.h"

#include "classfile/bytecode.h"
#include "vm/classes/resolve.h"
#include "vm/jdk/known.h"

typedef struct {
    const Method *method;
    Bytecode bytecode;
} Reader;

// Reads the next instruction, and says whether its opcode is in the range.
static bool read(Reader *reader, Opcode first, Opcode last) {
    return bytecode_decode(reader->method->bytecode, reader->bytecode.next, &reader->bytecode) &&
           reader->bytecode.opcode >= first && reader->bytecode.opcode <= last;
}

static bool read_this(Reader *reader) { return read(reader, OP_ALOAD, OP_ALOAD) && reader->bytecode.index == 0; }

static const Field *read_field(Reader *reader, Opcode opcode) {
    if (!read(reader, opcode, opcode)) return NULL;
    const Field *field = resolve_own_field(method_pool(reader->method), reader->bytecode.index);
    // A Reference's referent has a barrier of its own.
    return field && !(field->flags & ACC_STATIC) && field->owner != known_class.Reference ? field : NULL;
}

static bool may_be_trivial(const Method *method) {
    return method->bytecode && !(method->flags & (ACC_STATIC | ACC_SYNCHRONIZED)) && !method_keeps_frame(method);
}

const Field *trivial_getter(const Method *method) {
    Reader reader = {.method = method};
    const Field *field = may_be_trivial(method) && read_this(&reader) ? read_field(&reader, OP_GETFIELD) : NULL;
    // With another result type, returning would narrow the value.
    return field && field->type == method->result_type && read(&reader, OP_IRETURN, OP_ARETURN) ? field : NULL;
}

static bool calls_empty_constructor(const Class *class, uint32_t index) {
    const Class *super = class->super;
    NameAndType member = constant_name_and_type(class->file, index);
    if (class->file->constants[index].first != class->file->super_class || member.name != SYMBOL("<init>"))
        return false;
    const Method *constructor = class_declared_method(super, member.name, member.descriptor);
    if (!constructor || constructor->argument_slots != 1) return false;
    bool accessible = constructor->flags & (ACC_PUBLIC | ACC_PROTECTED) ||
                      (!(constructor->flags & ACC_PRIVATE) && class_same_package(class, super));
    TrivialStores stores;
    // Only classes in the display are tried, which bounds the recursion.
    return accessible && class_is_in_display(super) && trivial_setter(constructor, &stores) && stores.count == 0;
}

static bool read_store(Reader *reader, TrivialStores *out) {
    uint32_t local = reader->bytecode.index;
    const Field *field = read_field(reader, OP_PUTFIELD);
    if (!field || out->count == MOST_TRIVIAL_STORES || field->flags & ACC_VOLATILE) return false;
    out->stores[out->count].field = field;
    out->stores[out->count++].local = (uint16_t)local;
    return !(field->flags & ACC_FINAL) || method_is_constructor(reader->method);
}

bool trivial_setter(const Method *method, TrivialStores *out) {
    if (!may_be_trivial(method)) return false;
    Reader reader = {.method = method};
    out->count = 0;
    while (read_this(&reader)) {
        bool trivial = read(&reader, OP_ILOAD, OP_ALOAD)
                           ? read_store(&reader, out)
                           : reader.bytecode.opcode == OP_INVOKESPECIAL &&
                                 calls_empty_constructor(method->owner, reader.bytecode.index);
        if (!trivial) return false;
    }
    return reader.bytecode.opcode == OP_RETURN;
}
