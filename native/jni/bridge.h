// Calls from the interpreter to native methods.
#pragma once

#include "vm/types.h"

// NativeInterface's `call`.
Slot bridge_call(Thread *thread, Method *method, Slot *arguments);

// Sets the function behind a native method. With NULL, the next call looks it up again.
void bridge_bind(Method *method, void *function);
