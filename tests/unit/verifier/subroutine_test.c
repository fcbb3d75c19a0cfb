// Inlined code must verify, and must visit the original's instructions in the original's order.
#include <stdio.h>

#include "classfile/subroutines.h"
#include "tests/unit/verifier/fixture.h"

#define OLD .version = INFERRED, .stack = 3, .locals = 300

static uint32_t find_handler(const MethodCode *code, uint32_t bci) {
    for (uint32_t i = 0; i < code->handler_count; i++) {
        if (bci >= code->handlers[i].start && bci < code->handlers[i].end) return code->handlers[i].handler;
    }
    return code->length;
}

// Runs the code as if every tested value were 0, and lists the original offsets of its jsr, ret, athrow and return.
static void expect_path(const char *expected, const Sample *sample) {
    const ClassFile *file = fixture_build(sample);
    const MethodCode *original = file->methods[0].code;
    ck_assert_str_eq(fixture_verdict(file, original), "accepted");
    ClassError error;
    const MethodCode *code = subroutines_inline(fixture_arena(), original, &error);
    char path[100] = "";
    size_t length = 0;
    Bytecode now, source;
    for (uint32_t bci = 0; length < sizeof path - 10 && bytecode_decode(code, bci, &now);) {
        ck_assert(bytecode_decode(original, code->origins[bci], &source));
        ControlFlow flow = opcode_info[now.opcode].flow;
        if (flow == FLOW_END || (flow == FLOW_JUMP && opcode_info[source.opcode].flow == FLOW_SUBROUTINE))
            length += (size_t)snprintf(path + length, sizeof path - length, "%u ", source.bci);
        bci = flow == FLOW_JUMP || now.opcode == OP_IFEQ ? now.target : now.next;
        if (flow == FLOW_SWITCH) bci = bytecode_switch_case(&now, 0).target;
        if (flow == FLOW_END) bci = now.opcode == OP_ATHROW ? find_handler(code, now.bci) : code->length;
    }
    ck_assert_str_eq(path, expected);
}

#define RUNS(path, ...) expect_path(path, &(Sample){OLD, __VA_ARGS__})

START_TEST(code_without_subroutines_is_kept) {
    const MethodCode *code = fixture_build(&(Sample){OLD, CODE(OP_BIPUSH, OP_JSR, OP_RETURN)})->methods[0].code;
    ClassError error;
    ck_assert_ptr_eq(subroutines_inline(fixture_arena(), code, &error), code);
}

START_TEST(each_caller_keeps_its_own_types) {
    RUNS("2 14 8 14 12 ", CODE(OP_ICONST_0, OP_ISTORE_0, OP_JSR, U2(11), OP_ILOAD_0, OP_I2F, OP_FSTORE_0, OP_JSR, U2(5),
                               OP_FLOAD_0, OP_RETURN, /* 13 */ OP_ASTORE_1, OP_RET, 1));
}

START_TEST(subroutines_nest) {
    RUNS("0 5 14 8 14 11 3 ", CODE(OP_JSR, U2(4), OP_RETURN, /* 4 */ OP_ASTORE_0, OP_JSR, U2(8), OP_JSR, U2(5), OP_RET,
                                   0, /* 13 */ OP_ASTORE_1, OP_RET, 1));
    // The inner one returns from the outer one.
    RUNS("0 5 11 3 ", CODE(OP_JSR, U2(4), OP_RETURN, /* 4 */ OP_ASTORE_0, OP_JSR, U2(5), OP_RET, 0,
                           /* 10 */ OP_ASTORE_1, OP_RET, 0));
}

START_TEST(wide_forms_and_late_stores_work) {
    RUNS("0 10 5 ", CODE(OP_JSR_W, U4(6), OP_RETURN, OP_WIDE, OP_ASTORE, U2(299), OP_WIDE, OP_RET, U2(299)));
    RUNS("0 10 3 ", CODE(OP_JSR, U2(4), OP_RETURN, OP_GETSTATIC, FIELD("A", "f", "LA;"), OP_ASTORE_0, OP_NOP,
                         OP_ASTORE_1, OP_RET, 1));
}

START_TEST(a_subroutine_may_be_left_by_a_jump) {
    // Calling it again from the loop that it jumps back to is no recursion.
    RUNS("0 12 3 ", CODE(OP_JSR, U2(4), OP_RETURN, /* 4 */ OP_ASTORE_0, OP_ICONST_0, OP_NOP, OP_IFNE, U2(-7), OP_NOP,
                         OP_NOP, OP_RET, 0));
    // Two calls share one that never returns.
    RUNS("7 11 ", CODE(OP_ICONST_0, OP_IFEQ, U2(6), OP_JSR, U2(6), OP_JSR, U2(3), OP_ASTORE_0, OP_RETURN));
    RUNS("0 4 ", CODE(OP_JSR, U2(3), OP_POP, OP_RETURN));
    ACCEPTS(OLD, CODE(OP_JSR, U2(3), OP_POP, OP_GOTO, U2(-4)));
}

START_TEST(handlers_follow_the_copies) {
    // The first handler is inside the subroutine, and returns from it. The second is around everything.
    RUNS("0 10 12 3 10 12 7 14 ", .handlers = {{9, 11, 11, 0}, {0, 14, 14, 0}},
         CODE(OP_JSR, U2(8), OP_JSR, U2(5), OP_ACONST_NULL, OP_ATHROW, /* 8 */ OP_ASTORE_0, OP_ACONST_NULL, OP_ATHROW,
              /* 11 */ OP_POP, OP_RET, 0, /* 14 */ OP_RETURN));
    // Throwing leaves the subroutine, so the handler may call it again.
    ACCEPTS(OLD, .handlers = {{0, 7, 7, 0}},
            CODE(OP_JSR, U2(4), OP_RETURN, /* 4 */ OP_ASTORE_0, OP_RET, 0, /* 7 */ OP_POP, OP_JSR, U2(-4), OP_RETURN));
}

START_TEST(switches_are_aligned_again) {
    RUNS("0 28 3 28 6 ", CODE(OP_JSR, U2(7), OP_JSR, U2(4), OP_RETURN, /* 7 */ OP_ASTORE_0, OP_ICONST_0,
                              OP_LOOKUPSWITCH, 0, 0, U4(-3), U4(1), U4(0), U4(19), /* 28 */ OP_RET, 0));
}

// Two calls of a subroutine that is mostly nops, and that begins with a branch out of it which is never taken.
static Bytes long_subroutine(size_t length) {
    const uint8_t start[] = {OP_JSR, U2(7), OP_JSR, U2(4), OP_RETURN, OP_ASTORE_0, OP_ICONST_0, OP_IFNE, U2(-3)};
    uint8_t *bytes = ARENA_NEW(fixture_arena(), uint8_t, length);
    memcpy(bytes, start, sizeof start);
    bytes[length - 2] = OP_RET;
    return (Bytes){bytes, length};
}

START_TEST(long_code_gets_wide_jumps_up_to_the_limit) {
    RUNS("0 32759 3 32759 6 ", .code = long_subroutine(32761));
    REJECTS("Code exceeds 65535 bytes", OLD, .code = long_subroutine(33000));
}

START_TEST(misuse_is_refused) {
    REJECTS("Recursive call", OLD, CODE(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_0, OP_JSR, U2(-1), OP_RET, 0));
    REJECTS(
        "Recursive call", OLD,
        CODE(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_0, OP_JSR, U2(5), OP_RET, 0, OP_ASTORE_1, OP_JSR, U2(-7), OP_RET, 1));
    REJECTS("Local variable of ret", OLD, CODE(OP_RET, 0));
    REJECTS("Local variable of ret", OLD, CODE(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_0, OP_RET, 1));
    REJECTS("Local variable of ret", OLD, CODE(OP_JSR, U2(5), OP_RET, 0, OP_ASTORE_0, OP_RET, 0));
    REJECTS("Illegal target", OLD, CODE(OP_JSR, U2(1), OP_RETURN));
    REJECTS("Control flow falls through", OLD, CODE(OP_GOTO, U2(6), OP_ASTORE_0, OP_RET, 0, OP_JSR, U2(-3)));
    REJECTS("Illegal local variable number", OLD, CODE(OP_JSR, U2(3), OP_RETURN, OP_WIDE, OP_ILOAD, U2(300)));
}

START_TEST(a_return_address_is_no_reference) {
    REJECTS("Bad local variable type: variable 0 holds returnAddress, in app/Sample.run()V @5: aload_0", OLD,
            CODE(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_0, OP_ALOAD_0, OP_POP, OP_RET, 0));
    REJECTS("Bad type on operand stack", OLD, CODE(OP_JSR, U2(3), OP_ATHROW));
    REJECTS("Bad local variable type: variable 0 does not hold", OLD,
            CODE(OP_JSR, U2(4), OP_RETURN, OP_POP, OP_ACONST_NULL, OP_ASTORE_0, OP_RET, 0));
}

TCase *subroutine_tests(void) {
    TCase *tests = fixture_case("subroutine");
    tcase_add_test(tests, code_without_subroutines_is_kept);
    tcase_add_test(tests, each_caller_keeps_its_own_types);
    tcase_add_test(tests, subroutines_nest);
    tcase_add_test(tests, wide_forms_and_late_stores_work);
    tcase_add_test(tests, a_subroutine_may_be_left_by_a_jump);
    tcase_add_test(tests, handlers_follow_the_copies);
    tcase_add_test(tests, switches_are_aligned_again);
    tcase_add_test(tests, long_code_gets_wide_jumps_up_to_the_limit);
    tcase_add_test(tests, misuse_is_refused);
    tcase_add_test(tests, a_return_address_is_no_reference);
    return tests;
}
