// Where paths meet: declared states, inferred states and exception handlers.
#include "tests/unit/verifier/fixture.h"

#define ROOM .stack = 2, .locals = 3
#define SKIP_ONE OP_ICONST_0, OP_IFEQ, U2(4) // Four bytes, which may jump over the next one.
#define MAP(...) .version = CHECKED, .stack_map = BYTES(__VA_ARGS__)
#define BAD_MAP(problem, ...) \
    MALFORMED("StackMapTable format error: " problem, ROOM, CODE(OP_NOP, OP_RETURN), MAP(__VA_ARGS__))

START_TEST(control_stays_inside_the_code) {
    REJECTS("Control flow falls through", CODE(OP_NOP));
    REJECTS("Control flow falls through", ROOM, CODE(OP_ICONST_0, OP_IFEQ, U2(-1)), .stack_map = BYTES(U2(1), 0));
}

START_TEST(checking_needs_declared_states) {
    REJECTS("Expecting a stackmap frame at branch", ROOM, .version = CHECKED, CODE(SKIP_ONE, OP_NOP, OP_RETURN));
    REJECTS("Expecting a stackmap frame after", .version = CHECKED, CODE(OP_RETURN, OP_RETURN));
    ACCEPTS(ROOM, CODE(SKIP_ONE, OP_NOP, OP_RETURN), MAP(U2(1), 5));
}

START_TEST(declared_states_must_be_true) {
    REJECTS("Inconsistent stackmap", ROOM, CODE(SKIP_ONE, OP_ICONST_0, OP_RETURN), MAP(U2(1), 5));
    REJECTS("Inconsistent stackmap", ROOM, CODE(SKIP_ONE, OP_ICONST_0, OP_RETURN), MAP(U2(1), 64 + 5, 1));
    REJECTS("Inconsistent stackmap", ROOM, CODE(OP_ICONST_0, OP_RETURN), MAP(U2(1), 64 + 1, 7, CLASS("A")));
    REJECTS("Inconsistent stackmap", ROOM, CODE(OP_NOP, OP_RETURN), MAP(U2(1), 252, U2(1), 1));
    REJECTS("Bad type on operand stack", ROOM, CODE(OP_ICONST_0, OP_POP, OP_RETURN), MAP(U2(1), 64 + 1, 0));
    REJECTS("Operand stack underflow", ROOM, CODE(OP_RETURN, OP_POP, OP_RETURN), MAP(U2(1), 1));
}

START_TEST(a_chop_removes_whole_values) {
    ACCEPTS(ROOM, .descriptor = "(IJ)I", CODE(OP_ILOAD_0, OP_IRETURN), MAP(U2(1), 250, U2(0)));
    REJECTS("Bad local", ROOM, .descriptor = "(IJ)I", CODE(OP_ILOAD_0, OP_IRETURN), MAP(U2(1), 249, U2(0)));
}

START_TEST(the_stack_map_is_well_formed) {
    BAD_MAP("access beyond", U2(2), 0);
    BAD_MAP("wrong attribute size", U2(1), 0, 0);
    BAD_MAP("reserved frame type", U2(1), 128);
    BAD_MAP("bad verification type", U2(1), 64, 9);
    BAD_MAP("bad class index", U2(1), 64, 7, U2(0));
    BAD_MAP("bad offset for Uninitialized", U2(1), 64, 8, U2(0));
    BAD_MAP("bad chop", U2(1), 250, U2(0));
    BAD_MAP("bad type array size", U2(1), 253, U2(0), 4, 4);
    BAD_MAP("bad type array size", U2(1), 255, U2(0), U2(0), U2(3), 1, 1, 1);
    REJECTS("StackMapTable error: bad offset", ROOM, CODE(OP_BIPUSH, 0, OP_RETURN), MAP(U2(1), 1));
}

START_TEST(version_50_falls_back_to_inference) {
    ACCEPTS(ROOM, .version = FALLS_BACK, CODE(SKIP_ONE, OP_NOP, OP_RETURN));
    ACCEPTS(ROOM, .version = FALLS_BACK, CODE(OP_RETURN), .stack_map = BYTES(U2(1), 128));
    REJECTS("Inconsistent stack height", ROOM, .version = FALLS_BACK, CODE(SKIP_ONE, OP_ICONST_0, OP_RETURN));
}

// Leaves one of the first two parameters on the stack.
#define EITHER ROOM, .version = INFERRED, CODE(OP_ALOAD_0, OP_ICONST_0, OP_IFEQ, U2(5), OP_POP, OP_ALOAD_1, OP_ARETURN)

START_TEST(inference_finds_common_superclasses) {
    ACCEPTS(EITHER, .descriptor = "(Lapp/Child;Llib/Sibling;)Llib/Base;");
    ACCEPTS(EITHER, .descriptor = "([Lapp/Child;[Llib/Sibling;)[Llib/Base;");
    ACCEPTS(EITHER, .descriptor = "([[I[[J)[Ljava/lang/Object;");
    ACCEPTS(EITHER, .descriptor = "(Llib/Base;Lapp/Other;)Lapp/Other;");
    REJECTS("Bad type", EITHER, .descriptor = "(Lapp/Child;Llib/Sibling;)Llib/Middle;");
    REJECTS("Bad type", EITHER, .descriptor = "([I[J)[I");
    REJECTS("Bad type", EITHER, .descriptor = "(Lapp/Other;Llib/Base;)Llib/Base;");
}

START_TEST(inference_refuses_what_paths_disagree_on) {
    REJECTS("Mismatched stack types", ROOM, .version = INFERRED, CODE(OP_ICONST_0, SKIP_ONE, OP_I2F, OP_RETURN));
    // Only the loop's second round finds a number in the variable.
    REJECTS("Bad local", ROOM, .version = INFERRED, .descriptor = "(LA;)V",
            CODE(OP_ALOAD_0, OP_POP, OP_ICONST_0, OP_ISTORE_0, OP_GOTO, U2(-4)));
    ACCEPTS(ROOM, .version = INFERRED, CODE(OP_RETURN, OP_IADD));
}

START_TEST(handlers_see_every_state_of_their_range) {
    Bytes code = BYTES(OP_ICONST_0, OP_ISTORE_0, OP_RETURN, OP_ALOAD_0, OP_RETURN);
    Bytes map = BYTES(U2(1), 64 + 3, 7, CLASS("java/lang/Throwable"));
    ACCEPTS(ROOM, .descriptor = "(LA;)V", .code = code, .stack_map = map, .handlers = {{0, 2, 3, 0}});
    REJECTS("Inconsistent stackmap", ROOM, .descriptor = "(LA;)V", .code = code, .handlers = {{0, 3, 3, 0}},
            MAP(U2(1), 64 + 3, 7, CLASS("java/lang/Throwable")));
    REJECTS("Bad local", ROOM, .version = INFERRED, .descriptor = "(LA;)V", .code = code, .handlers = {{0, 3, 3, 0}});
    // The range is entered in its middle.
    REJECTS("Bad local", ROOM, .version = INFERRED, CODE(OP_GOTO, U2(4), OP_NOP, OP_RETURN, OP_ALOAD_0, OP_RETURN),
            .handlers = {{3, 5, 5, 0}});
}

START_TEST(handlers_catch_throwables) {
    REJECTS("Catch type", ROOM, CODE(OP_RETURN, OP_ATHROW), .handlers = {{0, 1, 1, fixture_class("lib/Base")}});
    REJECTS("Operand stack overflow", CODE(OP_RETURN, OP_RETURN), .handlers = {{0, 1, 1, 0}});
    ACCEPTS(ROOM, .version = INFERRED, .descriptor = "()Ljava/lang/Error;", CODE(OP_ACONST_NULL, OP_ARETURN),
            .handlers = {{0, 1, 1, fixture_class("java/lang/Error")}});
}

TCase *flow_tests(void) {
    TCase *tests = fixture_case("flow");
    tcase_add_test(tests, control_stays_inside_the_code);
    tcase_add_test(tests, checking_needs_declared_states);
    tcase_add_test(tests, declared_states_must_be_true);
    tcase_add_test(tests, a_chop_removes_whole_values);
    tcase_add_test(tests, the_stack_map_is_well_formed);
    tcase_add_test(tests, version_50_falls_back_to_inference);
    tcase_add_test(tests, inference_finds_common_superclasses);
    tcase_add_test(tests, inference_refuses_what_paths_disagree_on);
    tcase_add_test(tests, handlers_see_every_state_of_their_range);
    tcase_add_test(tests, handlers_catch_throwables);
    return tests;
}
