// The ways between compiled code and C: the interpreter, the runtime, and the barriers' slow paths.
//
// To C, a stretch of compiled code is one more handler. It saves the registers that C expects to be kept, and notes C's
// stack pointer in the thread. However it ends, it restores both and jumps to another handler. So C's stack does not
// grow when the two kinds of code call each other.
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/x86_64/stub_parts.h"

Stubs stubs;
Helpers helpers;

// A handler's arguments.
enum { IP = RDI, SLOTS = RSI, FRAME = RDX, THREAD = RCX };

// The last is only there to align the stack.
static const Location kept_for_c[] = {RBX, RBP, R12, R13, R14, R15, RAX};

// Pops the top Frame, and makes the Java stack the processor's.
static void come_from_interpreter(Assembler *as) {
    for (size_t i = 0; i < COUNT_OF(kept_for_c); i++) emit_plus_register(as, X86_PUSH_REGISTER, kept_for_c[i]);
    move(as, R15, THREAD);
    store(as, IN_THREAD(c_stack), RSP);
    store(as, IN_THREAD(free_slots), SLOTS);
    emit_op(as, X86_LEA | WIDE, RSP, at_offset(FRAME, sizeof(Frame)));
}

// IP, SLOTS and FRAME are set, and R8 has the handler.
static void go_to_interpreter(Assembler *as) {
    move(as, THREAD, R15);
    load(as, RSP, IN_THREAD(c_stack));
    for (size_t i = COUNT_OF(kept_for_c); i-- > 0;) emit_plus_register(as, X86_POP_REGISTER, kept_for_c[i]);
    emit_op(as, X86_JUMP, 0, in_register(R8));
}

static void load_frame(Assembler *as) {
    load(as, IP, at_offset(FRAME, offsetof(Frame, ip)));
    load(as, SLOTS, at_offset(FRAME, offsetof(Frame, slots)));
}

void go_to_top_frame(Assembler *as, Handler *handler) {
    emit_op(as, (handler ? X86_LEA : X86_LOAD) | WIDE, R8, handler ? at_address(handler) : in_register(RAX));
    load(as, FRAME, IN_THREAD(frame));
    load_frame(as);
    go_to_interpreter(as);
}

void push_boundary(Assembler *as, const Code *code) {
    _Static_assert(offsetof(Frame, ip) == 0 && offsetof(Frame, code) == 16 && sizeof(Frame) == 24, "in this order");
    emit_op(as, X86_LEA | WIDE, RCX, at_address(code));
    emit_plus_register(as, X86_PUSH_REGISTER, RCX);
    emit_op(as, X86_PUSH, 0, IN_THREAD(free_slots));
    emit_with_constant(as, X86_ADD | WIDE, in_register(RCX), offsetof(Code, instructions));
    emit_plus_register(as, X86_PUSH_REGISTER, RCX);
}

// Returns where the call in it returns to. From there on it is the interpreter's `return`.
static uint32_t write_enter(Assembler *as, bool has_result) {
    come_from_interpreter(as);
    move(as, RAX, IP);
    move(as, RDX, SLOTS);
    for (size_t i = 0; i < ARGUMENT_REGISTER_COUNT; i++) load(as, argument_registers[i], slot_at(RDX, i));
    emit_op(as, X86_CALL, 0, in_register(RAX));
    uint32_t return_address = as->bytes.count;
    move(as, FRAME, RSP);
    load_frame(as);
    if (has_result) {
        emit_op(as, X86_MOVZX16, RCX, at_offset(IP, offsetof(Instruction, a)));
        store(as, at_indexed(SLOTS, RCX, 3, 0), RAX);
    }
    emit_with_constant(as, X86_ADD | WIDE, in_register(IP), sizeof(Instruction));
    load(as, R8, at_offset(IP, offsetof(Instruction, handler)));
    go_to_interpreter(as);
    return return_address;
}

static void write_resume(Assembler *as) {
    come_from_interpreter(as);
    load(as, RAX, slot_at(SLOTS, 0));
    emit_bytes(as, X86_RETURN, 1);
}

// RAX has the Method.
static void write_interpret(Assembler *as) {
    load(as, RDX, IN_THREAD(free_slots));
    for (size_t i = 0; i < ARGUMENT_REGISTER_COUNT; i++) store(as, slot_at(RDX, i), argument_registers[i]);
    push_boundary(as, &boundary_of_call);
    move(as, SLOTS, RDX);
    move(as, FRAME, RSP);
    move(as, IP, RAX);
    emit_op(as, X86_LEA | WIDE, R8, at_address(op_call_from_machine_code));
    go_to_interpreter(as);
}

// ---- Calls that keep all registers. Each function has a short stub that saves RAX and puts the function there. ----

static void save_registers(Assembler *as) {
    for (Location reg = RAX + 1; reg < (Location)XMM0; reg++) emit_plus_register(as, X86_PUSH_REGISTER, reg);
    emit_with_constant(as, X86_SUB | WIDE, in_register(RSP), (REGISTER_COUNT - XMM0) * sizeof(Slot));
    for (Location reg = XMM0; reg < (Location)XMM15; reg++)
        emit_op(as, X86_STORE_SD, reg, slot_at(RSP, XMM15 - (size_t)reg));
}

// RBX points to the saved registers.
static void restore_registers_and_return(Assembler *as) {
    move(as, RSP, RBX);
    for (Location reg = XMM0; reg < (Location)XMM15; reg++)
        emit_op(as, X86_MOVSD, reg, slot_at(RSP, XMM15 - (size_t)reg));
    for (Location reg = RAX; reg < (Location)R15; reg++)
        if (reg != RSP) load(as, reg, slot_at(RSP, XMM15 - (size_t)reg));
    emit_with_constant(as, X86_ADD | WIDE, in_register(RSP), SAVED_REGISTER_BYTES);
    emit_bytes(as, X86_RETURN, 1);
}

static void write_leaf_call(Assembler *as) {
    save_registers(as);
    move(as, RBX, RSP);
    load(as, RDI, slot_at(RBX, XMM15 - RAX));
    move(as, RSI, RDX);
    load(as, RSP, IN_THREAD(c_stack));
    emit_op(as, X86_CALL, 0, in_register(RAX));
    store(as, slot_at(RBX, XMM15 - RAX), RAX);
    restore_registers_and_return(as);
}

static void write_runtime_call(Assembler *as) {
    save_registers(as);
    move(as, RBX, RSP);
    push_boundary(as, &boundary_of_runtime);
    move(as, RDI, R15);
    move(as, RSI, RSP);
    move(as, RDX, RAX);
    load(as, RSP, IN_THREAD(c_stack));
    emit_call_to(as, runtime_run);
    store(as, IN_THREAD(c_stack), RSP); // The runtime may have called Java, and that compiled code.
    emit_op(as, X86_TEST | WIDE, RAX, in_register(RAX));
    uint32_t goes_on = emit_short_jump(as, CC_E);
    go_to_top_frame(as, NULL);
    land_short_jump(as, goes_on);
    restore_registers_and_return(as);
}

// ---- All together. ----

enum { STUBS_SIZE = 4096 };

typedef struct {
    Assembler as;
    const uint8_t *start;
} Writer;

static const uint8_t *next_stub(Writer *writer) {
    emit_alignment(&writer->as, 16);
    return writer->start + writer->as.bytes.count;
}

static const uint8_t *write_caller(Writer *writer, const uint8_t *common, const void *function) {
    const uint8_t *stub = next_stub(writer);
    emit_plus_register(&writer->as, X86_PUSH_REGISTER, RAX);
    emit_load_constant(&writer->as, RAX, (int64_t)(uintptr_t)function);
    emit_jump_to(&writer->as, common);
    return stub;
}

static void write_helpers(Writer *writer) {
    const uint8_t *leaf = next_stub(writer);
    write_leaf_call(&writer->as);
    helpers.load_barrier = write_caller(writer, leaf, access_load_slowly);
    helpers.weak_load_barrier = write_caller(writer, leaf, access_load_weak_as);
    helpers.store_barrier = write_caller(writer, leaf, access_prepare_store_slowly);
    helpers.search_supertypes = write_caller(writer, leaf, class_search_supertypes);
    const uint8_t *runtime = next_stub(writer);
    write_runtime_call(&writer->as);
    for (uintptr_t call = 0; call < RUNTIME_CALL_COUNT; call++)
        helpers.runtime[call] = write_caller(writer, runtime, (const void *)call);
    stubs.deoptimize = helpers.runtime[RUNTIME_DEOPTIMIZE];
}

void target_initialize(void) {
    detect_features();
    Graph scratch = {0};
    Writer writer = {{.graph = &scratch}, code_cache_allocate(STUBS_SIZE, NULL)};
    for (int i = 0; i < 2; i++) {
        stubs.enter[i] = (Handler *)next_stub(&writer);
        stubs.returns[i] = writer.start + write_enter(&writer.as, i == 0);
    }
    stubs.resume = (Handler *)next_stub(&writer);
    write_resume(&writer.as);
    stubs.interpret = next_stub(&writer);
    write_interpret(&writer.as);
    write_helpers(&writer);
    assert(writer.as.bytes.count <= STUBS_SIZE);
    assembler_finish(&writer.as, code_cache_writable(writer.start), writer.start);
    arena_release(&scratch.arena);
}
