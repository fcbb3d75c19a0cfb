// Calls from the interpreter to native methods.
#pragma once

#include "vm/natives.h"

// NativeInterface's `call` and `finish_call`.
Slot bridge_call(Thread *thread, Method *method, Slot *arguments);
Slot bridge_finish_call(Thread *thread, uint64_t result, LocalFrame *locals);

// Sets the function behind a native method. With NULL, the next call looks it up again.
void bridge_bind(Method *method, void *function);
