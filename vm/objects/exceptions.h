// Throwing from C.
//
// C has no exceptions, so to throw is only to store the exception in the thread, where it is "pending". The C function
// must then return, and so must its callers, until the interpreter or JNI code takes the exception.
//
// A function tells of a pending exception by returning NULL or false. The functions here that make a new exception
// return NULL themselves, so that it can end in `return throw_new(...)`.
#pragma once

#include "vm/types.h"

// `class_name` is a class of the boot loader, such as "java/lang/LinkageError". The plain form has no message.
void *throw_new(Thread *thread, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
void *throw_plain(Thread *thread, const char *class_name);

// The message is the method's description in quotes, as those of linkage errors are.
void *throw_about_method(Thread *thread, const char *class_name, const Method *method);

// Takes the pending exception and throws a new one with that as its cause. `message` may be NULL.
void *throw_caused(Thread *thread, const char *class_name, const char *message);

// Throws a new exception with the class, the message and the cause of an earlier one.
void throw_again(Thread *thread, Handle earlier);

void throw_object(Thread *thread, Handle exception);
void *throw_null_pointer(Thread *thread);
void throw_index_out_of_bounds(Thread *thread, int32_t index, int32_t length);
void *throw_stack_overflow(Thread *thread);

// UnsupportedOperationException: "<feature> is not supported by gari".
void *throw_unsupported(Thread *thread, const char *feature);

// These need no room in the heap.
typedef enum {
    OUT_OF_HEAP,
    OUT_OF_LARGE_HOLES,
    OUT_OF_GC_TIME,
    OUT_OF_ARRAY_LIMIT,
    OUT_OF_METASPACE,
    OUT_OF_MEMORY_KINDS
} OutOfMemoryKind;
void *throw_out_of_memory(Thread *thread, OutOfMemoryKind kind);

// Clears the pending exception and returns it. It reaches no safepoint.
Handle exception_take(Thread *thread);

// Whether the pending exception is an instance of this class of the boot loader. It reaches no safepoint.
bool exception_is(Thread *thread, const char *class_name);

// Makes the errors that must exist before they are needed.
bool exceptions_initialize(Thread *thread);
