// A class with a little of everything: read back whole, then cut short and mutated.
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"
#include "tests/unit/classfile/suites.h"

static void add_method(ClassBuilder *builder) {
    BuiltMember *method = class_builder_code_method(builder, ACC_PUBLIC, "run", "(J)V", 2, 4,
                                                    BYTES(OP_NOP, OP_NOP, OP_NOP, OP_RETURN, OP_ATHROW));
    uint16_t caught = class_builder_class(builder, "java/lang/Error");
    uint16_t name = class_builder_utf8(builder, "count"), type = class_builder_utf8(builder, "J");
    uint16_t outer = class_builder_utf8(builder, "LOuter;"), nested = class_builder_utf8(builder, "LNested;");
    uint16_t last = class_builder_utf8(builder, "LLast;");
    class_builder_handler(method, 0, 3, 4, caught);
    BuiltTable *tables = &method->code_attributes;
    class_builder_attribute(builder, tables, "LineNumberTable", BYTES(U2(1), U2(3), U2(30)));
    class_builder_attribute(builder, tables, "LineNumberTable", BYTES(U2(1), U2(1), U2(10)));
    class_builder_attribute(builder, tables, "LocalVariableTable",
                            BYTES(U2(1), U2(1), U2(2), U2(name), U2(type), U2(1)));
    class_builder_attribute(builder, tables, "StackMapTable", BYTES(U2(0)));
    class_builder_attribute(builder, &method->attributes, "Exceptions", BYTES(U2(1), U2(caught)));
    // @Outer(count = {@Nested(count = count.count)}) @Last
    class_builder_attribute(builder, &method->attributes, "RuntimeVisibleAnnotations",
                            BYTES(U2(2), U2(outer), U2(1), U2(name), '[', U2(1), '@', U2(nested), U2(1), U2(name), 'e',
                                  U2(name), U2(name), U2(last), U2(0)));
}

static ClassBuilder *build_sample(void) {
    ClassBuilder *builder = class_builder_new("p/Sample", 61);
    class_builder_interface(builder, "java/lang/Runnable");
    uint16_t value = class_builder_long(builder, -5), small = class_builder_integer(builder, -1);
    BuiltMember *field = class_builder_field(builder, ACC_STATIC | ACC_FINAL, "LIMIT", "J");
    class_builder_attribute(builder, &field->attributes, "ConstantValue", BYTES(U2(value)));
    add_method(builder);

    uint16_t target = class_builder_reference(builder, CONSTANT_METHODREF, "p/Linker", "link", "()V");
    uint16_t handle = class_builder_method_handle(builder, REF_INVOKE_STATIC, target);
    class_builder_dynamic(builder, CONSTANT_INVOKE_DYNAMIC, 0, "site", "()I");
    uint16_t source = class_builder_utf8(builder, "Sample.java"), inner = class_builder_class(builder, "p/Sample$In");
    BuiltTable *table = &builder->attributes;
    class_builder_attribute(builder, table, "BootstrapMethods", BYTES(U2(1), U2(handle), U2(1), U2(small)));
    class_builder_attribute(builder, table, "SourceFile", BYTES(U2(source)));
    class_builder_attribute(builder, table, "NestMembers", BYTES(U2(1), U2(inner)));
    class_builder_attribute(builder, table, "InnerClasses",
                            BYTES(U2(1), U2(inner), U2(builder->this_class), U2(0), U2(ACC_STATIC)));
    class_builder_attribute(builder, table, "Record", BYTES(U2(1), U2(field->name), U2(field->descriptor), U2(0)));
    class_builder_attribute(builder, table, "Unheard of", BYTES(1, 2, 3));
    return builder;
}

static void assert_sample_method(const ClassFile *file) {
    const MethodInfo *method = &file->methods[0];
    const MethodCode *code = method->code;
    ck_assert(method->name == SYMBOL("run") && method->descriptor == SYMBOL("(J)V"));
    ck_assert(code->max_stack == 2 && code->max_locals == 4 && code->length == 5 && code->bytes[3] == OP_RETURN);
    ck_assert(code->handler_count == 1 && code->handlers[0].end == 3 && code->handlers[0].handler == 4);
    ck_assert_str_eq(constant_text(file, method->exceptions.items[0]), "java/lang/Error");
    ck_assert_uint_eq(code->stack_map.length, 2);
    ck_assert_int_eq(code_line_number(file, code, 0), -1);
    ck_assert_int_eq(code_line_number(file, code, 2), 10);
    ck_assert_int_eq(code_line_number(file, code, 4), 30);
    ck_assert(code_local_name(file, code, 2, 1) == SYMBOL("count"));
    ck_assert(!code_local_name(file, code, 3, 1) && !code_local_name(file, code, 2, 0));
    ck_assert(annotations_include(file, method->annotations, "LLast;"));
    ck_assert(!annotations_include(file, method->annotations, "LNested;"));
    ck_assert(!annotations_include(file, file->annotations, "LLast;"));

    MethodCode inlined = *code;
    inlined.origins = (const uint16_t[]){4, 3, 2, 1, 0};
    ck_assert_int_eq(code_line_number(file, &inlined, 0), 30);
}

START_TEST(reads_a_class_back) {
    ClassBuilder *builder = build_sample();
    Bytes bytes = class_builder_bytes(builder);
    ClassError error;
    ParseOptions options = {.newest_version = 61, .trusted = _i};
    const ClassFile *file = classfile_parse(&builder->arena, bytes.bytes, bytes.length, &options, &error);
    ck_assert_ptr_nonnull(file);
    ck_assert(file->name == SYMBOL("p/Sample") && file->field_count == 1 && file->method_count == 1);
    ck_assert_str_eq(constant_text(file, file->interfaces.items[0]), "java/lang/Runnable");
    ck_assert_int_eq((int64_t)file->constants[classfile_field(file, 0).constant_value].bits, -5);
    ck_assert_int_eq(constant_tag(file, classfile_field(file, 0).constant_value + 1), CONSTANT_UNUSABLE);
    ck_assert_str_eq(constant_utf8(file, file->source_file), "Sample.java");
    const BootstrapMethod *bootstrap = &file->bootstrap_methods[0];
    ck_assert_int_eq((int64_t)file->constants[bootstrap->arguments.items[0]].bits, -1);
    ck_assert_str_eq(constant_name_and_type(file, file->constants[bootstrap->method_handle].second).name, "link");
    ck_assert(file->inner_class_count == 1 && file->inner_classes[0].inner_class == file->nest_members.items[0]);
    ck_assert(file->record_component_count == 1 && file->record_components[0].name == SYMBOL("LIMIT"));
    ck_assert_ptr_null(file->permitted_subclasses.items);
    assert_sample_method(file);
    class_builder_free(builder);
}

// Parses a copy of exactly that size, so that a sanitiser sees any read beyond it. Returns the message, or NULL.
static char *parse_copy(Bytes bytes, bool trusted) {
    AUTO_FREE uint8_t *copy = memcpy(allocate_zeroed(bytes.length, 1), bytes.bytes, bytes.length);
    Arena arena = {0};
    ClassError error = {0};
    ParseOptions options = {.newest_version = 69, .trusted = trusted};
    const ClassFile *file = classfile_parse(&arena, copy, bytes.length, &options, &error);
    for (unsigned i = 0; file && i < file->method_count; i++) {
        const MethodInfo *method = &file->methods[i];
        annotations_include(file, method->annotations, "LLast;");
        if (!trusted) free(descriptor_method_to_java(file->name, method->name, method->descriptor));
        if (!method->code) continue;
        code_line_number(file, method->code, 2);
        code_local_name(file, method->code, 2, 1);
    }
    if ((file == NULL) != (error.message != NULL) || arena.used > 1024 + 16 * bytes.length)
        ck_abort_msg("a parse gave no clear result, or took %zu bytes", arena.used);
    arena_release(&arena);
    return error.message;
}

START_TEST(refuses_every_truncation) {
    ClassBuilder *builder = build_sample();
    Bytes bytes = class_builder_bytes(builder);
    for (size_t length = 0; length < bytes.length; length++) {
        AUTO_FREE char *message = parse_copy((Bytes){bytes.bytes, length}, _i);
        ck_assert(message && text_starts_with(message, "Truncated class file "));
    }
    class_builder_free(builder);
}

START_TEST(survives_mutations) {
    enum { ROUNDS = 30000 };
    ClassBuilder *builder = build_sample();
    Bytes bytes = class_builder_bytes(builder);
    uint8_t *mutant = arena_allocate(&builder->arena, bytes.length);
    unsigned short seed[3] = {1, 2, 3};
    int refusals = 0;
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(mutant, bytes.bytes, bytes.length);
        // Small values are likely to be tags or indices, and so reach further into the parser.
        for (int change = 0; change <= round % 3; change++) {
            size_t at = (size_t)nrand48(seed) % bytes.length;
            mutant[at] = (uint8_t)(nrand48(seed) % (round % 2 ? 256 : 48));
        }
        AUTO_FREE char *message = parse_copy((Bytes){mutant, bytes.length}, _i);
        refusals += message != NULL;
    }
    ck_assert(refusals > ROUNDS / 4 && refusals < ROUNDS);
    class_builder_free(builder);
}

START_TEST(refuses_bad_magic_and_extra_bytes) {
    AUTO_FREE char *magic = parse_copy(BYTES('P', 'K', 3, 4, U4(61)), false);
    ASSERT_CONTAINS(magic, "Incompatible magic value");
    ClassBuilder *builder = build_sample();
    VECTOR_PUSH(&builder->attributes.bytes, 0);
    AUTO_FREE char *extra = parse_copy(class_builder_bytes(builder), false);
    ck_assert_str_eq(extra, "Extra bytes at the end of class file p/Sample");
    class_builder_free(builder);
}

static const struct {
    uint16_t major, minor;
    bool preview;
    const char *complaint;
} versions[] = {
    {45, 3, false, NULL},
    {55, 7, false, NULL},
    {61, 0xFFFF, true, NULL},
    {44, 0, false, "oldest version is 45"},
    {65, 0, false, "Java 21 (class file version 65.0), but gari on JDK 17 reads class file versions up to 61.0"},
    {56, 7, false, "minor version"},
    {60, 0xFFFF, true, "preview features of Java 16"},
    {61, 0xFFFF, false, "--enable-preview"},
};

START_TEST(checks_versions) {
    ClassBuilder *builder = class_builder_new("A", versions[_i].major);
    builder->minor_version = versions[_i].minor;
    Bytes bytes = class_builder_bytes(builder);
    ClassError error = {0};
    ParseOptions options = {.name = "A", .newest_version = 61, .preview_enabled = versions[_i].preview};
    const ClassFile *file = classfile_parse(&builder->arena, bytes.bytes, bytes.length, &options, &error);
    ck_assert((file == NULL) == (versions[_i].complaint != NULL));
    if (versions[_i].complaint) {
        ck_assert_str_eq(error.error, "java/lang/UnsupportedClassVersionError");
        ASSERT_CONTAINS(error.message, versions[_i].complaint);
    }
    free(error.message);
    class_builder_free(builder);
}

START_TEST(normalises_flags) {
    ClassBuilder *builder = class_builder_new("Old", 45);
    builder->flags = ACC_INTERFACE | ACC_SUPER | ACC_MODULE | ACC_NATIVE;
    class_builder_code_method(builder, ACC_PUBLIC | ACC_NATIVE, "<clinit>", "()V", 0, 0, BYTES(OP_RETURN));
    BuiltMember *field = class_builder_field(builder, ACC_PUBLIC | ACC_STATIC | ACC_FINAL | ACC_STRICT, "x", "I");
    class_builder_attribute(builder, &field->attributes, "Synthetic", NO_BYTES);
    ClassError error;
    const ClassFile *file = class_builder_parse(builder, &error);
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(file->flags, ACC_INTERFACE | ACC_SUPER | ACC_ABSTRACT);
    ck_assert_uint_eq(file->methods[0].flags, ACC_STATIC);
    ck_assert_uint_eq(classfile_field(file, 0).flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC);
    class_builder_free(builder);
}

START_TEST(ignores_attributes_that_do_not_apply) {
    ClassBuilder *builder = class_builder_new("A", 52);
    uint16_t self = builder->this_class, other = class_builder_class(builder, "B");
    class_builder_attribute(builder, &class_builder_field(builder, 0, "x", "I")->attributes, "ConstantValue", BYTES(9));
    class_builder_attribute(builder, &builder->attributes, "NestHost", BYTES(U2(other)));
    class_builder_attribute(builder, &builder->attributes, "InnerClasses",
                            BYTES(U2(2), U2(self), U2(other), U4(0), U2(other), U2(self), U4(0)));
    ClassError error;
    const ClassFile *file = class_builder_parse(builder, &error);
    ck_assert_ptr_nonnull(file);
    ck_assert(classfile_field(file, 0).constant_value == 0 && file->nest_host == 0 && file->inner_class_count == 0);
    class_builder_free(builder);
}

START_TEST(judges_and_spells_names) {
    const char *legal[] = {"A", "a/b-c/D", "[[I", "[La/B;"};
    const char *illegal[] = {"", "a.B", "/A", "A/", "a//B", "A;", "[", "[V", "[L;", "[LA", "[II"};
    for (size_t i = 0; i < COUNT_OF(legal); i++) ck_assert(classfile_is_class_name(legal[i]));
    for (size_t i = 0; i < COUNT_OF(illegal); i++) ck_assert(!classfile_is_class_name(illegal[i]));
    AUTO_FREE char *name = name_with_dots("[La/B;");
    AUTO_FREE char *type = descriptor_to_java("[[La/B;I");
    AUTO_FREE char *method = descriptor_method_to_java("a/B", "f", "([JLa/C;)V");
    ck_assert_str_eq(name, "[La.B;");
    ck_assert_str_eq(type, "a.B[][]");
    ck_assert_str_eq(method, "void a.B.f(long[], a.C)");
}

TCase *parser_tests(void) {
    TCase *tests = tcase_create("parser");
    // These three run as untrusted and then as trusted.
    tcase_add_loop_test(tests, reads_a_class_back, 0, 2);
    tcase_add_loop_test(tests, refuses_every_truncation, 0, 2);
    tcase_add_loop_test(tests, survives_mutations, 0, 2);
    tcase_add_test(tests, refuses_bad_magic_and_extra_bytes);
    tcase_add_loop_test(tests, checks_versions, 0, COUNT_OF(versions));
    tcase_add_test(tests, normalises_flags);
    tcase_add_test(tests, ignores_attributes_that_do_not_apply);
    tcase_add_test(tests, judges_and_spells_names);
    return tests;
}
