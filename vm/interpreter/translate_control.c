// Translating the bytecodes that transfer control.
#include "vm/interpreter/translator.h"

// The most instructions of a loop's test that are repeated at its end.
enum { LONGEST_LOOP_TEST = 4 };

static Condition opposite(Condition condition) { return condition ^ 1; }

// The condition that holds with the operands exchanged.
static Condition mirrored(Condition condition) {
    static const Condition mirror[] = {IF_EQ, IF_NE, IF_GT, IF_LE, IF_LT, IF_GE};
    return mirror[condition];
}

// ---- Conditional branches. ----

static bool is_small_constant(Operand operand) {
    return operand.kind == OPERAND_CONSTANT && operand.constant.i == (int32_t)operand.constant.i;
}

// The test of two integral operands or references, which are `distance` slots apart.
static Test test_of_pair(Translator *translator, uint32_t distance) {
    Operand right = translator->stack[translator->base + distance];
    uint16_t left = operand_slot(translator, 0);
    if (is_small_constant(right))
        return (Test){.comparison = COMPARE_CONSTANT, .left = left, .constant = (int32_t)right.constant.i};
    return (Test){.comparison = COMPARE_SLOT, .left = left, .right = operand_slot(translator, distance)};
}

bool defer_comparison(Translator *translator) {
    Opcode opcode = translator->bytecode.opcode;
    Opcode next = peek_opcode(translator, translator->bytecode.next);
    if (next < OP_IFEQ || next > OP_IFLE) return false;
    // Where NaN counts as greater, it counts as less with the operands exchanged.
    translator->pending_swapped = opcode == OP_FCMPG || opcode == OP_DCMPG;
    if (opcode == OP_LCMP) {
        translator->pending_test = test_of_pair(translator, 2);
    } else {
        bool is_float = opcode == OP_FCMPL || opcode == OP_FCMPG;
        uint16_t first = operand_slot(translator, 0), second = operand_slot(translator, is_float ? 1 : 2);
        translator->pending_test = (Test){
            .comparison = is_float ? COMPARE_FLOAT : COMPARE_DOUBLE,
            .left = translator->pending_swapped ? second : first,
            .right = translator->pending_swapped ? first : second,
        };
    }
    translator->result.kind = OPERAND_COMPARISON;
    return true;
}

static Condition condition_of(Opcode opcode) {
    if (opcode == OP_IFNULL || opcode == OP_IFNONNULL) return opcode - OP_IFNULL;
    return (opcode - OP_IFEQ) % CONDITION_COUNT;
}

static Test test_of_branch(Translator *translator) {
    Opcode opcode = translator->bytecode.opcode;
    bool deferred = translator->stack[translator->base].kind == OPERAND_COMPARISON;
    Test test;
    if (deferred)
        test = translator->pending_test;
    else if (opcode >= OP_IF_ICMPEQ && opcode <= OP_IF_ACMPNE)
        test = test_of_pair(translator, 1);
    else
        test = (Test){.comparison = COMPARE_CONSTANT, .left = operand_slot(translator, 0)};
    test.condition = deferred && translator->pending_swapped ? mirrored(condition_of(opcode)) : condition_of(opcode);
    return test;
}

// Puts a branch in place of the last draft, which it has absorbed. The reference map is that of the start of both.
static void absorb_last(Translator *translator, Draft *branch, const Draft *last) {
    branch->info.map = last->info.map;
    translator->drafts.count--;
}

// `i < array.length` needs no slot for the length. Only arraylength can throw, so the branch takes its offset.
static void fuse_length(Translator *translator, Draft *branch) {
    const Draft *last = fusable_draft(translator, DO(ARRAY_LENGTH));
    uint16_t length = home_of(translator, translator->base + 1);
    if (!last || branch->comparison != COMPARE_SLOT || last->instruction.a != length || branch->instruction.c != length)
        return;
    branch->comparison = COMPARE_LENGTH;
    branch->instruction.c = last->instruction.b;
    branch->info.bci = last->info.bci;
    absorb_last(translator, branch, last);
}

// `i++` followed by a test of i is one instruction.
static void fuse_count(Translator *translator, Draft *branch) {
    const Draft *last = fusable_draft(translator, operation_by_opcode(DO_BINARY_CONSTANT, OP_IADD));
    uint16_t counter = branch->instruction.b;
    if (!last || branch->comparison > COMPARE_LENGTH || last->instruction.a != counter ||
        last->instruction.b != counter)
        return;
    branch->comparison += COUNT_TO_SLOT - COMPARE_SLOT;
    branch->instruction.y = (int32_t)last->instruction.constant.i;
    absorb_last(translator, branch, last);
}

static Draft *emit_goto(Translator *translator, uint32_t bci, uint32_t skip) {
    Draft *draft = emit_instruction(translator, DO(GOTO), (Instruction){0});
    draft->kind = DRAFT_GOTO;
    draft->target_bci = bci;
    draft->target_skip = skip;
    return draft;
}

// `if (CONSTANT)`, as with disabled assertions, is decided now.
static bool translate_constant_branch(Translator *translator, bool *goes_on) {
    Opcode opcode = translator->bytecode.opcode;
    Operand operand = translator->stack[translator->base];
    if (operand.kind != OPERAND_CONSTANT || (opcode != OP_IFEQ && opcode != OP_IFNE)) return false;
    *goes_on = (operand.constant.i == 0) != (opcode == OP_IFEQ);
    if (!*goes_on) emit_goto(translator, translator->bytecode.target, 0);
    return true;
}

static void translate_branch(Translator *translator) {
    Test test = test_of_branch(translator);
    Draft branch =
        *emit_instruction(translator, DO(BRANCH), (Instruction){.b = test.left, .c = test.right, .x = test.constant});
    translator->drafts.count--;
    branch.kind = DRAFT_BRANCH;
    branch.comparison = test.comparison;
    branch.condition = test.condition;
    branch.target_bci = translator->bytecode.target;
    fuse_length(translator, &branch);
    fuse_count(translator, &branch);
    VECTOR_PUSH(&translator->drafts, branch);
}

// ---- Jumps. ----

// javac ends a loop by jumping back to its test. Repeating the test there, inverted, saves a jump in every round.
static bool invert_loop(Translator *translator) {
    uint32_t header = translator->bytecode.target;
    if (!translator->optimize || header > translator->bytecode.bci) return false;
    size_t first = translator->draft_of_bci[header], at = first;
    size_t end = MIN(translator->drafts.count, first + LONGEST_LOOP_TEST);
    while (at < end && translator->drafts.items[at].kind == DRAFT_PLAIN) at++;
    if (at >= end || translator->drafts.items[at].kind != DRAFT_BRANCH) return false;
    // In `while (a || b)` both ways from the test stay in the loop, which would then have two entries.
    if (translator->drafts.items[at].target_bci <= translator->bytecode.bci) return false;

    for (size_t i = first; i < at; i++) {
        Draft copy = translator->drafts.items[i];
        VECTOR_PUSH(&translator->drafts, copy);
    }
    Draft test = translator->drafts.items[at], inverted = test;
    inverted.condition = opposite(test.condition);
    inverted.target_bci = header;
    inverted.target_skip = (uint32_t)(at + 1 - first);
    fuse_count(translator, &inverted);
    VECTOR_PUSH(&translator->drafts, inverted);
    bool exit_follows = test.target_bci == translator->bytecode.next && test.target_skip == 0;
    test.info.operation = DO(GOTO);
    if (!exit_follows) emit_goto(translator, test.target_bci, test.target_skip)->info = test.info;
    return true;
}

void emit_method_return(Translator *translator, Operand value) {
    char type = translator->method->result_type;
    if (translator->flow.checks_locking) emit_instruction(translator, DO(CHECK_LOCKING), (Instruction){0});
    if (translator->method->flags & ACC_SYNCHRONIZED)
        emit_instruction(translator, DO(MONITOR_EXIT),
                         (Instruction){.b = (uint16_t)(translator->flow.stack_start - 1)});
    Operation operation = type == 'V'                      ? DO(RETURN_VOID)
                          : value.kind == OPERAND_CONSTANT ? DO(RETURN_CONSTANT)
                                                           : operation_by_type(DO_RETURN, type);
    emit_instruction(translator, operation, (Instruction){.b = value.slot, .constant = value.constant})->kind =
        DRAFT_OTHER;
}

static void translate_return(Translator *translator) {
    char type = translator->method->result_type;
    if (type == 'V') return emit_method_return(translator, (Operand){0});
    translator->base = translator->state.depth - type_slots(type);
    // 0 and 1 fit every type. Other constants may need narrowing, which only the returns from a slot do.
    Operand value = translator->stack[translator->base];
    if (value.kind == OPERAND_CONSTANT && (uint64_t)value.constant.i > 1 && strchr("ZBCS", type))
        value = operand_in(operand_slot(translator, 0));
    emit_method_return(translator, value);
}

bool return_in_place(Translator *translator, uint32_t bci) {
    Opcode opcode = translator->flow.code->bytes[bci];
    bool may_throw = translator->method->flags & ACC_SYNCHRONIZED || translator->flow.checks_locking;
    if (!translator->optimize || may_throw || opcode < OP_IRETURN || opcode > OP_RETURN) return false;
    translate_return(translator);
    return true;
}

static void translate_goto(Translator *translator) {
    if (return_in_place(translator, translator->bytecode.target)) return;
    send_home(translator, 0, translator->base);
    if (!invert_loop(translator)) emit_goto(translator, translator->bytecode.target, 0);
}

static void translate_switch(Translator *translator) {
    const Bytecode *bytecode = &translator->bytecode;
    bool is_table = bytecode->opcode == OP_TABLESWITCH;
    uint16_t key = operand_slot(translator, 0);
    Instruction instruction = {.b = key, .x = bytecode->value};
    if (is_table) instruction.y = bytecode_switch_case(bytecode, 0).key;
    emit_instruction(translator, is_table ? DO(TABLE_SWITCH) : DO(LOOKUP_SWITCH), instruction)->kind = DRAFT_SWITCH;
}

bool translate_control(Translator *translator) {
    Opcode opcode = translator->bytecode.opcode;
    ControlFlow control = opcode_info[opcode].flow;
    if (control == FLOW_BRANCH || control == FLOW_SWITCH) send_home(translator, 0, translator->base);
    bool goes_on = control == FLOW_BRANCH;
    if (control == FLOW_BRANCH) {
        if (!translate_constant_branch(translator, &goes_on)) translate_branch(translator);
    } else if (control == FLOW_SWITCH) {
        translate_switch(translator);
    } else if (control == FLOW_JUMP) {
        translate_goto(translator);
    } else if (opcode == OP_ATHROW) {
        emit_instruction(translator, DO(THROW), (Instruction){.b = operand_slot(translator, 0)})->kind = DRAFT_OTHER;
    } else {
        translate_return(translator);
    }
    return goes_on;
}
