// Native methods that no library of the JDK provides. They are written and called like any JNI method.
#pragma once

typedef struct {
    const char *class_name, *name;
    const char *descriptor; // NULL matches any.
    void *function;
} Builtin;

// One table for each subject, ended by a zeroed row.
extern const Builtin object_builtins[], unsafe_builtins[], method_handle_builtins[];
