// Encodes every instruction with every form of operand, and asks Zydis what the bytes mean.
#include "vm/compiler/x86_64/assembler.h"

#include <Zydis/Zydis.h>
#include <check.h>

typedef struct {
    X86Opcode opcode;
    const char *mnemonic;
    size_t immediate_size;
    int vex_operands; // Zero without that prefix.
} Row;

// clang-format off
static const Row rows[] = {
#define X(name, opcode, mnemonic) {X86_##name, #mnemonic, 0, 0},
    X86_INSTRUCTIONS(X)
#undef X
#define X(name, opcode, mnemonic, size) {X86_##name, #mnemonic, size, 0},
    X86_INSTRUCTIONS_WITH_IMMEDIATE(X)
#undef X
#define X(name, opcode, mnemonic) {X86_##name, #mnemonic, 0, 3},
    X86_VEX_INSTRUCTIONS(X)
#undef X
#define X(name, opcode, mnemonic) {X86_##name, #mnemonic, 0, 2},
    X86_VEX_INSTRUCTIONS_OF_TWO(X)
#undef X
};
// clang-format on

static Graph graph;
static Assembler as = {.graph = &graph};
static ZydisDisassembledInstruction decoded;
static const uint8_t *const address = (const uint8_t *)0x40000000;

// Decodes the one instruction that has been emitted, and starts anew.
static void decode(const char *mnemonic) {
    uint8_t bytes[32];
    assembler_finish(&as, bytes, address);
    if (ZYAN_FAILED(
            ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)address, bytes, as.bytes.count, &decoded)))
        ck_abort_msg("%s is encoded as no instruction", mnemonic);
    if (decoded.info.length != as.bytes.count || !strstr(ZydisMnemonicGetString(decoded.info.mnemonic), mnemonic))
        ck_abort_msg("%s of %u bytes is %s", mnemonic, as.bytes.count, decoded.text);
    as.bytes.count = as.fixups.count = 0;
}

// Bytes are numbered AL to BL, AH to BH, and then SPL.
static int number_of(ZydisRegister reg) {
    if (reg == ZYDIS_REGISTER_NONE) return NOWHERE;
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    return reg >= ZYDIS_REGISTER_AH && reg <= ZYDIS_REGISTER_BH ? -2 : ZydisRegisterGetId(whole);
}

static void expect_operand(ZydisOperandEncoding encoding, Operand wanted) {
    const ZydisDecodedOperand *found = decoded.operands;
    while (found->encoding != encoding && found < decoded.operands + decoded.info.operand_count) found++;
    bool is_same = wanted.form == OPERAND_REGISTER
                       ? found->type == ZYDIS_OPERAND_TYPE_REGISTER && number_of(found->reg.value) == wanted.base
                       : found->type == ZYDIS_OPERAND_TYPE_MEMORY && number_of(found->mem.base) == wanted.base &&
                             number_of(found->mem.index) == wanted.index && found->mem.disp.value == wanted.offset &&
                             (wanted.index == NOWHERE || found->mem.scale == 1 << wanted.shift);
    if (!is_same)
        ck_abort_msg("%s lacks the operand %d, %d, %d", decoded.text, wanted.base, wanted.index, wanted.offset);
}

static void check_row(const Row *row, Location reg, Operand operand) {
    Location second = row->vex_operands == 3 ? (Location)(15 - reg) : 0;
    if (row->vex_operands)
        emit_vex(&as, row->opcode, reg, second, operand);
    else
        emit_immediate(&as, row->opcode, reg, operand, row->immediate_size, 5);
    decode(row->mnemonic);
    expect_operand(ZYDIS_OPERAND_ENCODING_MODRM_RM, operand);
    if (!(row->opcode & EXTENSION(0))) expect_operand(ZYDIS_OPERAND_ENCODING_MODRM_REG, in_register(reg));
    if (second) expect_operand(ZYDIS_OPERAND_ENCODING_NDSNDD, in_register(second));
    if (row->immediate_size && decoded.info.raw.imm[0].value.u != 5) ck_abort_msg("%s lacks its 5", decoded.text);
}

START_TEST(each_instruction_takes_each_operand) {
    const Row *row = &rows[_i];
    static const int32_t offsets[] = {0, -128, 127, 128, INT32_MIN};
    bool needs_memory = row->opcode == X86_LEA || row->opcode == X86_PREFETCH;
    for (Location reg = 0; reg < 16; reg++) {
        for (Location base = NOWHERE; base < 16; base++) {
            if (base != NOWHERE && !needs_memory) check_row(row, reg, in_register(base));
            for (Location index = NOWHERE; index < 16; index++)
                if (index != RSP) check_row(row, reg, at_indexed(base, index, reg % 4, offsets[(reg + index + 1) % 5]));
        }
    }
}

START_TEST(prefixes_set_width_and_lock) {
    emit_op(&as, X86_CMPXCHG | WIDE | LOCKED, R9, at_offset(R13, 0));
    decode("cmpxchg");
    ck_assert_str_eq(decoded.text, "lock cmpxchg [r13], r9");
    emit_op(&as, X86_STORE | HALF, R8, at_offset(RSP, 2));
    decode("mov");
    ck_assert_str_eq(decoded.text, "mov [rsp+0x02], r8w");
    emit_op(&as, single(X86_CVTSI2SD) | WIDE, XMM0 + 9, in_register(RDI));
    decode("cvtsi2ss");
    ck_assert_str_eq(decoded.text, "cvtsi2ss xmm9, rdi");
    emit_vex(&as, X86_SARX | WIDE, R10, RBX, in_register(R11));
    decode("sarx");
    ck_assert_str_eq(decoded.text, "sarx r10, r11, rbx");
    emit_plus_register(&as, X86_BSWAP | WIDE, R12);
    decode("bswap");
    ck_assert_str_eq(decoded.text, "bswap r12");
}

START_TEST(constants_keep_their_values) {
    static const int64_t constants[] = {0,         127,       128,        -128,      -129,
                                        INT32_MAX, INT32_MIN, UINT32_MAX, 1LL << 32, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        emit_load_constant(&as, R9, constants[i]);
        decode("mov");
        int64_t value = decoded.operands[1].imm.value.s;
        ck_assert_int_eq(decoded.info.operand_width == 32 ? (uint32_t)value : value, constants[i]);
        if (!fits_32_bits(constants[i])) continue;
        emit_with_constant(&as, X86_XOR | WIDE, in_register(RSI), constants[i]);
        decode("xor");
        ck_assert_int_eq(decoded.operands[1].imm.value.s, constants[i]);
    }
}

static void expect_target(const void *wanted) {
    ZyanU64 target;
    ZydisCalcAbsoluteAddress(&decoded.info, &decoded.operands[0], (uintptr_t)address, &target);
    ck_assert_ptr_eq((const void *)target, wanted);
}

START_TEST(distances_reach_their_targets) {
    static const char *const jumps[] = {"jo",  "jno", "jb",  "jnb", "jz",  "jnz", "jbe",  "jnbe", "js",
                                        "jns", "jp",  "jnp", "jl",  "jnl", "jle", "jnle", "jmp"};
    for (ConditionCode condition = 0; condition <= CC_ALWAYS; condition++) {
        Label *ahead = label_new(&as);
        emit_jump(&as, condition, ahead);
        ahead->offset = 1000;
        decode(jumps[condition]);
        expect_target(address + 1000);
        emit_jump(&as, condition, &(Label){0});
        decode(jumps[condition]);
        expect_target(address);
    }
    emit_immediate(&as, X86_CMP8_IMMEDIATE, 0, at_address(address - 77), 1, 0);
    decode("cmp");
    expect_target(address - 77);
}

int main(void) {
    TCase *tests = tcase_create("assembler");
    tcase_add_loop_test(tests, each_instruction_takes_each_operand, 0, COUNT_OF(rows));
    tcase_add_test(tests, prefixes_set_width_and_lock);
    tcase_add_test(tests, constants_keep_their_values);
    tcase_add_test(tests, distances_reach_their_targets);
    Suite *suite = suite_create("compiler");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
