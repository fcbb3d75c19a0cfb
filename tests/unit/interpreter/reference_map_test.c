// Translates small methods, and asks which slots the collector would be given at a bytecode.
#include "classfile/opcodes.h"
#include "tests/unit/common/class_builder.h"
#include "vm/classes/loader.h"
#include "vm/interpreter/translate.h"
#include "vm/options/options.h"

#include "vm/stack/frames.h"
#include <check.h>

#define OBJECT "Ljava/lang/Object;"

enum { LOCALS = 4, STACK = 6 }; // So slot 4 is the bottom of the operand stack.

static ClassBuilder *builder;
static uint16_t collect, take_two, make; // Methods to call.

static void start(void) {
    builder = class_builder_new("Sample", 49);
    collect = class_builder_reference(builder, CONSTANT_METHODREF, "Other", "collect", "()V");
    take_two = class_builder_reference(builder, CONSTANT_METHODREF, "Other", "take", "(" OBJECT OBJECT ")V");
    make = class_builder_reference(builder, CONSTANT_METHODREF, "Other", "make", "()" OBJECT);
}

#define CALL(method) OP_INVOKESTATIC, U2(method)

static BuiltMember *add_method(uint16_t flags, const char *descriptor, Bytes code) {
    return class_builder_code_method(builder, flags, "run", descriptor, STACK, LOCALS, code);
}

static Code *translate_added(void) {
    static Loader loader;
    static Class class;
    static Method method;
    ClassError error = {0};
    ClassFile *file = class_builder_parse(builder, &error);
    ck_assert_msg(file, "%s", error.message);
    const MethodInfo *info = &file->methods[0];
    class = (Class){.name = file->name, .file = file, .loader = &loader, .state = CLASS_LINKED};
    method = (Method){.owner = &class,
                      .name = info->name,
                      .descriptor = info->descriptor,
                      .flags = info->flags,
                      .bytecode = info->code,
                      .result_type = 'V'};
    return method_translate(NULL, &method);
}

static Code *translate_static(const char *descriptor, Bytes code) {
    add_method(ACC_STATIC, descriptor, code);
    return translate_added();
}

static Slot slots[32];
static char found[32];

static void note_root(Object **root, UNUSED RootKind kind, UNUSED void *context) {
    found[strlen(found)] = (char)('0' + ((Slot *)root - slots));
}

// The numbers of the root slots at the last instruction for `bci`. Every slot looks like a pointer. With `callee`, that
// instruction is a call under way.
static const char *roots_during(Code *code, uint32_t bci, Code *callee) {
    Instruction *ip = NULL;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        if (code->info[i].bci == bci) ip = &code->instructions[i];
    }
    ck_assert_ptr_nonnull(ip);
    for (size_t i = 0; i < COUNT_OF(slots); i++) slots[i].i = 0x1000;
    Frame frames[] = {{callee ? callee->instructions : NULL, slots + ip->d, callee}, {ip, slots, code}};
    Thread thread = {.frame = callee ? &frames[0] : &frames[1], .stack_base = frames + 2};
    memset(found, 0, sizeof found);
    frames_visit(&thread, note_root, NULL);
    return found;
}

static const char *roots_at(Code *code, uint32_t bci) { return roots_during(code, bci, NULL); }

START_TEST(parameters_are_roots_by_their_types) {
    Code *code = translate_static("(J[II)V", BYTES(CALL(collect), OP_RETURN));
    ck_assert_str_eq(roots_at(code, 0), "2");
}

START_TEST(a_local_is_a_root_from_its_store_until_it_is_overwritten) {
    Code *code = translate_static(
        "()V", BYTES(CALL(make), OP_ASTORE_1, CALL(collect), OP_ICONST_1, OP_ISTORE_1, CALL(collect), OP_RETURN));
    ck_assert_str_eq(roots_at(code, 0), "");
    ck_assert_str_eq(roots_at(code, 4), "1");
    ck_assert_str_eq(roots_at(code, 9), "");
}

START_TEST(a_long_overwrites_two_locals) {
    Code *code =
        translate_static("(" OBJECT OBJECT OBJECT ")V", BYTES(OP_LCONST_1, OP_LSTORE_0, CALL(collect), OP_RETURN));
    ck_assert_str_eq(roots_at(code, 2), "2");
}

START_TEST(an_operand_is_a_root_until_it_is_popped) {
    Code *code = translate_static("()V", BYTES(CALL(make), CALL(collect), OP_POP, CALL(collect), OP_RETURN));
    ck_assert_str_eq(roots_at(code, 3), "4");
    ck_assert_str_eq(roots_at(code, 7), "");
}

START_TEST(an_operand_that_was_never_copied_is_no_root) {
    Code *code = translate_static("(" OBJECT ")V", BYTES(OP_ALOAD_0, CALL(collect), OP_POP, OP_RETURN));
    ck_assert_str_eq(roots_at(code, 1), "0");
}

START_TEST(without_folding_every_operand_is_a_root) {
    options.optimize_bytecode = false;
    Code *code = translate_static("(" OBJECT ")V", BYTES(OP_ALOAD_0, CALL(collect), OP_POP, OP_RETURN));
    options.optimize_bytecode = true;
    ck_assert_str_eq(roots_at(code, 1), "04");
}

START_TEST(an_operand_outlives_the_local_that_it_came_from) {
    Code *code = translate_static("(" OBJECT ")V",
                                  BYTES(OP_ALOAD_0, OP_ICONST_0, OP_ISTORE_0, CALL(collect), OP_POP, OP_RETURN));
    ck_assert_str_eq(roots_at(code, 3), "4");
}

START_TEST(shuffles_carry_references_along) {
    Code *code = translate_static(
        "()V", BYTES(CALL(make), OP_ICONST_1, OP_INEG, OP_SWAP, CALL(collect), OP_DUP_X1, CALL(collect), OP_RETURN));
    ck_assert_str_eq(roots_at(code, 6), "5");
    ck_assert_str_eq(roots_at(code, 10), "46");
}

START_TEST(a_slot_on_which_paths_disagree_is_no_root) {
    Code *code = translate_static(
        "(I" OBJECT OBJECT ")V", BYTES(OP_ILOAD_0, OP_IFEQ, U2(5), OP_ICONST_1, OP_ISTORE_1, CALL(collect), OP_RETURN));
    ck_assert_str_eq(roots_at(code, 6), "2");
}

START_TEST(a_store_late_in_a_loop_reaches_its_start) {
    Code *code =
        translate_static("(" OBJECT OBJECT ")V", BYTES(CALL(collect), OP_ICONST_1, OP_ISTORE_0, OP_GOTO, U2(-5)));
    ck_assert_str_eq(roots_at(code, 0), "1");
}

START_TEST(a_handler_has_the_exception_and_the_locals_that_held_throughout) {
    BuiltMember *method =
        add_method(ACC_STATIC, "(" OBJECT OBJECT ")V",
                   BYTES(CALL(make), OP_ICONST_1, OP_ISTORE_0, CALL(collect), OP_RETURN, CALL(collect), OP_ATHROW));
    class_builder_handler(method, 0, 8, 9, 0);
    ck_assert_str_eq(roots_at(translate_added(), 9), "14");
}

START_TEST(a_synchronized_method_keeps_its_lock) {
    add_method(ACC_SYNCHRONIZED, "()V", BYTES(OP_ICONST_0, OP_ISTORE_0, CALL(collect), OP_RETURN));
    ck_assert_str_eq(roots_at(translate_added(), 2), "4");
}

START_TEST(arguments_pass_to_the_callee) {
    static Code callee; // With no method, it has no roots of its own.
    Code *code = translate_static("()V", BYTES(CALL(make), CALL(make), CALL(make), CALL(take_two), OP_RETURN));
    ck_assert_str_eq(roots_at(code, 9), "456");
    ck_assert_str_eq(roots_during(code, 9, &callee), "4");
}

START_TEST(a_counted_loop_takes_two_instructions_a_round) {
    // for (int i = 0; i < array.length; i++) sum += i;
    Code *code = translate_static("([II)V", BYTES(OP_ICONST_0, OP_ISTORE_2, OP_ILOAD_2, OP_ALOAD_0, OP_ARRAYLENGTH,
                                                  OP_IF_ICMPGE, U2(13), OP_ILOAD_1, OP_ILOAD_2, OP_IADD, OP_ISTORE_1,
                                                  OP_IINC, 2, 1, OP_GOTO, U2(-13), OP_RETURN));
    ck_assert_ptr_eq(code->instructions[3].target, &code->instructions[2]);
    ck_assert_uint_eq(code->instruction_count, 5); // No jump to the exit.
    ck_assert_str_eq(roots_at(code, 4), "0");
}

// Only a class that is not verified can have them.
START_TEST(bytes_that_are_no_opcode_may_follow_the_last_return) {
    for (unsigned junk = OPCODE_COUNT; junk <= UINT8_MAX; junk++) {
        start();
        Code *code = translate_static("()V", BYTES(OP_RETURN, (uint8_t)junk, OP_NOP));
        ck_assert_uint_eq(code->instruction_count, 1);
    }
}

START_TEST(a_handler_is_reached_from_where_the_one_before_it_ends) {
    BuiltMember *method = add_method(
        ACC_STATIC, "(" OBJECT OBJECT ")V",
        BYTES(CALL(collect), OP_ICONST_1, OP_ISTORE_0, CALL(collect), CALL(collect), OP_RETURN, OP_ATHROW, OP_ATHROW));
    class_builder_handler(method, 0, 8, 12, 0);
    class_builder_handler(method, 0, 11, 13, 0);
    ck_assert_str_eq(roots_at(translate_added(), 13), "14");
}

// synchronized (argument) { collect(); }, as javac writes it, inside a try.
static Code *translate_synchronized_block(uint16_t protected_from) {
    BuiltMember *method = add_method(ACC_STATIC, "(" OBJECT ")V",
                                     BYTES(OP_ALOAD_0, OP_MONITORENTER, CALL(collect), OP_ALOAD_0, OP_MONITOREXIT,
                                           OP_RETURN, OP_ALOAD_0, OP_MONITOREXIT, OP_ATHROW, OP_RETURN));
    class_builder_handler(method, protected_from, 7, 8, 0);
    class_builder_handler(method, 8, 10, 8, 0);
    class_builder_handler(method, 0, 11, 11, 0);
    return translate_added();
}

START_TEST(a_synchronized_block_needs_no_checks) { ck_assert(!translate_synchronized_block(2)->checks_locking); }

START_TEST(a_call_that_can_throw_past_monitorexit_needs_checks) {
    ck_assert(translate_synchronized_block(5)->checks_locking);
}

int main(void) {
    const TTest *const tests[] = {
        parameters_are_roots_by_their_types,
        a_local_is_a_root_from_its_store_until_it_is_overwritten,
        a_long_overwrites_two_locals,
        an_operand_is_a_root_until_it_is_popped,
        an_operand_that_was_never_copied_is_no_root,
        without_folding_every_operand_is_a_root,
        an_operand_outlives_the_local_that_it_came_from,
        shuffles_carry_references_along,
        a_slot_on_which_paths_disagree_is_no_root,
        a_store_late_in_a_loop_reaches_its_start,
        a_handler_has_the_exception_and_the_locals_that_held_throughout,
        a_synchronized_method_keeps_its_lock,
        arguments_pass_to_the_callee,
        a_counted_loop_takes_two_instructions_a_round,
        bytes_that_are_no_opcode_may_follow_the_last_return,
        a_handler_is_reached_from_where_the_one_before_it_ends,
        a_synchronized_block_needs_no_checks,
        a_call_that_can_throw_past_monitorexit_needs_checks,
    };
    TCase *maps = tcase_create("reference maps");
    tcase_add_checked_fixture(maps, start, NULL);
    for (size_t i = 0; i < COUNT_OF(tests); i++) tcase_add_test(maps, tests[i]);
    Suite *suite = suite_create("interpreter");
    suite_add_tcase(suite, maps);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures > 0;
}
