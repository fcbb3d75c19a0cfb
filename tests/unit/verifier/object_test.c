// Constructors, protected members and invokespecial.
#include "tests/unit/verifier/fixture.h"

#define ROOM .stack = 4, .locals = 3
#define CONSTRUCTOR .name = "<init>", ROOM
#define BAD_OPERAND(...) REJECTS("Bad type on operand stack", __VA_ARGS__)

START_TEST(an_object_is_unusable_until_constructed) {
    BAD_OPERAND(ROOM, CODE(OP_NEW, CLASS("A"), OP_GETFIELD, FIELD("A", "f", "I")));
    BAD_OPERAND(ROOM, CODE(OP_NEW, CLASS("A"), OP_PUTSTATIC, FIELD("A", "f", "Ljava/lang/Object;")));
    BAD_OPERAND(ROOM, CODE(OP_NEW, CLASS("A"), OP_CHECKCAST, CLASS("A")));
    BAD_OPERAND(ROOM, .descriptor = "()LA;", CODE(OP_NEW, CLASS("A"), OP_NEW, CLASS("A"), CONSTRUCT("A"), OP_ARETURN));
    ACCEPTS(ROOM, .descriptor = "()LA;",
            CODE(OP_NEW, CLASS("A"), OP_DUP, OP_ASTORE_2, CONSTRUCT("A"), OP_ALOAD_2, OP_ARETURN));
}

START_TEST(an_object_is_constructed_once_by_its_own_class) {
    REJECTS("Call to wrong <init>", ROOM, CODE(OP_NEW, CLASS("A"), CONSTRUCT("java/lang/Object")));
    REJECTS("Bad operand type when invoking <init>", ROOM,
            CODE(OP_NEW, CLASS("A"), OP_DUP, CONSTRUCT("A"), CONSTRUCT("A")));
    REJECTS("Bad operand type when invoking <init>", ROOM, CODE(OP_ACONST_NULL, CONSTRUCT("A")));
}

START_TEST(a_constructor_calls_another_first) {
    ACCEPTS(CONSTRUCTOR, CODE(OP_ALOAD_0, CONSTRUCT("lib/Middle"), OP_RETURN));
    ACCEPTS(CONSTRUCTOR, CODE(OP_ALOAD_0, CONSTRUCT("app/Sample"), OP_RETURN));
    ACCEPTS(CONSTRUCTOR, CODE(OP_ACONST_NULL, OP_ATHROW));
    REJECTS("Bad <init> method call", CONSTRUCTOR, CODE(OP_ALOAD_0, CONSTRUCT("lib/Base"), OP_RETURN));
    REJECTS("Constructor must call", CONSTRUCTOR, CODE(OP_ACONST_NULL, OP_ASTORE_0, OP_RETURN));
    REJECTS("Constructor must call", CONSTRUCTOR, .descriptor = "(I)V", .version = INFERRED,
            CODE(OP_ILOAD_1, OP_IFEQ, U2(7), OP_ALOAD_0, CONSTRUCT("lib/Middle"), OP_RETURN));
    REJECTS("Inconsistent stackmap frames at offset 1: this is still", CONSTRUCTOR, .version = CHECKED,
            CODE(OP_NOP, OP_RETURN), .stack_map = BYTES(U2(1), 250, U2(1)));
}

START_TEST(only_own_fields_are_set_before_super) {
    ACCEPTS(CONSTRUCTOR, CODE(OP_ALOAD_0, OP_ICONST_0, OP_PUTFIELD, FIELD("app/Sample", "own", "I"), OP_ALOAD_0,
                              CONSTRUCT("lib/Middle"), OP_RETURN));
    BAD_OPERAND(CONSTRUCTOR, CODE(OP_ALOAD_0, OP_ICONST_0, OP_PUTFIELD, FIELD("app/Sample", "guarded", "I")));
    BAD_OPERAND(CONSTRUCTOR, CODE(OP_ALOAD_0, OP_GETFIELD, FIELD("app/Sample", "own", "I")));
}

START_TEST(a_failed_construction_cannot_be_resumed) {
    REJECTS("Constructor must call", CONSTRUCTOR, .version = INFERRED, .handlers = {{1, 4, 5, 0}},
            CODE(OP_ALOAD_0, CONSTRUCT("lib/Middle"), OP_RETURN, OP_RETURN));
    REJECTS("Bad local variable type", ROOM, .version = INFERRED, .handlers = {{5, 8, 9, 0}},
            CODE(OP_NEW, CLASS("A"), OP_DUP, OP_ASTORE_0, CONSTRUCT("A"), OP_RETURN, OP_ALOAD_0, OP_RETURN));
}

// The declared state claims that variable 0 holds what the `new` behind it makes.
START_TEST(a_new_forgets_its_earlier_object) {
    REJECTS("Bad local variable type", ROOM, .version = CHECKED,
            CODE(OP_RETURN, OP_NEW, CLASS("A"), CONSTRUCT("A"), OP_ALOAD_0, OP_RETURN),
            .stack_map = BYTES(U2(1), 252, U2(1), 8, U2(1)));
}

#define READ_GUARDED(owner) CODE(OP_ALOAD_0, OP_GETFIELD, FIELD(owner, "guarded", "I"), OP_RETURN)
#define CLONE CODE(OP_ALOAD_0, OP_INVOKEVIRTUAL, METHOD("java/lang/Object", "clone", "()Ljava/lang/Object;"), OP_RETURN)

START_TEST(protected_members_need_an_own_instance) {
    ACCEPTS(ROOM, .instance = true, READ_GUARDED("lib/Base"));
    ACCEPTS(ROOM, .descriptor = "(Lapp/Child;)V", READ_GUARDED("lib/Base"));
    REJECTS("Bad access to protected", ROOM, .descriptor = "(Llib/Sibling;)V", READ_GUARDED("lib/Base"));
    REJECTS("Bad access to protected", ROOM, .descriptor = "(Llib/Middle;)V", READ_GUARDED("lib/Middle"));
    REJECTS("Bad access to protected", ROOM, .descriptor = "(Llib/Base;)V",
            CODE(OP_ALOAD_0, OP_INVOKEVIRTUAL, METHOD("lib/Base", "guard", "()V")));
    REJECTS("Bad access to protected", ROOM, CODE(OP_NEW, CLASS("lib/Base"), CONSTRUCT("lib/Base")));
    REJECTS("Bad access to protected", ROOM, .descriptor = "(Ljava/lang/String;)V", CLONE);
    ACCEPTS(ROOM, .descriptor = "([I)V", CLONE);
}

#define CALL_SPECIAL(...) CODE(OP_ALOAD_0, OP_INVOKESPECIAL, __VA_ARGS__, OP_RETURN)

START_TEST(invokespecial_stays_within_the_class) {
    ACCEPTS(ROOM, .instance = true, CALL_SPECIAL(METHOD("lib/Base", "guard", "()V")));
    ACCEPTS(ROOM, .instance = true, .version = CHECKED, CALL_SPECIAL(INTERFACE_METHOD("app/Direct", "m", "()V")));
    REJECTS("Bad invokespecial", ROOM, .instance = true, CALL_SPECIAL(METHOD("lib/Sibling", "m", "()V")));
    REJECTS("Bad invokespecial", ROOM, .instance = true, .version = CHECKED,
            CALL_SPECIAL(INTERFACE_METHOD("app/Other", "m", "()V")));
    BAD_OPERAND(ROOM, .descriptor = "(Llib/Middle;)V", CALL_SPECIAL(METHOD("lib/Middle", "m", "()V")));
}

START_TEST(receivers_fit_the_member) {
    BAD_OPERAND(ROOM, .descriptor = "(Ljava/lang/String;)V", READ_GUARDED("lib/Sibling"));
    BAD_OPERAND(ROOM, .instance = true, CODE(OP_ALOAD_0, OP_INVOKEVIRTUAL, METHOD("app/Child", "m", "()V")));
    BAD_OPERAND(ROOM, CODE(OP_ICONST_0, OP_INVOKEINTERFACE, INTERFACE_METHOD("app/Other", "m", "()V"), 1, 0));
}

TCase *object_tests(void) {
    TCase *tests = fixture_case("object");
    tcase_add_test(tests, an_object_is_unusable_until_constructed);
    tcase_add_test(tests, an_object_is_constructed_once_by_its_own_class);
    tcase_add_test(tests, a_constructor_calls_another_first);
    tcase_add_test(tests, only_own_fields_are_set_before_super);
    tcase_add_test(tests, a_failed_construction_cannot_be_resumed);
    tcase_add_test(tests, a_new_forgets_its_earlier_object);
    tcase_add_test(tests, protected_members_need_an_own_instance);
    tcase_add_test(tests, invokespecial_stays_within_the_class);
    tcase_add_test(tests, receivers_fit_the_member);
    return tests;
}
