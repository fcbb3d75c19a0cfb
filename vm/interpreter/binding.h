// Which handler runs an instruction.
//
// An instruction's handler is never set directly. It is worked out here: from the operation, from the next one's if the
// two make a pair, and from whether somebody has asked to intercept the instruction.
//
// Interception is how running code is replaced. Every call enters a method at its first instruction, and every loop
// passes its header, so whoever intercepts those sees each activation soon, and may count it, or go on in other code.
// Instructions that nobody intercepts pay nothing.
#pragma once

#include <pthread.h>

#include "vm/code/code.h"

// Guards every change to code that other threads may be running. It is never held across a safepoint.
extern pthread_mutex_t binding_lock;

void binding_initialize(void);

extern Handler *operation_handlers[OPERATION_COUNT][VARIANT_COUNT];

// The handler that does one instruction's operation and no more. An interceptor goes on in it.
ALWAYS_INLINE Handler *own_handler(const Code *code, const Instruction *ip) {
    Operation operation = instruction_operation(code, ip);
    return operation_handlers[operation.kind][operation.variant];
}

// Gives each instruction of new code its handler.
void bind_all(Code *code);

// Changes an instruction's operation, whose operands are in place. The caller holds the lock.
void bind_operation(Code *code, Instruction *ip, Operation operation);

// From now on `interceptor` runs in place of the instruction; NULL ends that. The caller holds the lock.
void bind_interceptor(Code *code, Instruction *ip, Handler *interceptor);

// ---- For tools, in a stopped world. Compiled code that is made of a method is good only until that is revised. ----

// It grows with each revision, and a Method's `revision` is what it was after that method's latest.
extern uint32_t code_revision;

static inline void method_revise(Method *method) { method->revision = ++code_revision; }

// Makes a call find its callee anew.
void bind_unlink(Code *code, Instruction *ip);

// A debugger comes before all others. While it watches a Code, each instruction has the interceptor that `choose` gives
// it, or none, and the Code only runs in the interpreter. A `choose` of NULL ends that. For a Code that no thread has
// run yet, the world need not be stopped.
typedef Handler *ChooseInterceptor(const Code *code, const Instruction *ip);
void bind_watcher(Code *code, ChooseInterceptor *choose);

// Whether the instruction's handler does the next instruction too.
bool is_bound_in_pair(const Code *code, const Instruction *ip);
