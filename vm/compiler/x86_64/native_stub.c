// The way from compiled code straight into a native method.
//
// The interpreter calls C by following the method's NativeCall, which takes several times as long as a small function
// does. So for a native method that compiled code calls, those steps are written out once as machine code. The stub
// builds the same Frame as the interpreter would, so stack traces and collectors cannot tell the difference. What is
// rare after the call is left to C.
#include "support/cpu.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/x86_64/stub_parts.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/natives.h"
#include "vm/objects/handle.h"

// C keeps these registers.
enum { ARGUMENTS = RBX, OWN_FRAME = RBP, OUTER_FRAME = R12, FUNCTION = R13, C_STACK = R14 };

// What the stub keeps on C's stack, above the arguments that it passes there.
typedef struct {
    LocalFrame locals;
    uint32_t float_mode;
} Scratch;

#define IN_SCRATCH(member) at_offset(C_STACK, (int64_t)offsetof(Scratch, member) - (int64_t)sizeof(Scratch))

static void load_address(Assembler *as, Location to, const void *address) {
    emit_load_constant(as, to, (int64_t)(uintptr_t)address);
}

static void push_address(Assembler *as, const void *address) {
    load_address(as, RCX, address);
    emit_plus_register(as, X86_PUSH_REGISTER, RCX);
}

static void push_frames(Assembler *as, const Method *method) {
    load(as, RDX, IN_THREAD(free_slots));
    for (size_t i = 0; i < MIN(method->argument_slots, ARGUMENT_REGISTER_COUNT); i++)
        store(as, slot_at(RDX, i), argument_registers[i]);
    move(as, ARGUMENTS, RDX);
    push_boundary(as, &boundary_of_call);
    push_address(as, method->code);
    emit_plus_register(as, X86_PUSH_REGISTER, ARGUMENTS);
    push_address(as, method->code->instructions);
    move(as, OWN_FRAME, RSP);
    store(as, IN_THREAD(frame), OWN_FRAME);
    load(as, OUTER_FRAME, IN_THREAD(native_frame));
    store(as, IN_THREAD(native_frame), OWN_FRAME);
}

static void open_local_frame(Assembler *as) {
    load(as, RAX, IN_THREAD(jni_state));
    store(as, IN_SCRATCH(locals.outer), RAX);
    load(as, RAX, IN_THREAD(handles_top));
    store(as, IN_SCRATCH(locals.base), RAX);
    emit_op(as, X86_XOR, RAX, in_register(RAX));
    store(as, IN_SCRATCH(locals.holes), RAX);
    store(as, IN_SCRATCH(locals.cursor), RAX);
    emit_op(as, X86_STORE8, RAX, IN_SCRATCH(locals.pushed));
    emit_op(as, X86_LEA | WIDE, RAX, IN_SCRATCH(locals));
    store(as, IN_THREAD(jni_state), RAX);
}

static void pass(Assembler *as, const NativeCall *call, const NativeParameter *parameter) {
    static const Location integer_registers[C_INTEGER_WORDS] = {RDI, RSI, RDX, RCX, R8, R9};
    unsigned word = parameter->word;
    Operand slot = slot_at(ARGUMENTS, parameter->slot);
    if (word == WORD_UNUSED) return;
    if (word >= C_INTEGER_WORDS && word < C_FIRST_STACK_WORD)
        return emit_op(as, X86_MOVSD, (Location)(XMM0 + word - C_INTEGER_WORDS), slot);
    Location to = word < C_INTEGER_WORDS ? integer_registers[word] : word == WORD_FUNCTION ? FUNCTION : RAX;
    load(as, to, slot);
    if (parameter->type == 'L' && call->is_jni) {
        emit_op(as, X86_LEA | WIDE, R10, slot);
        emit_op(as, X86_TEST | WIDE, to, in_register(to));
        emit_op(as, (X86_CMOV + CC_NE) | WIDE, to, in_register(R10));
    } else if (parameter->type == 'L') {
        emit_op(as, X86_ADD | WIDE, to, slot_at(ARGUMENTS, parameter->slot + 1U));
    }
    if (to == RAX) store(as, slot_at(RSP, word - C_FIRST_STACK_WORD), RAX);
}

// It leaves the result's bits in RAX.
static void call_function(Assembler *as, const Method *method, const NativeCall *call) {
    size_t stack_words = 0;
    for (const NativeParameter *at = call->parameters; at < call->parameters + call->parameter_count; at++) {
        if (at->word >= C_FIRST_STACK_WORD && at->word < C_MOST_WORDS)
            stack_words = MAX(stack_words, at->word + 1U - C_FIRST_STACK_WORD);
    }
    load(as, C_STACK, IN_THREAD(c_stack));
    size_t room = align_up(sizeof(Scratch) + stack_words * sizeof(Slot), 16);
    emit_op(as, X86_LEA | WIDE, RSP, at_offset(C_STACK, -(int64_t)room));
    if (call->is_jni) {
        open_local_frame(as);
        emit_op(as, X86_LEA | WIDE, RDI, IN_THREAD(jni_functions));
        if (method_is_static(method)) load_address(as, RSI, handle_borrow(&method->owner->mirror));
    }
    for (size_t i = 0; i < call->parameter_count; i++) pass(as, call, &call->parameters[i]);
    emit_load_constant(as, RAX, C_VECTOR_WORDS); // For a variadic function: at most so many of them are in use.
    if (!call->is_critical) emit_immediate(as, X86_STORE8_IMMEDIATE, 0, IN_THREAD(safe), 1, true);
    emit_op(as, X86_CALL, 0, in_register(FUNCTION));
    if (type_is_real(type_of_letter(method->result_type)))
        emit_op(as, X86_MOVD_FROM_XMM | WIDE, XMM0, in_register(RAX));
}

// AMD's processors take as long to read the mode as to do all the rest of a call. There, sums show as much: one of
// subnormal numbers, and two that only rounding to the nearest gets both right.
static void check_float_mode(Assembler *as, const Label *rare) {
    static const _Alignas(16) float sums[3][4] = {
        {0x1p-140F, 1, -1}, {0x1p-140F, 0x3p-25F, -0x3p-25F}, {0x1p-139F, 1 + 0x1p-23F, -1 - 0x1p-23F}};
    if (__builtin_cpu_is("amd")) {
        emit_op(as, X86_MOVAPS, XMM15, at_address(sums[0]));
        emit_op(as, X86_ADDPS, XMM15, at_address(sums[1]));
        emit_op(as, X86_XORPS, XMM15, at_address(sums[2]));
        emit_op(as, X86_PTEST, XMM15, in_register(XMM15));
    } else {
        emit_op(as, X86_STMXCSR, 0, IN_SCRATCH(float_mode));
        emit_op(as, X86_LOAD, RCX, IN_SCRATCH(float_mode));
        emit_with_constant(as, X86_OR, in_register(RCX), CPU_FLOAT_FLAGS);
        emit_with_constant(as, X86_CMP, in_register(RCX), CPU_JAVA_FLOAT_MODE | CPU_FLOAT_FLAGS);
    }
    emit_jump(as, CC_NE, rare);
}

// Leaves the safe state as safepoint_leave does, and jumps to `rare` unless there is nothing else to do.
static void check_return(Assembler *as, const NativeCall *call, const Label *rare) {
    if (!call->is_critical) {
        emit_op(as, X86_XOR, RCX, in_register(RCX));
        emit_op(as, X86_XCHG8, RCX, IN_THREAD(safe));
    }
    check_float_mode(as, rare);
    load(as, RCX, IN_THREAD(poll));
    emit_op(as, X86_OR | WIDE, RCX, IN_THREAD(exception));
    emit_jump(as, CC_NE, rare);
    if (!call->is_jni) return;
    emit_op(as, X86_LEA | WIDE, RCX, IN_SCRATCH(locals));
    emit_op(as, X86_CMP | WIDE, RCX, IN_THREAD(jni_state));
    emit_jump(as, CC_NE, rare);
}

static void close_local_frame(Assembler *as) {
    load(as, RCX, IN_SCRATCH(locals.base));
    store(as, IN_THREAD(handles_top), RCX);
    load(as, RCX, IN_SCRATCH(locals.outer));
    store(as, IN_THREAD(jni_state), RCX);
}

// C leaves anything in the upper bits of a narrow result.
static void extend_result(Assembler *as, char type) {
    switch (type) {
    case 'Z':
        emit_op(as, X86_TEST8, RAX, in_register(RAX));
        emit_op(as, X86_SET + CC_NE, 0, in_register(RAX));
        return emit_op(as, X86_MOVZX8, RAX, in_register(RAX));
    case 'B': return emit_op(as, X86_MOVSX8 | WIDE, RAX, in_register(RAX));
    case 'C': return emit_op(as, X86_MOVZX16, RAX, in_register(RAX));
    case 'S': return emit_op(as, X86_MOVSX16 | WIDE, RAX, in_register(RAX));
    case 'I': return emit_op(as, X86_MOVSXD, RAX, in_register(RAX));
    case 'F': return emit_op(as, X86_LOAD, RAX, in_register(RAX));
    default: return;
    }
}

// The function may have called Java, and that compiled code.
static void restore_thread(Assembler *as) {
    store(as, IN_THREAD(native_frame), OUTER_FRAME);
    store(as, IN_THREAD(free_slots), ARGUMENTS);
    store(as, IN_THREAD(c_stack), C_STACK);
}

static void write_stub(Assembler *as, const Method *method, const NativeCall *call) {
    Label *rare = label_new(as), *done = label_new(as);
    if (call->is_jni) {
        load_address(as, FUNCTION, &call->function);
        load(as, FUNCTION, at_offset(FUNCTION, 0));
        emit_op(as, X86_TEST | WIDE, FUNCTION, in_register(FUNCTION));
        uint32_t is_bound = emit_short_jump(as, CC_NE);
        emit_jump_to(as, stubs.interpret);
        land_short_jump(as, is_bound);
    }
    push_frames(as, method);
    call_function(as, method, call);
    check_return(as, call, rare);
    if (method->result_type == 'L') emit_jump(as, CC_ALWAYS, rare);
    if (call->is_jni) close_local_frame(as);
    extend_result(as, method->result_type);
    restore_thread(as);
    label_bind(as, done);
    emit_op(as, X86_LEA | WIDE, RSP, at_offset(OWN_FRAME, 2 * sizeof(Frame)));
    emit_bytes(as, X86_RETURN, 1);

    label_bind(as, rare);
    move(as, RDI, R15);
    move(as, RSI, RAX);
    emit_op(as, X86_LEA | WIDE, RDX, IN_SCRATCH(locals));
    emit_call_to(as, vm_natives->finish_call);
    restore_thread(as);
    emit_with_constant(as, X86_CMP | WIDE, IN_THREAD(exception), 0);
    emit_jump(as, CC_E, done);
    go_to_top_frame(as, op_unwind);
}

void target_write_native_stub(Method *method) {
    assert(lock_is_held(&code_lock));
    NativeCall *call = method->native_call;
    Graph scratch = {0};
    Assembler as = {.graph = &scratch};
    write_stub(&as, method, call);
    const uint8_t *start = code_cache_allocate(as.bytes.count, NULL);
    if (start) {
        assembler_finish(&as, code_cache_writable(start), start);
        call->stub = start;
        call->stub_size = as.bytes.count;
        STORE_RELEASE(&method->entry, start);
    }
    arena_release(&scratch.arena);
}
