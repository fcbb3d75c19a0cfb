// The types of operands and local variables in straight code, under both checking and inference.
#include "tests/unit/verifier/fixture.h"

#define BAD_OPERAND(...) REJECTS("Bad type on operand stack", .stack = 6, .locals = 2, __VA_ARGS__)
#define BAD_LOCAL(...) REJECTS("Bad local variable type", .stack = 2, .locals = 3, __VA_ARGS__)

START_TEST(the_stack_has_bounds) {
    REJECTS("Operand stack underflow", .stack = 1, CODE(OP_POP, OP_RETURN));
    REJECTS("Operand stack underflow", .stack = 1, CODE(OP_ICONST_0, OP_INVOKESTATIC, METHOD("A", "m", "(J)V")));
    REJECTS("Operand stack overflow", .stack = 1, CODE(OP_LCONST_0, OP_RETURN));
    REJECTS("Operand stack overflow", .stack = 1, CODE(OP_ICONST_0, OP_DUP, OP_RETURN));
}

START_TEST(numbers_and_references_do_not_mix) {
    BAD_OPERAND(CODE(OP_ICONST_0, OP_FCONST_0, OP_IADD));
    BAD_OPERAND(CODE(OP_ICONST_0, OP_ICONST_0, OP_LNEG));
    BAD_OPERAND(CODE(OP_DCONST_0, OP_LNEG));
    BAD_OPERAND(CODE(OP_ICONST_0, OP_ASTORE_0));
    BAD_OPERAND(CODE(OP_ICONST_0, OP_MONITORENTER));
    BAD_OPERAND(CODE(OP_ICONST_0, OP_CHECKCAST, CLASS("A")));
    BAD_OPERAND(CODE(OP_ACONST_NULL, OP_PUTSTATIC, FIELD("A", "f", "I")));
    BAD_OPERAND(CODE(OP_ICONST_0, OP_INVOKESTATIC, METHOD("A", "m", "(Ljava/lang/Object;)V")));
}

START_TEST(locals_keep_their_types) {
    BAD_LOCAL(CODE(OP_ALOAD_0));
    BAD_LOCAL(.descriptor = "(I)V", CODE(OP_ALOAD_0));
    BAD_LOCAL(.descriptor = "(F)V", CODE(OP_IINC, 0, 1));
    BAD_LOCAL(.descriptor = "(J)V", CODE(OP_ILOAD_1));
    BAD_LOCAL(.descriptor = "(J)V", CODE(OP_ACONST_NULL, OP_ASTORE_1, OP_LLOAD_0));
    BAD_LOCAL(.descriptor = "(ILA;)V", CODE(OP_LCONST_0, OP_LSTORE_0, OP_ALOAD_1));
    BAD_LOCAL(.descriptor = "(IJ)V", CODE(OP_LCONST_0, OP_LSTORE_0, OP_LLOAD_1));
    ACCEPTS(.descriptor = "(J)I", .stack = 1, .locals = 2,
            CODE(OP_ICONST_0, OP_ISTORE_0, OP_FCONST_0, OP_FSTORE_1, OP_ILOAD_0, OP_IRETURN));
}

START_TEST(shuffles_move_whole_values) {
    BAD_OPERAND(CODE(OP_LCONST_0, OP_POP));
    BAD_OPERAND(CODE(OP_LCONST_0, OP_SWAP));
    BAD_OPERAND(CODE(OP_LCONST_0, OP_DUP_X1));
    BAD_OPERAND(CODE(OP_LCONST_0, OP_ICONST_0, OP_POP2));
    BAD_OPERAND(CODE(OP_LCONST_0, OP_ICONST_0, OP_DUP2_X1));
    BAD_OPERAND(CODE(OP_ICONST_0, OP_LCONST_0, OP_DUP_X2));
    BAD_OPERAND(CODE(OP_ICONST_0, OP_LCONST_0, OP_ICONST_0, OP_DUP2_X2));
    ACCEPTS(.stack = 4, CODE(OP_LCONST_0, OP_ICONST_0, OP_DUP_X2, OP_POP, OP_LNEG, OP_POP2, OP_INEG, OP_RETURN));
    ACCEPTS(.stack = 6,
            CODE(OP_ICONST_0, OP_FCONST_0, OP_DCONST_0, OP_DUP2_X2, OP_POP2, OP_FNEG, OP_POP2, OP_DNEG, OP_RETURN));
}

START_TEST(returns_fit_the_method) {
    REJECTS("Bad return type", .descriptor = "()I", CODE(OP_RETURN));
    REJECTS("Bad return type", .stack = 1, CODE(OP_ICONST_0, OP_IRETURN));
    REJECTS("Bad return type", .descriptor = "()I", .stack = 1, CODE(OP_ICONST_0, OP_ARETURN));
    REJECTS("Bad return type", .descriptor = "()LA;", .stack = 1, CODE(OP_ACONST_NULL, OP_IRETURN));
    REJECTS("Bad return type", .descriptor = "()D", .stack = 2, CODE(OP_LCONST_0, OP_LRETURN));
    ACCEPTS(.descriptor = "()Z", .stack = 1, CODE(OP_BIPUSH, 100, OP_IRETURN));
    BAD_OPERAND(.descriptor = "(Ljava/lang/String;)V", CODE(OP_ALOAD_0, OP_ATHROW));
}

START_TEST(array_instructions_fit_the_array) {
    BAD_OPERAND(.descriptor = "([I)V", CODE(OP_ALOAD_0, OP_ICONST_0, OP_AALOAD));
    BAD_OPERAND(.descriptor = "([[I)V", CODE(OP_ALOAD_0, OP_ICONST_0, OP_IALOAD));
    BAD_OPERAND(.descriptor = "([C)V", CODE(OP_ALOAD_0, OP_ICONST_0, OP_ICONST_0, OP_SASTORE));
    BAD_OPERAND(.descriptor = "([LA;)V", CODE(OP_ALOAD_0, OP_ICONST_0, OP_ICONST_0, OP_AASTORE));
    BAD_OPERAND(.descriptor = "([I)V", CODE(OP_ALOAD_0, OP_FCONST_0, OP_IALOAD));
    BAD_OPERAND(.descriptor = "(Ljava/lang/Object;)V", CODE(OP_ALOAD_0, OP_ARRAYLENGTH));
    BAD_OPERAND(CODE(OP_FCONST_0, OP_ICONST_0, OP_MULTIANEWARRAY, CLASS("[[I"), 2));
    ACCEPTS(.descriptor = "()I", .stack = 2, CODE(OP_ICONST_1, OP_NEWARRAY, 4, OP_ICONST_0, OP_BALOAD, OP_IRETURN));
    ACCEPTS(.descriptor = "()LA;", .stack = 2, CODE(OP_ACONST_NULL, OP_ICONST_0, OP_AALOAD, OP_ARETURN));
    ACCEPTS(.descriptor = "()[I", .stack = 2,
            CODE(OP_ICONST_1, OP_ANEWARRAY, CLASS("[I"), OP_ICONST_0, OP_AALOAD, OP_ARETURN));
}

// Each method returns its parameter.
static const struct {
    const char *descriptor, *verdict, *loaded;
} assignments[] = {
    {"(LMissing;)LMissing;", "accepted", ""},
    {"(LMissing;)Ljava/lang/Object;", "accepted", ""},
    {"(LMissing;)Lapp/Other;", "accepted", "app/Other "},
    {"(Lapp/Child;)Llib/Base;", "accepted", "lib/Base app/Child "},
    {"([[Lapp/Child;)[[Llib/Base;", "accepted", "lib/Base app/Child "},
    {"([[I)[Ljava/lang/Object;", "accepted", ""},
    {"([I)Ljava/lang/Cloneable;", "accepted", ""},
    {"([[I)[Ljava/io/Serializable;", "accepted", ""},
    {"(Llib/Sibling;)Llib/Middle;", "VerifyError", "lib/Middle lib/Sibling "},
    {"(Lapp/Other;)Llib/Base;", "VerifyError", "lib/Base app/Other "},
    {"([I)Lapp/Other;", "VerifyError", ""},
    {"([I)[Ljava/lang/Object;", "VerifyError", ""},
    {"([B)[Z", "VerifyError", ""},
    {"(Ljava/lang/Object;)[I", "VerifyError", ""},
    {"(LMissing;)Llib/Base;", "host failed", "lib/Base Missing "},
};

START_TEST(assignments_load_only_what_they_must) {
    for (size_t i = 0; i < COUNT_OF(assignments); i++) {
        EXPECT(assignments[i].verdict, .descriptor = assignments[i].descriptor, .stack = 1, .locals = 1,
               CODE(OP_ALOAD_0, OP_ARETURN));
        ck_assert_str_eq(fixture_loaded(), assignments[i].loaded);
    }
}

TCase *type_tests(void) {
    TCase *tests = fixture_case("type");
    tcase_add_test(tests, the_stack_has_bounds);
    tcase_add_test(tests, numbers_and_references_do_not_mix);
    tcase_add_test(tests, locals_keep_their_types);
    tcase_add_test(tests, shuffles_move_whole_values);
    tcase_add_test(tests, returns_fit_the_method);
    tcase_add_test(tests, array_instructions_fit_the_array);
    tcase_add_test(tests, assignments_load_only_what_they_must);
    return tests;
}
