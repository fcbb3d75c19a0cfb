// Searches the tables of built-in native methods. Each method is looked up once, so a plain scan is enough.
#include "native/builtins.h"

#include "vm/objects/class.h"

static bool matches(const Builtin *builtin, const Method *method) {
    return text_equals(builtin->class_name, method->owner->name) &&
           (!builtin->name || text_equals(builtin->name, method->name)) &&
           (!builtin->descriptor || text_equals(builtin->descriptor, method->descriptor));
}

void *builtins_find(const Method *method) {
    // The first match counts, and the table of Unsafe ends with a row for any name.
    static const Builtin *const tables[] = {feature_builtins,     scoped_memory_builtins, object_builtins,
                                            unsafe_builtins,      method_handle_builtins, runtime_bean_builtins,
                                            memory_bean_builtins, thread_bean_builtins,   diagnostic_bean_builtins,
                                            heap_class_builtins,  continuation_builtins,  downcall_builtins,
                                            upcall_builtins};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Builtin *builtin = tables[i]; builtin->class_name; builtin++) {
            if (matches(builtin, method)) return builtin->function;
        }
    }
    return NULL;
}
