// What the stubs of stubs.c and native_stub.c are both made of.
#pragma once

#include "vm/compiler/x86_64/emitter.h"

static inline void move(Assembler *as, Location to, Location from) {
    emit_op(as, X86_LOAD | WIDE, to, in_register(from));
}
static inline void load(Assembler *as, Location to, Operand from) { emit_op(as, X86_LOAD | WIDE, to, from); }
static inline void store(Assembler *as, Operand to, Location from) { emit_op(as, X86_STORE | WIDE, from, to); }
static inline Operand slot_at(Location slots, size_t number) {
    return at_offset(slots, (int64_t)(number * sizeof(Slot)));
}

// It uses RCX.
void push_boundary(Assembler *as, const Code *code);

// Leaves machine code for a handler, which runs the thread's top Frame. If `handler` is NULL, it is in RAX.
void go_to_top_frame(Assembler *as, Handler *handler);
