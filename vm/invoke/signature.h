// A method's type in its three forms: a descriptor, the classes that it names, and a java.lang.invoke.MethodType.
#pragma once

#include "vm/objects/class.h"

enum { MAX_PARAMETERS = 255 };

typedef struct {
    Symbol descriptor;
    Class *result;
    int count;
    Class *parameters[MAX_PARAMETERS];
} Signature;

// These load classes through the loader of `from`, and check that it may use them (JVMS 5.4.3.5).
Class *signature_resolve_type(Thread *thread, Class *from, const char *at);
bool signature_resolve(Thread *thread, Class *from, Symbol descriptor, Signature *signature);
Handle method_type_new(Thread *thread, Class *from, Symbol descriptor);

// The descriptor of a MethodType or a Class; a String is one already. It reaches no safepoint.
Symbol descriptor_of_type_object(Thread *thread, Handle type);
