// Translating a method from bytecode to the register form, on its first call.
//
// An interpreter pays for going from one instruction to the next, and most bytecodes do no more than move a value to or
// from the operand stack. The register form names its operands directly, and so needs far fewer instructions (Shi and
// others, "Virtual Machine Showdown: Stack Versus Registers", 2005). translator.h explains how it is made.
#pragma once

#include "vm/code/code.h"

Code *method_translate(Thread *thread, Method *method);

// The method's code. If its class is linked and Metaspace has no limit, this reaches no safepoint unless it throws.
static inline Code *method_code(Thread *thread, Method *method) {
    Code *code = LOAD_ACQUIRE(&method->code);
    return LIKELY(code) ? code : method_translate(thread, method);
}

// A second translation, which folds nothing, announces each bytecode and is never compiled. Its frames are laid out
// alike, so a tool can move one call into it at the entry, and leave all others as they are. This reaches no safepoint,
// and only one thread may use it at a time.
Code *code_traced_copy(Code *code);

// Whether a static field is a number that can never change again, so that instructions may carry its value.
bool field_is_constant(const Field *field, Slot *value);

// The same as method_code, for a caller whose arguments are no roots.
Code *method_code_for_call(Thread *thread, Method *method, Slot *arguments);
