// Writes class files for tests. It checks nothing, so it makes bad files as readily as good ones.
//
//     ClassBuilder *builder = class_builder_new("Sample", 61);
//     uint16_t seven = class_builder_integer(builder, 7);
//     class_builder_code_method(builder, ACC_STATIC, "get", "()I", 1, 0, BYTES(OP_LDC_W, U2(seven), OP_IRETURN));
//     ClassFile *file = class_builder_parse(builder, &error);
//     class_builder_free(builder);
#pragma once

#include "classfile/classfile.h"

typedef struct {
    const uint8_t *bytes;
    size_t length;
} Bytes;

// BYTES lives until its block ends; the builder copies what it is given. U2 and U4 evaluate their argument repeatedly.
#define BYTES(...) ((Bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
#define NO_BYTES ((Bytes){NULL, 0})
#define U2(value) (uint8_t)((uint32_t)(value) >> 8), (uint8_t)(value)
#define U4(value) U2((uint32_t)(value) >> 16), U2(value)

// Encoded items that are written behind their count.
typedef struct {
    VECTOR(uint8_t) bytes;
    uint16_t count;
} BuiltTable;

typedef struct {
    uint16_t flags, name, descriptor;
    BuiltTable attributes;
    bool has_code;
    uint16_t max_stack, max_locals;
    Bytes code;
    BuiltTable handlers, code_attributes;
} BuiltMember;

// A test may overwrite any of the numbers.
typedef struct {
    Arena arena;
    uint16_t major_version, minor_version, flags, this_class, super_class;
    uint16_t code_name;
    BuiltTable constants, interfaces, attributes;
    VECTOR(BuiltMember *) fields, methods;
} ClassBuilder;

// Starts a public class that extends java.lang.Object.
ClassBuilder *class_builder_new(const char *name, uint16_t major_version);

// Also frees the members, and the results of class_builder_bytes and class_builder_parse.
void class_builder_free(ClassBuilder *builder);

// ---- Constants. Each call adds a new entry and returns its index. ----

uint16_t class_builder_constant(ClassBuilder *builder, ConstantTag tag, Bytes body);
uint16_t class_builder_utf8(ClassBuilder *builder, const char *text);
uint16_t class_builder_integer(ClassBuilder *builder, int32_t value);
uint16_t class_builder_float(ClassBuilder *builder, float value);
uint16_t class_builder_long(ClassBuilder *builder, int64_t value);
uint16_t class_builder_double(ClassBuilder *builder, double value);
uint16_t class_builder_class(ClassBuilder *builder, const char *name);
uint16_t class_builder_string(ClassBuilder *builder, const char *text);
uint16_t class_builder_method_type(ClassBuilder *builder, const char *descriptor);
uint16_t class_builder_name_and_type(ClassBuilder *builder, const char *name, const char *descriptor);
uint16_t class_builder_method_handle(ClassBuilder *builder, ReferenceKind kind, uint16_t reference);

// `tag` is CONSTANT_FIELDREF, CONSTANT_METHODREF or CONSTANT_INTERFACE_METHODREF.
uint16_t class_builder_reference(ClassBuilder *builder, ConstantTag tag, const char *class_name, const char *name,
                                 const char *descriptor);

// `tag` is CONSTANT_DYNAMIC or CONSTANT_INVOKE_DYNAMIC. The test adds the BootstrapMethods attribute.
uint16_t class_builder_dynamic(ClassBuilder *builder, ConstantTag tag, uint16_t bootstrap, const char *name,
                               const char *descriptor);

// ---- Declarations ----

void class_builder_interface(ClassBuilder *builder, const char *name);
BuiltMember *class_builder_field(ClassBuilder *builder, uint16_t flags, const char *name, const char *descriptor);
BuiltMember *class_builder_method(ClassBuilder *builder, uint16_t flags, const char *name, const char *descriptor);
BuiltMember *class_builder_code_method(ClassBuilder *builder, uint16_t flags, const char *name, const char *descriptor,
                                       uint16_t max_stack, uint16_t max_locals, Bytes code);
void class_builder_handler(BuiltMember *method, uint16_t start, uint16_t end, uint16_t handler, uint16_t catch_type);

// `table` is &builder->attributes, &member->attributes or &method->code_attributes.
void class_builder_attribute(ClassBuilder *builder, BuiltTable *table, const char *name, Bytes body);

// ---- Results ----

Bytes class_builder_bytes(ClassBuilder *builder);

// Parses the class as an untrusted one, on the newest JDK.
ClassFile *class_builder_parse(ClassBuilder *builder, ClassError *error);
