// Damaged and outsized methods get a verdict, and those that pass keep the promises that the translator relies on.
#include "classfile/operand_sources.h"
#include "classfile/subroutines.h"
#include "tests/unit/verifier/fixture.h"

static int depth_after(const ClassFile *file, const Bytecode *instruction, int depth) {
    OperandSlots slots;
    if (opcode_is_shuffle(instruction->opcode)) {
        StackShuffle shuffle = bytecode_shuffle(instruction->opcode);
        slots = (OperandSlots){shuffle.pops, (uint32_t)strlen(shuffle.pushes)};
    } else {
        slots = operand_slots(file, instruction);
    }
    if (depth < (int)slots.pops) ck_abort_msg("underflow at %u", instruction->bci);
    return depth - (int)slots.pops + (int)slots.pushes;
}

// Follows every path with the stack's depth alone, which shares no code with the verifier. `depths` starts as -1.
static void walk(const ClassFile *file, const MethodCode *code, int *depths, uint32_t bci, int depth) {
    Bytecode instruction;
    if (!bytecode_decode(code, bci, &instruction) || depth > code->max_stack) ck_abort_msg("bad state at %u", bci);
    if (depths[bci] == depth) return;
    if (depths[bci] >= 0) ck_abort_msg("two depths at %u", bci);
    depths[bci] = depth;
    depth = depth_after(file, &instruction, depth);
    ControlFlow flow = opcode_info[instruction.opcode].flow;
    if (flow == FLOW_SUBROUTINE) ck_abort_msg("a subroutine at %u", bci);
    if (flow == FLOW_NEXT || flow == FLOW_BRANCH) walk(file, code, depths, instruction.next, depth);
    if (flow != FLOW_NEXT && flow != FLOW_END) walk(file, code, depths, instruction.target, depth);
    for (int32_t i = 0; flow == FLOW_SWITCH && i < instruction.value; i++)
        walk(file, code, depths, bytecode_switch_case(&instruction, i).target, depth);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const ExceptionHandler *handler = &code->handlers[i];
        if (bci >= handler->start && bci < handler->end) walk(file, code, depths, handler->handler, 1);
    }
}

static void check_depths(const ClassFile *file, const MethodCode *code) {
    ClassError error;
    code = subroutines_inline(fixture_arena(), code, &error);
    AUTO_FREE int *depths = allocate_zeroed(code->length, sizeof(int));
    memset(depths, 0xFF, code->length * sizeof(int));
    walk(file, code, depths, 0, 0);
}

static void *exact_copy(const void *bytes, size_t size) {
    void *copy = allocate_zeroed(size, 1);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

static void damage(uint8_t *bytes, uint32_t length, unsigned *seed) {
    uint8_t *byte = &bytes[rand_r(seed) % length];
    switch (rand_r(seed) % 3) {
    case 0: *byte = (uint8_t)rand_r(seed); break;
    case 1: *byte = bytes[rand_r(seed) % length]; break;
    default: *byte += rand_r(seed) % 9 - 4;
    }
}

static void mutate(const Sample *sample) {
    const ClassFile *file = fixture_build(sample);
    const MethodCode *sound = file->methods[0].code;
    ck_assert_str_eq(fixture_verdict(file, sound), "accepted");
    unsigned seed = 1, accepted = 0, rounds = 30000;
    for (unsigned round = 0; round < rounds; round++) {
        AUTO_FREE uint8_t *bytes = exact_copy(sound->bytes, sound->length);
        AUTO_FREE uint8_t *map = exact_copy(sound->stack_map.bytes, sound->stack_map.length);
        ExceptionHandler handler = sound->handlers[0];
        MethodCode code = *sound;
        code.bytes = bytes, code.stack_map.bytes = map, code.handlers = &handler;
        for (unsigned i = 0; i <= round % 3; i++) {
            int part = rand_r(&seed) % 8;
            if (part == 0)
                damage((uint8_t *)&handler, sizeof handler, &seed);
            else if (part < 3 && code.stack_map.length > 0)
                damage(map, code.stack_map.length, &seed);
            else
                damage(bytes, code.length, &seed);
        }
        if (!text_equals(fixture_verdict(file, &code), "accepted")) continue;
        accepted++;
        check_depths(file, &code);
    }
    ck_assert_uint_gt(accepted, 0);
    ck_assert_uint_lt(accepted, rounds / 2);
}

START_TEST(mutated_loops_and_objects) {
    for (uint16_t version = INFERRED; version <= 51; version++) {
        mutate(&(Sample){.version = version,
                         .descriptor = "(I[J)V",
                         .stack = 6,
                         .locals = 4,
                         .handlers = {{0, 35, 36, 0}},
                         CODE(OP_NEW, CLASS("lib/Sibling"), OP_DUP, CONSTRUCT("lib/Sibling"), OP_ASTORE_2, OP_ALOAD_1,
                              OP_ILOAD_0, OP_DUP2, OP_LALOAD, OP_LASTORE, OP_NOP, OP_ILOAD_0, /* 15 */ OP_TABLESWITCH,
                              U4(20), U4(0), U4(0), U4(-15), OP_NOP, OP_NOP, OP_NOP, /* 35 */ OP_RETURN, OP_ATHROW),
                         .stack_map = BYTES(U2(4), 0, 252, U2(31), 7, CLASS("lib/Base"), 250, U2(2), 64, 7,
                                            CLASS("java/lang/Throwable"))});
    }
}

START_TEST(mutated_subroutines) {
    mutate(&(Sample){.version = INFERRED,
                     .stack = 3,
                     .locals = 4,
                     .handlers = {{0, 20, 24, 0}},
                     CODE(OP_JSR, U2(7), OP_JSR, U2(4), OP_RETURN, /* 7 */ OP_ASTORE_0, OP_JSR, U2(9), OP_ICONST_0,
                          OP_IFEQ, U2(-12), OP_RET, 0, /* 17 */ OP_ASTORE_1, OP_NOP, OP_NOP, OP_NOP, OP_NOP, OP_RET, 1,
                          /* 24 */ OP_ASTORE_2, OP_JSR, U2(-8), OP_ALOAD_2, OP_ATHROW)});
}

typedef VECTOR(uint8_t) Code;

static void append(Code *code, Bytes bytes) {
    for (size_t i = 0; i < bytes.length; i++) VECTOR_PUSH(code, bytes.bytes[i]);
}

// Stores to the highest `variables` of 65535, then makes many places where paths meet.
static void expect_for_many_merges(const char *verdict, unsigned variables) {
    Code code = {0};
    for (unsigned i = 0; i < variables; i++) append(&code, BYTES(OP_ICONST_0, OP_WIDE, OP_ISTORE, U2(65534 - i)));
    for (unsigned i = 0; i < 10000; i++) append(&code, BYTES(OP_GOTO, U2(3)));
    append(&code, BYTES(OP_WIDE, OP_ILOAD, U2(65534), OP_RETURN));
    EXPECT(verdict, .version = INFERRED, .stack = 1, .locals = 65535, .code = {code.items, code.count});
    free(code.items);
}

START_TEST(cost_is_bounded) {
    expect_for_many_merges("accepted", 10);
    expect_for_many_merges("VerifyError: Method is too complex", 6000);
}

// Each level calls the next one twice, so the copies would double forty times.
START_TEST(exponential_inlining_is_refused) {
    Code code = {0};
    append(&code, BYTES(OP_JSR, U2(4), OP_RETURN));
    for (uint8_t i = 0; i < 40; i++) append(&code, BYTES(OP_ASTORE, i, OP_JSR, U2(8), OP_JSR, U2(5), OP_RET, i));
    append(&code, BYTES(OP_ASTORE, 40, OP_RET, 40));
    REJECTS("Code exceeds", .version = INFERRED, .stack = 1, .locals = 41, .code = {code.items, code.count});
    free(code.items);
}

TCase *hostile_code_tests(void) {
    TCase *tests = fixture_case("hostile code");
    tcase_add_test(tests, mutated_loops_and_objects);
    tcase_add_test(tests, mutated_subroutines);
    tcase_add_test(tests, cost_is_bounded);
    tcase_add_test(tests, exponential_inlining_is_refused);
    return tests;
}
