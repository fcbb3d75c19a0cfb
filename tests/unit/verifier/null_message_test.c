// The expected texts are HotSpot's.
#include "classfile/null_message.h"
#include "tests/unit/verifier/fixture.h"

// Describes the last instruction.
static void expect_message(const char *expected, const Sample *sample) {
    const ClassFile *file = fixture_build(sample);
    const MethodInfo *method = &file->methods[0];
    Bytecode last = {0};
    while (last.next < method->code->length) ck_assert(bytecode_decode(method->code, last.next, &last));
    AUTO_FREE char *text = null_message(file, method, method->code, last.bci);
    ck_assert_pstr_eq(text, expected);
}

#define SAYS(text, ...) expect_message(text, &(Sample){.stack = 6, .locals = 70, __VA_ARGS__})
#define THROWN(expression, ...) SAYS("Cannot throw exception because \"" expression "\" is null", __VA_ARGS__)
#define NEXT OP_GETFIELD, FIELD("A", "next", "LA;")

START_TEST(each_action_has_its_words) {
    SAYS("Cannot read field \"next\" because \"null\" is null", CODE(OP_ACONST_NULL, NEXT));
    SAYS("Cannot assign field \"size\" because \"null\" is null",
         CODE(OP_ACONST_NULL, OP_LCONST_0, OP_PUTFIELD, FIELD("A", "size", "J")));
    SAYS("Cannot load from byte/boolean array because \"null\" is null", CODE(OP_ACONST_NULL, OP_ICONST_0, OP_BALOAD));
    SAYS("Cannot store to double array because \"null\" is null",
         CODE(OP_ACONST_NULL, OP_ICONST_0, OP_DCONST_0, OP_DASTORE));
    SAYS("Cannot read the array length because \"null\" is null", CODE(OP_ACONST_NULL, OP_ARRAYLENGTH));
    SAYS("Cannot enter synchronized block because \"null\" is null", CODE(OP_ACONST_NULL, OP_MONITORENTER));
    SAYS("Cannot exit synchronized block because \"null\" is null", CODE(OP_ACONST_NULL, OP_MONITOREXIT));
    SAYS("Cannot invoke \"java.lang.StringBuilder.m(long, StringBuilder[])\" because \"<local1>\" is null",
         CODE(OP_ALOAD_1, OP_LCONST_0, OP_ACONST_NULL, OP_INVOKEVIRTUAL,
              METHOD("java/lang/StringBuilder", "m", "(J[Ljava/lang/StringBuilder;)V")));
}

START_TEST(an_exception_that_the_program_makes_has_none) {
    SAYS(NULL, CODE(OP_NEW, CLASS("A"), OP_DUP, CONSTRUCT("A")));
    SAYS(NULL, CODE(OP_INVOKESTATIC, METHOD("A", "m", "()V")));
}

START_TEST(variables_are_named_as_well_as_is_known) {
    THROWN("<parameter2>", .descriptor = "(JLA;)V", CODE(OP_ALOAD_2, OP_ATHROW));
    THROWN("<local2>", .descriptor = "(JLA;)V", CODE(OP_ACONST_NULL, OP_ASTORE_2, OP_ALOAD_2, OP_ATHROW));
    THROWN("<local69>", CODE(OP_ACONST_NULL, OP_ASTORE, 69, OP_ALOAD, 69, OP_ATHROW));
    THROWN("this.next", .instance = true, CODE(OP_ALOAD_0, NEXT, OP_ATHROW));
    uint16_t name = class_builder_utf8(fixture_builder(), "stop"), type = class_builder_utf8(fixture_builder(), "LA;");
    THROWN("stop", CODE(OP_ALOAD_1, OP_ATHROW), .local_names = BYTES(U2(1), U2(0), U2(2), U2(name), U2(type), U2(1)));
}

START_TEST(expressions_are_rebuilt) {
    THROWN("a.B.all[<local1>[7]]", CODE(OP_GETSTATIC, FIELD("a/B", "all", "[LA;"), OP_ALOAD_1, OP_BIPUSH, 7, OP_IALOAD,
                                        OP_AALOAD, OP_CHECKCAST, CLASS("A"), OP_DUP, OP_ATHROW));
    THROWN("<array>[...]", CODE(OP_ICONST_1, OP_ANEWARRAY, CLASS("A"), OP_ICONST_0, OP_INEG, OP_AALOAD, OP_ATHROW));
    THROWN("next.next.next.next.next", CODE(OP_ALOAD_0, NEXT, NEXT, NEXT, NEXT, NEXT, NEXT, OP_ATHROW));
    THROWN("A.get().next", CODE(OP_INVOKESTATIC, METHOD("A", "get", "()LA;"), NEXT, OP_ATHROW));
    SAYS("Cannot throw exception because the return value of \"String.get()\" is null",
         CODE(OP_INVOKESTATIC, METHOD("java/lang/String", "get", "()LA;"), OP_ATHROW));
}

START_TEST(only_what_all_paths_agree_on_is_named) {
    SAYS("Cannot throw exception", CODE(OP_ALOAD_0, OP_ICONST_0, OP_IFEQ, U2(5), OP_POP, OP_ALOAD_1, OP_ATHROW));
    SAYS("Cannot load from int array because \"<local0>\" is null",
         CODE(OP_ALOAD_0, OP_ICONST_0, OP_DUP, OP_IFEQ, U2(4), OP_INEG, OP_IALOAD));
}

TCase *null_message_tests(void) {
    TCase *tests = fixture_case("null message");
    tcase_add_test(tests, each_action_has_its_words);
    tcase_add_test(tests, an_exception_that_the_program_makes_has_none);
    tcase_add_test(tests, variables_are_named_as_well_as_is_known);
    tcase_add_test(tests, expressions_are_rebuilt);
    tcase_add_test(tests, only_what_all_paths_agree_on_is_named);
    return tests;
}
