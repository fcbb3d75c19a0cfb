// Linking what java.lang.invoke stands behind: call sites, calls of handles, and their constants (JVMS 5.4.3.5 and 6).
//
// An invokedynamic instruction names no method to call. It names a *bootstrap method*, Java code that runs once and
// chooses the target. However that is done, the answer is a static method, so that the interpreter has only a plain
// call to make.
//
// Each function does its work anew. The caller keeps the result, or the error, and decides races.
#pragma once

#include "support/symbol.h"
#include "vm/types.h"

// The instruction calls `target`, a static method whose class is initialized, with its own arguments and then the
// appendix, if there is one. With no target, the instruction has no arguments and its result is the appendix.
typedef struct {
    Method *target;
    Handle appendix;
} Linkage;

// One invokedynamic instruction.
bool invoke_link_call_site(Thread *thread, Pool caller, uint32_t index, Linkage *linkage);

// A call of MethodHandle.invoke or invokeExact, or of an access method of VarHandle. The receiver is the first
// argument.
bool invoke_link_polymorphic(Thread *thread, Class *caller, const Method *declaration, Symbol descriptor,
                             Linkage *linkage);
