// The static constraints, which hold for unreachable code too.
#include "tests/unit/verifier/fixture.h"

START_TEST(every_instruction_must_decode) {
    REJECTS("Bad instruction", CODE(OP_RETURN, 0xCA));
    REJECTS("Bad instruction", CODE(OP_RETURN, OP_SIPUSH, 0));
    REJECTS("Bad instruction", CODE(OP_WIDE, OP_NOP, 0, 0, OP_RETURN));
    REJECTS("Bad instruction", CODE(OP_RETURN, OP_TABLESWITCH, 0, 0, U4(-1), U4(1), U4(0)));
    REJECTS("Bad instruction", .version = 51, .stack = 1, CODE(OP_JSR, U2(3), OP_RETURN));
}

START_TEST(targets_are_instructions) {
    REJECTS("Illegal target", CODE(OP_GOTO, U2(1)));
    REJECTS("Illegal target", CODE(OP_GOTO, U2(3)));
    REJECTS("Illegal target", CODE(OP_RETURN, OP_GOTO_W, U4(-2)));
    REJECTS("Illegal target", CODE(OP_RETURN, OP_TABLESWITCH, 0, 0, U4(-1), U4(0), U4(0), U4(2)));
    MALFORMED("Illegal exception table range", CODE(OP_BIPUSH, 0, OP_RETURN), .handlers = {{1, 2, 2, 0}});
    MALFORMED("Illegal exception table range", CODE(OP_BIPUSH, 0, OP_RETURN), .handlers = {{0, 1, 2, 0}});
    MALFORMED("Illegal exception table handler", CODE(OP_BIPUSH, 0, OP_RETURN), .handlers = {{0, 2, 1, 0}});
}

START_TEST(switches_are_well_formed) {
    REJECTS("Bad lookupswitch", CODE(OP_RETURN, OP_LOOKUPSWITCH, 0, 0, U4(-1), U4(2), U4(5), U4(-1), U4(5), U4(-1)));
    Bytes padded = BYTES(OP_ICONST_0, OP_LOOKUPSWITCH, 7, 0, U4(-1), U4(0));
    REJECTS("Nonzero padding", .version = INFERRED, .stack = 1, .code = padded);
    ACCEPTS(.version = CHECKED, .stack = 1, .code = padded, .stack_map = BYTES(U2(1), 0));
}

START_TEST(locals_are_in_range) {
    REJECTS("Illegal local variable number", .locals = 1, CODE(OP_RETURN, OP_ILOAD_1));
    REJECTS("Illegal local variable number", .locals = 1, .stack = 2, CODE(OP_LCONST_0, OP_LSTORE_0, OP_RETURN));
    REJECTS("Illegal local variable number", .locals = 65535, CODE(OP_WIDE, OP_IINC, U2(65535), U2(1), OP_RETURN));
}

START_TEST(constants_are_of_the_right_kind) {
    uint16_t wide = class_builder_long(fixture_builder(), 1);
    REJECTS("Illegal type at constant", CODE(OP_LDC_W, U2(wide)));
    REJECTS("Illegal type at constant", CODE(OP_LDC2_W, CLASS("A")));
    REJECTS("Illegal type at constant", CODE(OP_LDC, 0));
    REJECTS("Illegal type at constant", CODE(OP_NEW, U2(60000)));
    REJECTS("Illegal type at constant", CODE(OP_GETSTATIC, METHOD("A", "m", "()V")));
    REJECTS("Illegal type at constant", CODE(OP_INVOKEVIRTUAL, INTERFACE_METHOD("A", "m", "()V")));
    REJECTS("Illegal type at constant", CODE(OP_INVOKEINTERFACE, METHOD("A", "m", "()V"), 1, 0));
    REJECTS("Illegal type at constant", CODE(OP_INVOKEDYNAMIC, METHOD("A", "m", "()V"), 0, 0));
    REJECTS("Expecting reference to class", CODE(OP_GETFIELD, FIELD("[I", "length", "I")));
}

START_TEST(constant_kinds_depend_on_the_version) {
    REJECTS("Illegal type", .version = 48, .stack = 1, CODE(OP_LDC_W, CLASS("A"), OP_RETURN));
    ACCEPTS(.version = 49, .stack = 1, CODE(OP_LDC_W, CLASS("A"), OP_RETURN));
    REJECTS("Illegal type", .version = 51, CODE(OP_INVOKESTATIC, INTERFACE_METHOD("A", "m", "()V"), OP_RETURN));
    ACCEPTS(.version = 52, CODE(OP_INVOKESTATIC, INTERFACE_METHOD("A", "m", "()V"), OP_RETURN));
}

START_TEST(calls_are_well_formed) {
    REJECTS("Illegal call to internal", CODE(OP_INVOKEVIRTUAL, METHOD("A", "<init>", "()V")));
    REJECTS("Inconsistent args count", CODE(OP_INVOKEINTERFACE, INTERFACE_METHOD("A", "m", "(J)V"), 2, 0));
    REJECTS("Bad instruction", CODE(OP_INVOKEINTERFACE, INTERFACE_METHOD("A", "m", "()V"), 1, 1));
}

START_TEST(creations_are_well_formed) {
    char deepest[257] = {[255] = 'I'};
    memset(deepest, '[', 255);
    REJECTS("Illegal use of new", CODE(OP_NEW, CLASS("[I")));
    REJECTS("Illegal primitive array type", CODE(OP_NEWARRAY, 3));
    REJECTS("Illegal primitive array type", CODE(OP_NEWARRAY, 12));
    REJECTS("Array with too many dimensions", CODE(OP_ANEWARRAY, CLASS(deepest)));
    REJECTS("Illegal dimension", CODE(OP_MULTIANEWARRAY, CLASS("[[I"), 3));
    REJECTS("Illegal dimension", CODE(OP_MULTIANEWARRAY, CLASS("[[I"), 0));
}

START_TEST(the_message_names_the_place) {
    REJECTS("Operand stack underflow, in app/Sample.run(I)V @2: iadd", .descriptor = "(I)V", .locals = 1, .stack = 1,
            CODE(OP_NOP, OP_ILOAD_0, OP_IADD, OP_RETURN));
}

TCase *constraint_tests(void) {
    TCase *tests = fixture_case("constraint");
    tcase_add_test(tests, every_instruction_must_decode);
    tcase_add_test(tests, targets_are_instructions);
    tcase_add_test(tests, switches_are_well_formed);
    tcase_add_test(tests, locals_are_in_range);
    tcase_add_test(tests, constants_are_of_the_right_kind);
    tcase_add_test(tests, constant_kinds_depend_on_the_version);
    tcase_add_test(tests, calls_are_well_formed);
    tcase_add_test(tests, creations_are_well_formed);
    tcase_add_test(tests, the_message_names_the_place);
    return tests;
}
