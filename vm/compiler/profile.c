#include "vm/compiler/profile.h"

#include "vm/compiler/builder/builder.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/interpreter/binding.h"
#include "vm/interpreter/intrinsic.h"

const char *const reason_names[REASON_COUNT] = {
#define X(name, text) text,
    REASONS(X)
#undef X
};

// Linking never changes whether an instruction jumps.
uint32_t jump_count(const Code *code, const Instruction *ip) {
    Operation operation = instruction_operation(code, ip);
    if (operation.kind == DO_TABLE_SWITCH || operation.kind == DO_LOOKUP_SWITCH) return (uint32_t)ip->x + 1;
    return operation.kind == DO_BRANCH || operation.kind == DO_GOTO;
}

const Instruction *jump_target(const Code *code, const Instruction *ip, uint32_t which) {
    return operation_has(instruction_operation(code, ip), HAS_TARGET) ? ip->target
                                                                      : ((const SwitchEntry *)ip->table)[which].target;
}

// A method without bytecode is worth compiling only for its intrinsic.
static void watch_cold_code(Code *code) {
    if (!code->method->bytecode && !code->intrinsic) return;
    code->budget = policy_first_budget();
    code->prefers_bytecode = code->intrinsic && intrinsic_is_for_interpreter(code->intrinsic);
    pthread_mutex_lock(&binding_lock);
    for (const Instruction *ip = code->instructions; ip < code->instructions + code->instruction_count; ip++) {
        for (uint32_t i = jump_count(code, ip); i-- > 0;)
            if (jump_target(code, ip, i) <= ip)
                bind_interceptor(code, (Instruction *)jump_target(code, ip, i), op_count_round);
    }
    // Compiled callers hand such an intrinsic its long work. Compiled itself, the method could only run its bytecode.
    if (!code->intrinsic || !code->intrinsic->polls) bind_interceptor(code, code->instructions, op_count_call);
    if (code->intrinsic) bind_interceptor(code, code->instructions + code_body(code), op_count_call);
    pthread_mutex_unlock(&binding_lock);
}

// ---- Warm code. ----

// In cells. An instruction that is not linked yet may become any call or type test.
static size_t size_of_counts(const Code *code, size_t number) {
    const Instruction *ip = &code->instructions[number];
    Operation operation = instruction_operation(code, ip);
    Opcode opcode = code->method->bytecode ? code->method->bytecode->bytes[code->info[number].bci] : OP_NOP;
    bool has_receiver = false;
    switch (operation.kind) {
    case DO_BRANCH: return 2;
    case DO_GOTO: return ip->target <= ip;
    case DO_TABLE_SWITCH:
    case DO_LOOKUP_SWITCH: return 1 + jump_count(code, ip);
    case DO_CALL_INTRINSIC: return ip->callee->prefers_bytecode;
    case DO_CALL_CACHED ... DO_CACHED_GETTER:
    case DO_CHECK_CAST:
    case DO_INSTANCE_OF:
    case DO_LINK_UNLESS_NULL: has_receiver = true; break;
    case DO_STORE_ELEMENT: has_receiver = operation_type(operation) == 'L'; break;
    case DO_LINK:
        has_receiver = (opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEINTERFACE) || opcode == OP_CHECKCAST ||
                       opcode == OP_INSTANCEOF;
        break;
    default: break;
    }
    return has_receiver ? sizeof(Counts) / sizeof(uint32_t) : 0;
}

static Profile *profile_new(const Code *code) {
    size_t count = code->instruction_count, cell_count = 1;
    AUTO_FREE InstructionProfile *plan = allocate_zeroed(count, sizeof *plan);
    plan[0].counts = plan[code_body(code)].counts = 1;
    for (uint32_t i = 0; i < code->catch_count; i++) plan[instruction_number(code, code->catches[i].target)].counts = 1;
    for (const Instruction *ip = code->instructions; ip < code->instructions + count; ip++) {
        for (uint32_t i = jump_count(code, ip); i-- > 0;)
            if (jump_target(code, ip, i) <= ip)
                plan[instruction_number(code, jump_target(code, ip, i))] = (InstructionProfile){1, true, 0};
    }
    for (size_t i = 0; i < count; i++) {
        size_t size = size_of_counts(code, i);
        size = MAX(size, plan[i].counts);
        plan[i].counts = size ? cell_count & 0x7FFFFF : 0;
        cell_count += size;
    }
    // The last Counts is read whole, even if it is short.
    Profile *profile =
        allocate_zeroed(1, sizeof(Profile) + count * sizeof *plan + cell_count * sizeof(uint32_t) + sizeof(Counts));
    memcpy(profile->instructions, plan, count * sizeof *plan);
    profile->cells = (uint32_t *)(profile->instructions + count);
    return profile;
}

static Handler *choose_interceptor(const Code *code, size_t instruction) {
    const Profile *profile = code->profile;
    // Machine code that has only an intrinsic leaves the rest to the interpreter, which must not hand it back.
    if (instruction > 0 && !code->method->bytecode) return NULL;
    if (instruction == 0 || instruction == code_body(code))
        return profile->compiled ? op_enter_method : profile->is_given_up ? NULL : op_profile_call;
    for (const CompiledCode *loop = profile->loops; loop; loop = loop->next_loop)
        if (loop->osr_instruction == (int32_t)instruction) return op_enter_loop;
    if (profile->is_given_up) return NULL;
    return profile->instructions[instruction].is_loop_header ? op_profile_round
           : profile->instructions[instruction].counts       ? op_profile
                                                             : NULL;
}

void profile_intercept(Code *code, size_t instruction) {
    pthread_mutex_lock(&binding_lock);
    bind_interceptor(code, &code->instructions[instruction], choose_interceptor(code, instruction));
    pthread_mutex_unlock(&binding_lock);
}

static void intercept_all(Code *code) {
    for (size_t i = 0; i < code->instruction_count; i++)
        if (code->profile->instructions[i].counts) profile_intercept(code, i);
}

void profile_watch(Code *code) {
    if (!code->profile) return watch_cold_code(code);
    pthread_mutex_lock(&code_lock);
    intercept_all(code);
    pthread_mutex_unlock(&code_lock);
}

Profile *profile_start(Code *code) {
    if (profile_of(code)) return code->profile;
    pthread_mutex_lock(&code_lock);
    if (!code->profile) {
        STORE_RELEASE(&code->profile, profile_new(code));
        intercept_all(code);
    }
    pthread_mutex_unlock(&code_lock);
    return code->profile;
}

void profile_set_given_up(Code *code, bool is_given_up) {
    code->profile->is_given_up = is_given_up;
    intercept_all(code);
}

void profile_stop(Code *code) {
    pthread_mutex_lock(&code_lock);
    profile_set_given_up(code, true);
    pthread_mutex_unlock(&code_lock);
}

void profile_note_failure(Code *code, size_t instruction, Reason reason) {
    Profile *profile = profile_start(code);
    if (reason < REASON_UNLINKED)
        __atomic_fetch_or(&profile->instructions[instruction].failures, 1 << reason, __ATOMIC_RELAXED);
}
