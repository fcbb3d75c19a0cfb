// The runtime: the C functions that compiled code calls for what is rare or long.
#pragma once

#include "vm/interpreter/handler.h"

// Each takes up to two operands, and may reach a safepoint.
typedef enum {
    RUNTIME_POLL,
    RUNTIME_NEW,             // A Class.
    RUNTIME_NEW_ARRAY,       // A Class and a length.
    RUNTIME_NEW_MULTI_ARRAY, // A Class, and the number of lengths at the thread's free_slots.
    RUNTIME_REGISTER_FINALIZER,
    RUNTIME_LOCK,
    RUNTIME_UNLOCK,
    RUNTIME_THROW,
    // These make the exception of a failed check, and return it.
    RUNTIME_NULL_POINTER,
    RUNTIME_BAD_INDEX, // An index and a length.
    RUNTIME_ZERO_DIVISOR,
    RUNTIME_NEGATIVE_LENGTH,
    RUNTIME_BAD_CAST,  // An object and a Class.
    RUNTIME_BAD_STORE, // The object.
    // These do not return: a guard has failed; the frame's code has been patched.
    RUNTIME_LEAVE,
    RUNTIME_DEOPTIMIZE,
    RUNTIME_CALL_COUNT
} RuntimeCall;

// Only a store this near to the start of a new object can count as initializing it.
enum { INITIALIZED_BYTES = 256 };

// The Codes of the boundary Frames above compiled frames. Below one of the second lie the saved registers.
extern Code boundary_of_call, boundary_of_runtime;

// Returns NULL if compiled code goes on, and else the handler that runs thread->frame.
Handler *runtime_run(Thread *thread, Frame *boundary, RuntimeCall call);

// Compiled code has called a method that has no machine code. The Method comes in place of `ip`, and the Frame is a
// boundary.
Handler op_call_from_machine_code;

bool runtime_recover(void *context);
