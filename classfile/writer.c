// Each table of the class file grows in a buffer of its own, and writer_finish joins them (JVMS 4.1).
#include "classfile/writer.h"

#include "classfile/bytecode.h"
#include "classfile/descriptor.h"

// Java 8's format is the last in which any method of a class may set its final fields.
enum { WRITTEN_VERSION = 52 };

static void put_u1(ByteVector *out, size_t value) { VECTOR_PUSH(out, (uint8_t)value); }

static void put_u2(ByteVector *out, size_t value) {
    put_u1(out, value >> 8);
    put_u1(out, value);
}

static void put_u4(ByteVector *out, size_t value) {
    put_u2(out, value >> 16);
    put_u2(out, value);
}

static void put_bytes(ByteVector *out, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) put_u1(out, ((const uint8_t *)bytes)[i]);
}

static size_t within_u2(ClassWriter *writer, size_t value) {
    if (value > UINT16_MAX) writer->too_large = true;
    return value;
}

// ---- The constant pool. ----

static ByteVector *constant_begin(ClassWriter *writer, ConstantTag tag) {
    VECTOR_PUSH(&writer->constant_starts, writer->constants.bytes.count);
    put_u1(&writer->constants.bytes, tag);
    return &writer->constants.bytes;
}

// Returns the index of the entry just written, or takes it back if an equal one exists. That matters beyond size: a
// hidden class can name itself only through the very entry that is its this_class.
static uint16_t constant_end(ClassWriter *writer) {
    ByteVector *pool = &writer->constants.bytes;
    const size_t *starts = writer->constant_starts.items;
    size_t last = writer->constant_starts.count - 1, length = pool->count - starts[last];
    for (size_t i = 0; i < last; i++) {
        if (starts[i + 1] - starts[i] != length) continue;
        if (memcmp(pool->items + starts[i], pool->items + starts[last], length) != 0) continue;
        pool->count = starts[last];
        writer->constant_starts.count = last;
        return (uint16_t)(i + 1);
    }
    return (uint16_t)writer->constants.count++;
}

static uint16_t add_utf8(ClassWriter *writer, const char *text) {
    ByteVector *out = constant_begin(writer, CONSTANT_UTF8);
    put_u2(out, within_u2(writer, strlen(text)));
    put_bytes(out, text, strlen(text));
    return constant_end(writer);
}

static uint16_t add_named(ClassWriter *writer, ConstantTag tag, const char *text) {
    uint16_t utf8 = add_utf8(writer, text);
    put_u2(constant_begin(writer, tag), utf8);
    return constant_end(writer);
}

static uint16_t add_pair(ClassWriter *writer, ConstantTag tag, uint16_t first, uint16_t second) {
    ByteVector *out = constant_begin(writer, tag);
    put_u2(out, first);
    put_u2(out, second);
    return constant_end(writer);
}

static uint16_t add_member(ClassWriter *writer, ConstantTag tag, const char *class_name, const char *name,
                           const char *descriptor) {
    uint16_t class = add_named(writer, CONSTANT_CLASS, class_name);
    uint16_t name_index = add_utf8(writer, name);
    uint16_t name_and_type = add_pair(writer, CONSTANT_NAME_AND_TYPE, name_index, add_utf8(writer, descriptor));
    return add_pair(writer, tag, class, name_and_type);
}

// ---- The class and its members. ----

ClassWriter writer_new(const char *name, uint16_t flags) {
    ClassWriter writer = {.name = symbol_of(name), .flags = flags, .constants.count = 1};
    writer.this_class = add_named(&writer, CONSTANT_CLASS, name);
    writer.super_class = add_named(&writer, CONSTANT_CLASS, "java/lang/Object");
    return writer;
}

void writer_release(ClassWriter *writer) {
    free(writer->constants.bytes.items);
    free(writer->interfaces.bytes.items);
    free(writer->fields.bytes.items);
    free(writer->methods.bytes.items);
    free(writer->constant_starts.items);
    free(writer->code.items);
}

static void put_table(ClassWriter *writer, ByteVector *out, const WriterTable *table) {
    put_u2(out, within_u2(writer, table->count));
    put_bytes(out, table->bytes.items, table->bytes.count);
}

uint8_t *writer_finish(ClassWriter *writer, size_t *length) {
    ByteVector out = {0};
    put_u4(&out, CLASSFILE_MAGIC);
    put_u2(&out, 0);
    put_u2(&out, WRITTEN_VERSION);
    put_table(writer, &out, &writer->constants);
    put_u2(&out, writer->flags);
    put_u2(&out, writer->this_class);
    put_u2(&out, writer->super_class);
    put_table(writer, &out, &writer->interfaces);
    put_table(writer, &out, &writer->fields);
    put_table(writer, &out, &writer->methods);
    put_u2(&out, 0); // Attributes.
    *length = out.count;
    if (!writer->too_large) return out.items;
    free(out.items);
    return NULL;
}

void writer_add_interface(ClassWriter *writer, const char *name) {
    put_u2(&writer->interfaces.bytes, add_named(writer, CONSTANT_CLASS, name));
    writer->interfaces.count++;
}

static void put_member(ClassWriter *writer, WriterTable *table, uint16_t flags, const char *name,
                       const char *descriptor) {
    put_u2(&table->bytes, flags);
    put_u2(&table->bytes, add_utf8(writer, name));
    put_u2(&table->bytes, add_utf8(writer, descriptor));
    table->count++;
}

void writer_add_field(ClassWriter *writer, uint16_t flags, const char *name, const char *descriptor) {
    put_member(writer, &writer->fields, flags, name, descriptor);
    put_u2(&writer->fields.bytes, 0); // Attributes.
}

void writer_add_method(ClassWriter *writer, uint16_t flags, const char *name, const char *descriptor) {
    enum { CODE_ATTRIBUTE_OVERHEAD = 12 };
    unsigned locals = descriptor_parameter_slots(descriptor) + !(flags & ACC_STATIC);
    if (locals > UINT8_MAX) writer->too_large = true;

    ByteVector *out = &writer->methods.bytes;
    put_member(writer, &writer->methods, flags, name, descriptor);
    put_u2(out, 1); // Attributes.
    put_u2(out, add_utf8(writer, "Code"));
    put_u4(out, CODE_ATTRIBUTE_OVERHEAD + writer->code.count);
    put_u2(out, writer->max_stack);
    put_u2(out, locals);
    put_u4(out, within_u2(writer, writer->code.count));
    put_bytes(out, writer->code.items, writer->code.count);
    put_u2(out, 0); // Exception handlers.
    put_u2(out, 0); // Attributes.
    writer->code.count = writer->max_stack = 0;
}

// ---- Instructions. ----

static void change_depth(ClassWriter *writer, unsigned popped, unsigned pushed) {
    assert(writer->depth >= popped);
    writer->depth += pushed - popped;
    writer->max_stack = MAX(writer->max_stack, writer->depth);
}

void emit(ClassWriter *writer, Opcode opcode) {
    const OpcodeInfo *info = &opcode_info[opcode];
    put_u1(&writer->code, opcode);
    change_depth(writer, opcode_effect_slots(info->pops) + (opcode == OP_POP),
                 opcode_effect_slots(info->pushes) + (opcode == OP_DUP));
    if (info->flow == FLOW_END) writer->depth = 0;
}

// Loads and returns come in the order int, long, float, double, reference.
static Opcode opcode_for_type(Opcode for_int, char type) {
    static const char others[] = "JFDL";
    const char *found = strchr(others, type);
    return found ? for_int + 1 + (found - others) : for_int;
}

void emit_load(ClassWriter *writer, char type, unsigned slot) {
    emit(writer, opcode_for_type(OP_ILOAD, type));
    put_u1(&writer->code, slot);
}

void emit_return(ClassWriter *writer, char type) {
    emit(writer, type == 'V' ? OP_RETURN : opcode_for_type(OP_IRETURN, type));
}

static void emit_with_index(ClassWriter *writer, Opcode opcode, uint16_t index, unsigned popped, unsigned pushed) {
    put_u1(&writer->code, opcode);
    put_u2(&writer->code, index);
    change_depth(writer, popped, pushed);
}

void emit_int(ClassWriter *writer, int32_t value) {
    if (value == (int16_t)value) {
        emit_with_index(writer, OP_SIPUSH, (uint16_t)value, 0, 1);
    } else {
        put_u4(constant_begin(writer, CONSTANT_INTEGER), (uint32_t)value);
        emit_with_index(writer, OP_LDC_W, constant_end(writer), 0, 1);
    }
}

void emit_string(ClassWriter *writer, const char *text) {
    emit_with_index(writer, OP_LDC_W, add_named(writer, CONSTANT_STRING, text), 0, 1);
}

void emit_with_class(ClassWriter *writer, Opcode opcode, const char *class_name) {
    unsigned popped = opcode != OP_NEW && opcode != OP_LDC_W;
    emit_with_index(writer, opcode, add_named(writer, CONSTANT_CLASS, class_name), popped, 1);
}

void emit_field(ClassWriter *writer, Opcode opcode, const char *class_name, const char *name, const char *descriptor) {
    uint16_t index = add_member(writer, CONSTANT_FIELDREF, class_name, name, descriptor);
    unsigned slots = type_slots(*descriptor);
    if (opcode == OP_GETFIELD)
        emit_with_index(writer, opcode, index, 1, slots);
    else
        emit_with_index(writer, opcode, index, 1 + slots, 0);
}

static void emit_invoke(ClassWriter *writer, Opcode opcode, uint16_t index, const char *descriptor) {
    unsigned arguments = descriptor_parameter_slots(descriptor) + (opcode != OP_INVOKESTATIC);
    emit_with_index(writer, opcode, index, arguments, type_slots(*descriptor_result(descriptor)));
    if (opcode != OP_INVOKEINTERFACE) return;
    put_u1(&writer->code, arguments);
    put_u1(&writer->code, 0);
}

void emit_call(ClassWriter *writer, Opcode opcode, const char *class_name, const char *name, const char *descriptor) {
    emit_invoke(writer, opcode, add_member(writer, CONSTANT_METHODREF, class_name, name, descriptor), descriptor);
}

void emit_interface_call(ClassWriter *writer, Opcode opcode, const char *class_name, const char *name,
                         const char *descriptor) {
    uint16_t index = add_member(writer, CONSTANT_INTERFACE_METHODREF, class_name, name, descriptor);
    emit_invoke(writer, opcode, index, descriptor);
}

Branch emit_branch(ClassWriter *writer, Opcode opcode) {
    Branch branch = {writer->code.count};
    emit(writer, opcode);
    put_u2(&writer->code, 0);
    assert(writer->depth == 0);
    return branch;
}

void emit_target(ClassWriter *writer, Branch branch) {
    size_t distance = writer->code.count - branch.bci;
    if (distance > INT16_MAX) writer->too_large = true;
    writer->code.items[branch.bci + 1] = (uint8_t)(distance >> 8);
    writer->code.items[branch.bci + 2] = (uint8_t)distance;
}
