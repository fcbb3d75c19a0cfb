// Each kind of format error, beside the nearest thing that is legal.
#include "classfile/opcodes.h"
#include "tests/unit/classfile/suites.h"

// The class under test. Each verdict replaces it with a fresh one.
static ClassBuilder *subject;

static void set_up(void) { subject = class_builder_new("A", 61); }
static void tear_down(void) { class_builder_free(subject); }

// A NULL complaint means that the class must be accepted.
static void expect(const char *complaint, int line) {
    ClassError error = {0};
    if (class_builder_parse(subject, &error)) {
        ck_assert_msg(!complaint, "line %d: accepted", line);
    } else {
        ck_assert_msg(complaint && strstr(error.message, complaint), "line %d: %s", line, error.message);
        bool is_module = subject->flags & ACC_MODULE;
        ck_assert_str_eq(error.error, is_module ? "java/lang/NoClassDefFoundError" : "java/lang/ClassFormatError");
    }
    free(error.message);
    tear_down();
    set_up();
}

#define REFUSED(complaint, ...) ((void)(__VA_ARGS__), expect(complaint, __LINE__))
#define ACCEPTED(...) REFUSED(NULL, __VA_ARGS__)

static void version(uint16_t major) { subject->major_version = major; }
static void as_interface(void) { subject->flags = ACC_INTERFACE | ACC_ABSTRACT; }
static uint16_t utf8(const char *text) { return class_builder_utf8(subject, text); }

static uint16_t reference(ConstantTag tag, const char *name, const char *descriptor) {
    return class_builder_reference(subject, tag, "B", name, descriptor);
}

static uint16_t handle(ReferenceKind kind, ConstantTag tag, const char *name) {
    return class_builder_method_handle(subject, kind, reference(tag, name, "()V"));
}

static BuiltMember *field(uint16_t flags, const char *name, const char *descriptor) {
    return class_builder_field(subject, flags, name, descriptor);
}

static BuiltMember *method(uint16_t flags, const char *name, const char *descriptor) {
    if (flags & (ACC_ABSTRACT | ACC_NATIVE)) return class_builder_method(subject, flags, name, descriptor);
    return class_builder_code_method(subject, flags, name, descriptor, 1, 2, BYTES(OP_NOP, OP_RETURN));
}

static BuiltMember *plain_method(void) { return method(ACC_STATIC, "f", "()V"); }

static void attribute(const char *name, Bytes body) {
    class_builder_attribute(subject, &subject->attributes, name, body);
}

static void code_attribute(const char *name, Bytes body) {
    if (subject->methods.count == 0) plain_method();
    class_builder_attribute(subject, &subject->methods.items[0]->code_attributes, name, body);
}

static const char *repeated(const char *before, char c, size_t count, const char *after) {
    char *middle = memset(arena_allocate(&subject->arena, count + 1), c, count);
    AUTO_FREE char *text = text_format("%s%s%s", before, middle, after);
    return symbol_of(text);
}

START_TEST(constants) {
    REFUSED("pool size 0", subject->constants.count = 0);
    REFUSED("Unknown constant tag 2", class_builder_constant(subject, 2, BYTES(0, 0)));
    REFUSED("Unknown constant tag 19", class_builder_constant(subject, CONSTANT_MODULE, BYTES(U2(1))));
    REFUSED("ACC_MODULE", class_builder_constant(subject, CONSTANT_MODULE, BYTES(U2(1))), subject->flags = ACC_MODULE);
    REFUSED("overhangs", class_builder_double(subject, 1), subject->constants.count--);
    REFUSED("index 99", class_builder_constant(subject, CONSTANT_STRING, BYTES(U2(99))));
    REFUSED("member's class", class_builder_constant(subject, CONSTANT_FIELDREF, BYTES(U2(1), U2(1))));
    REFUSED("constant tag 16", version(50), class_builder_method_type(subject, "()V"));
    REFUSED("constant tag 17", version(54), class_builder_dynamic(subject, CONSTANT_DYNAMIC, 0, "x", "I"));
    REFUSED("Missing bootstrap", class_builder_dynamic(subject, CONSTANT_DYNAMIC, 0, "x", "I"));
    REFUSED("handle kind", handle(10, CONSTANT_METHODREF, "f"));
    REFUSED("handle's member", handle(REF_GET_FIELD, CONSTANT_METHODREF, "f"));
    REFUSED("handle's member", version(51), handle(REF_INVOKE_STATIC, CONSTANT_INTERFACE_METHODREF, "f"));
    ACCEPTED(version(52), handle(REF_INVOKE_STATIC, CONSTANT_INTERFACE_METHODREF, "f"));
    REFUSED("Bad method name", handle(REF_NEW_INVOKE_SPECIAL, CONSTANT_METHODREF, "f"));
    REFUSED("Bad method name", handle(REF_INVOKE_VIRTUAL, CONSTANT_METHODREF, "<init>"));
    REFUSED("Bad method name", reference(CONSTANT_METHODREF, "<clinit>", "()V"));
    REFUSED("Bad method name", reference(CONSTANT_INTERFACE_METHODREF, "<init>", "()V"));
    REFUSED("field descriptor", reference(CONSTANT_FIELDREF, "f", "()V"));
    REFUSED("method descriptor", reference(CONSTANT_METHODREF, "f", "I"));
}

START_TEST(text) {
    ACCEPTED(utf8("\xC0\x80 \xC3\xA9 \xED\xA0\xBD\xED\xB8\x80"));
    REFUSED("UTF8", class_builder_constant(subject, CONSTANT_UTF8, BYTES(U2(1), 0)));
    REFUSED("UTF8", utf8("\xF0\x9F\x98\x80"));
    REFUSED("UTF8", utf8("\xE2\x82"));
    REFUSED("UTF8", utf8("\xC1\x81"));
    ACCEPTED(version(47), utf8("\xC1\x81"));
    REFUSED("class name \"a.B\"", class_builder_class(subject, "a.B"));
    ACCEPTED(class_builder_class(subject, repeated("", '[', 255, "I")));
    REFUSED("class name", class_builder_class(subject, repeated("", '[', 256, "I")));
    ACCEPTED(field(0, "<a-b>", "I"));
    REFUSED("field name", version(48), field(0, "a-b", "I"));
    REFUSED("field name", field(0, "", "I"));
    REFUSED("field descriptor", field(0, "x", "V"));
    REFUSED("method name", method(0, "<f>", "()V"));
    REFUSED("method descriptor", method(0, "f", "(V)V"));
    REFUSED("illegal descriptor", method(0, "<init>", "()I"));
    REFUSED("illegal descriptor", method(ACC_STATIC, "<clinit>", "(I)V"));
    ACCEPTED(method(ACC_NATIVE | ACC_STATIC, "f", repeated("(I", 'J', 127, ")V")));
    REFUSED("Too many arguments", method(ACC_NATIVE, "f", repeated("(I", 'J', 127, ")V")));
}

START_TEST(declarations) {
    REFUSED("this class", subject->this_class = 1);
    REFUSED("Bad class name", subject->this_class = class_builder_class(subject, "[I"));
    REFUSED("superclass index 0", subject->super_class = 0);
    REFUSED("Bad superclass", subject->super_class = class_builder_class(subject, "[I"));
    REFUSED("Interfaces must", as_interface(), subject->super_class = class_builder_class(subject, "B"));
    REFUSED("Bad interface", class_builder_interface(subject, "[I"));
    REFUSED("Duplicate interface", class_builder_interface(subject, "I"), class_builder_interface(subject, "I"));
    REFUSED("Duplicate field name \"x\"", field(0, "x", "I"), field(0, "y", "I"), field(0, "x", "I"));
    ACCEPTED(field(0, "x", "I"), field(0, "x", "J"));
    REFUSED("Duplicate method name \"f\"", plain_method(), plain_method());
}

START_TEST(flags) {
    REFUSED("class modifiers", subject->flags = ACC_FINAL | ACC_ABSTRACT);
    REFUSED("class modifiers", subject->flags = ACC_INTERFACE);
    REFUSED("class modifiers", subject->flags = ACC_ANNOTATION);
    REFUSED("modifiers", field(ACC_PUBLIC | ACC_PRIVATE, "x", "I"));
    REFUSED("modifiers", field(ACC_FINAL | ACC_VOLATILE, "x", "I"));
    REFUSED("modifiers", as_interface(), field(ACC_PUBLIC, "x", "I"));
    REFUSED("modifiers", method(ACC_ABSTRACT | ACC_STATIC, "f", "()V"));
    REFUSED("modifiers", version(60), method(ACC_ABSTRACT | ACC_STRICT, "f", "()V"));
    ACCEPTED(method(ACC_ABSTRACT | ACC_STRICT, "f", "()V"));
    REFUSED("modifiers", method(ACC_STATIC, "<init>", "()V"));
    REFUSED("modifiers", as_interface(), method(ACC_PUBLIC, "<init>", "()V"));
    REFUSED("modifiers", version(51), as_interface(), method(ACC_PUBLIC, "f", "()V"));
    ACCEPTED(version(52), as_interface(), method(ACC_PUBLIC, "f", "()V"));
    REFUSED("not static", method(0, "<clinit>", "()V"));
}

static void local(const char *table, uint16_t length, uint16_t slot) {
    BuiltMember *owner = subject->methods.count > 0 ? subject->methods.items[0] : plain_method();
    uint16_t type = utf8("J");
    code_attribute(table, BYTES(U2(1), U2(0), U2(length), U2(owner->name), U2(type), U2(slot)));
}

START_TEST(code) {
    REFUSED("Absent Code", plain_method()->has_code = false);
    REFUSED("native or abstract", plain_method()->flags = ACC_NATIVE);
    REFUSED("Code length 0", plain_method()->code = NO_BYTES);
    REFUSED("Code length 65536", plain_method()->code = (Bytes){arena_allocate(&subject->arena, 65536), 65536});
    REFUSED("fit into locals", method(0, "f", "(J)V"));
    ACCEPTED(class_builder_handler(plain_method(), 0, 2, 1, 0));
    REFUSED("table range", class_builder_handler(plain_method(), 1, 1, 0, 0));
    REFUSED("table range", class_builder_handler(plain_method(), 0, 3, 0, 0));
    REFUSED("table handler", class_builder_handler(plain_method(), 0, 1, 2, 0));
    REFUSED("catch type", class_builder_handler(plain_method(), 0, 1, 0, 1));
    REFUSED("Invalid pc 2", code_attribute("LineNumberTable", BYTES(U2(1), U2(2), U2(7))));
    REFUSED("Wrong LineNumberTable", code_attribute("LineNumberTable", BYTES(U2(1))));
    REFUSED("Multiple", code_attribute("StackMapTable", NO_BYTES), code_attribute("StackMapTable", NO_BYTES));
    ACCEPTED(local("LocalVariableTable", 2, 0), local("LocalVariableTypeTable", 2, 0));
    REFUSED("Invalid range", local("LocalVariableTable", 3, 0));
    REFUSED("Invalid index 1", local("LocalVariableTable", 2, 1));
    REFUSED("Duplicated", local("LocalVariableTable", 2, 0), local("LocalVariableTable", 2, 0));
    REFUSED("matches no", local("LocalVariableTable", 2, 0), local("LocalVariableTypeTable", 1, 0));
}

static void constant_value(const char *descriptor, uint16_t index) {
    class_builder_attribute(subject, &field(ACC_STATIC, "x", descriptor)->attributes, "ConstantValue",
                            BYTES(U2(index)));
}

static void bootstrap_with(uint16_t argument) {
    uint16_t linker = handle(REF_INVOKE_STATIC, CONSTANT_METHODREF, "f");
    attribute("BootstrapMethods", BYTES(U2(1), U2(linker), U2(1), U2(argument)));
}

START_TEST(attributes) {
    uint16_t self = subject->this_class, other = subject->super_class;
    ACCEPTED(constant_value("Ljava/lang/String;", class_builder_string(subject, "")));
    REFUSED("constant value", constant_value("Ljava/lang/Object;", class_builder_string(subject, "")));
    REFUSED("constant value", constant_value("I", class_builder_float(subject, 1)));
    REFUSED("Wrong SourceFile", attribute("SourceFile", BYTES(U2(1), 0)));
    REFUSED("Wrong Deprecated", attribute("Deprecated", BYTES(0)));
    REFUSED("Wrong MethodParameters",
            class_builder_attribute(subject, &plain_method()->attributes, "MethodParameters", BYTES(1)));
    REFUSED("Multiple Signature", attribute("Signature", BYTES(U2(1))), attribute("Signature", BYTES(U2(1))));
    REFUSED("Conflicting", attribute("NestHost", BYTES(U2(other))), attribute("NestMembers", BYTES(U2(0))));
    REFUSED("final class", subject->flags = ACC_FINAL, attribute("PermittedSubclasses", BYTES(U2(1), U2(other))));
    REFUSED("enclosing class", attribute("EnclosingMethod", BYTES(U4(0))));
    REFUSED("both outer and inner", attribute("InnerClasses", BYTES(U2(1), U2(self), U2(self), U4(0))));
    REFUSED("Duplicate entry",
            attribute("InnerClasses", BYTES(U2(2), U2(self), U2(other), U4(0), U2(self), U2(other), U4(0))));
    ACCEPTED(bootstrap_with(self));
    REFUSED("bootstrap argument", bootstrap_with(utf8("x")));
}

TCase *format_error_tests(void) {
    TCase *tests = tcase_create("format errors");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, constants);
    tcase_add_test(tests, text);
    tcase_add_test(tests, declarations);
    tcase_add_test(tests, flags);
    tcase_add_test(tests, code);
    tcase_add_test(tests, attributes);
    return tests;
}
