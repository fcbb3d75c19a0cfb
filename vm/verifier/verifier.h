// The bytecode verifier (JVMS 4.10). A moving collector is only safe on code that never mistakes a number for a
// reference, and the translator trusts whatever passes here.
#pragma once

#include "classfile/classfile.h"

// What the verifier must know about another class.
typedef struct {
    const ClassFile *file;
    const void *identity; // The host's own record of it.
    bool same_package;    // In the run-time package of the class being verified.
} VerifierClass;

typedef struct VerifierHost {
    // Loads a class (never an array) as the class being verified sees it; a name from `name_of` gives that class.
    // On failure it returns false, and the host keeps the reason.
    bool (*load)(struct VerifierHost *host, Symbol name, VerifierClass *out);
    // The superclass of a class that `load` or this function gave. Returns false for java.lang.Object.
    bool (*superclass)(struct VerifierHost *host, const VerifierClass *of, VerifierClass *out);
    // The verifier compares types by name, so each name must mean one class. But a class's own name may lead the class
    // being verified to another class, or to none: so it is with a hidden class, and may be with the superclass of
    // another loader's class. Such a class gets a name that no class file can spell. `class` is NULL for the class
    // being verified. This function may itself be NULL, if all names lead to their classes.
    Symbol (*name_of)(struct VerifierHost *host, const VerifierClass *class);
} VerifierHost;

// Verifies one method. `code` is method->code after subroutines_inline. On failure it returns false and fills `error`,
// or leaves error->error NULL if it was the host that failed.
//
// In class files before version 51, code that cannot be reached meets only the static constraints: it decodes, and its
// operands and targets are valid, but it has no stack depth and may run off the end.
bool verify_method(VerifierHost *host, const ClassFile *file, const MethodInfo *method, const MethodCode *code,
                   ClassError *error);
