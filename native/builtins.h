// Native methods that no library of the JDK provides. They are written and called like any JNI method.
#pragma once

#include "vm/types.h"

typedef struct {
    const char *class_name;
    const char *name, *descriptor; // NULL matches any.
    void *function;
} Builtin;

// One table for each subject, ended by a zeroed row.
extern const Builtin object_builtins[], unsafe_builtins[], method_handle_builtins[], scoped_memory_builtins[],
    feature_builtins[], continuation_builtins[], downcall_builtins[], upcall_builtins[];
extern const Builtin runtime_bean_builtins[], memory_bean_builtins[], thread_bean_builtins[],
    diagnostic_bean_builtins[], heap_class_builtins[];

// The function for a native method of the boot loader, or NULL.
void *builtins_find(const Method *method);
