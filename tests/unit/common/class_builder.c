// Each table of a class file is encoded as it grows, and the tables are joined at the end.
#include "tests/unit/common/class_builder.h"

static void put(BuiltTable *table, Bytes bytes) {
    for (size_t i = 0; i < bytes.length; i++) VECTOR_PUSH(&table->bytes, bytes.bytes[i]);
}

static Bytes contents(const BuiltTable *table) { return (Bytes){table->bytes.items, table->bytes.count}; }

static void put_table(BuiltTable *out, const BuiltTable *table) {
    put(out, BYTES(U2(table->count)));
    put(out, contents(table));
}

static void put_attribute(BuiltTable *out, uint16_t name, Bytes body) {
    put(out, BYTES(U2(name), U4(body.length)));
    put(out, body);
}

ClassBuilder *class_builder_new(const char *name, uint16_t major_version) {
    ClassBuilder *builder = allocate_zeroed(1, sizeof *builder);
    builder->major_version = major_version;
    builder->flags = ACC_PUBLIC | ACC_SUPER;
    builder->constants.count = 1;
    builder->this_class = class_builder_class(builder, name);
    builder->super_class = class_builder_class(builder, "java/lang/Object");
    builder->code_name = class_builder_utf8(builder, "Code");
    return builder;
}

static void free_members(BuiltMember **members, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(members[i]->attributes.bytes.items);
        free(members[i]->handlers.bytes.items);
        free(members[i]->code_attributes.bytes.items);
    }
    free(members);
}

void class_builder_free(ClassBuilder *builder) {
    free_members(builder->fields.items, builder->fields.count);
    free_members(builder->methods.items, builder->methods.count);
    free(builder->constants.bytes.items);
    free(builder->interfaces.bytes.items);
    free(builder->attributes.bytes.items);
    arena_release(&builder->arena);
    free(builder);
}

uint16_t class_builder_constant(ClassBuilder *builder, ConstantTag tag, Bytes body) {
    uint16_t index = builder->constants.count;
    put(&builder->constants, BYTES(tag));
    put(&builder->constants, body);
    builder->constants.count += tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE ? 2 : 1;
    return index;
}

uint16_t class_builder_utf8(ClassBuilder *builder, const char *text) {
    size_t length = strlen(text);
    uint16_t index = class_builder_constant(builder, CONSTANT_UTF8, BYTES(U2(length)));
    put(&builder->constants, (Bytes){(const uint8_t *)text, length});
    return index;
}

uint16_t class_builder_integer(ClassBuilder *builder, int32_t value) {
    return class_builder_constant(builder, CONSTANT_INTEGER, BYTES(U4(value)));
}

uint16_t class_builder_float(ClassBuilder *builder, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return class_builder_constant(builder, CONSTANT_FLOAT, BYTES(U4(bits)));
}

uint16_t class_builder_long(ClassBuilder *builder, int64_t value) {
    return class_builder_constant(builder, CONSTANT_LONG, BYTES(U4((uint64_t)value >> 32), U4(value)));
}

uint16_t class_builder_double(ClassBuilder *builder, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return class_builder_constant(builder, CONSTANT_DOUBLE, BYTES(U4(bits >> 32), U4(bits)));
}

static uint16_t add_text(ClassBuilder *builder, ConstantTag tag, const char *text) {
    uint16_t index = class_builder_utf8(builder, text);
    return class_builder_constant(builder, tag, BYTES(U2(index)));
}

static uint16_t add_pair(ClassBuilder *builder, ConstantTag tag, uint16_t first, uint16_t second) {
    return class_builder_constant(builder, tag, BYTES(U2(first), U2(second)));
}

uint16_t class_builder_class(ClassBuilder *builder, const char *name) {
    return add_text(builder, CONSTANT_CLASS, name);
}

uint16_t class_builder_string(ClassBuilder *builder, const char *text) {
    return add_text(builder, CONSTANT_STRING, text);
}

uint16_t class_builder_method_type(ClassBuilder *builder, const char *descriptor) {
    return add_text(builder, CONSTANT_METHOD_TYPE, descriptor);
}

uint16_t class_builder_name_and_type(ClassBuilder *builder, const char *name, const char *descriptor) {
    uint16_t name_index = class_builder_utf8(builder, name);
    return add_pair(builder, CONSTANT_NAME_AND_TYPE, name_index, class_builder_utf8(builder, descriptor));
}

uint16_t class_builder_method_handle(ClassBuilder *builder, ReferenceKind kind, uint16_t reference) {
    return class_builder_constant(builder, CONSTANT_METHOD_HANDLE, BYTES(kind, U2(reference)));
}

uint16_t class_builder_reference(ClassBuilder *builder, ConstantTag tag, const char *class_name, const char *name,
                                 const char *descriptor) {
    uint16_t class_index = class_builder_class(builder, class_name);
    return add_pair(builder, tag, class_index, class_builder_name_and_type(builder, name, descriptor));
}

uint16_t class_builder_dynamic(ClassBuilder *builder, ConstantTag tag, uint16_t bootstrap, const char *name,
                               const char *descriptor) {
    return add_pair(builder, tag, bootstrap, class_builder_name_and_type(builder, name, descriptor));
}

void class_builder_interface(ClassBuilder *builder, const char *name) {
    uint16_t index = class_builder_class(builder, name);
    put(&builder->interfaces, BYTES(U2(index)));
    builder->interfaces.count++;
}

static BuiltMember *new_member(ClassBuilder *builder, uint16_t flags, const char *name, const char *descriptor) {
    BuiltMember *member = ARENA_NEW(&builder->arena, BuiltMember, 1);
    member->flags = flags;
    member->name = class_builder_utf8(builder, name);
    member->descriptor = class_builder_utf8(builder, descriptor);
    return member;
}

BuiltMember *class_builder_field(ClassBuilder *builder, uint16_t flags, const char *name, const char *descriptor) {
    BuiltMember *field = new_member(builder, flags, name, descriptor);
    VECTOR_PUSH(&builder->fields, field);
    return field;
}

BuiltMember *class_builder_method(ClassBuilder *builder, uint16_t flags, const char *name, const char *descriptor) {
    BuiltMember *method = new_member(builder, flags, name, descriptor);
    VECTOR_PUSH(&builder->methods, method);
    return method;
}

BuiltMember *class_builder_code_method(ClassBuilder *builder, uint16_t flags, const char *name, const char *descriptor,
                                       uint16_t max_stack, uint16_t max_locals, Bytes code) {
    BuiltMember *method = class_builder_method(builder, flags, name, descriptor);
    method->has_code = true;
    method->max_stack = max_stack;
    method->max_locals = max_locals;
    method->code = (Bytes){arena_copy(&builder->arena, code.bytes, code.length), code.length};
    return method;
}

void class_builder_handler(BuiltMember *method, uint16_t start, uint16_t end, uint16_t handler, uint16_t catch_type) {
    put(&method->handlers, BYTES(U2(start), U2(end), U2(handler), U2(catch_type)));
    method->handlers.count++;
}

void class_builder_attribute(ClassBuilder *builder, BuiltTable *table, const char *name, Bytes body) {
    put_attribute(table, class_builder_utf8(builder, name), body);
    table->count++;
}

static void put_code(const ClassBuilder *builder, BuiltTable *out, const BuiltMember *method) {
    BuiltTable body = {0};
    put(&body, BYTES(U2(method->max_stack), U2(method->max_locals), U4(method->code.length)));
    put(&body, method->code);
    put_table(&body, &method->handlers);
    put_table(&body, &method->code_attributes);
    put_attribute(out, builder->code_name, contents(&body));
    free(body.bytes.items);
}

static void put_members(const ClassBuilder *builder, BuiltTable *out, BuiltMember *const *members, size_t count) {
    put(out, BYTES(U2(count)));
    for (size_t i = 0; i < count; i++) {
        const BuiltMember *member = members[i];
        put(out, BYTES(U2(member->flags), U2(member->name), U2(member->descriptor)));
        put(out, BYTES(U2(member->attributes.count + member->has_code)));
        if (member->has_code) put_code(builder, out, member);
        put(out, contents(&member->attributes));
    }
}

Bytes class_builder_bytes(ClassBuilder *builder) {
    BuiltTable out = {0};
    put(&out, BYTES(U4(0xCAFEBABEU), U2(builder->minor_version), U2(builder->major_version)));
    put_table(&out, &builder->constants);
    put(&out, BYTES(U2(builder->flags), U2(builder->this_class), U2(builder->super_class)));
    put_table(&out, &builder->interfaces);
    put_members(builder, &out, builder->fields.items, builder->fields.count);
    put_members(builder, &out, builder->methods.items, builder->methods.count);
    put_table(&out, &builder->attributes);
    Bytes result = {arena_copy(&builder->arena, out.bytes.items, out.bytes.count), out.bytes.count};
    free(out.bytes.items);
    return result;
}

ClassFile *class_builder_parse(ClassBuilder *builder, ClassError *error) {
    Bytes bytes = class_builder_bytes(builder);
    ParseOptions options = {.newest_version = CLASSFILE_NEWEST_VERSION};
    return classfile_parse(&builder->arena, bytes.bytes, bytes.length, &options, error);
}
