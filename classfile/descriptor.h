// Reading field and method descriptors that the parser has already checked (JVMS 4.3).
//
// Throughout gari a "type" is one character: Z, B, C, S, I, J, F, D, V, or L for any reference, arrays included.
#pragma once

#include "support/symbol.h"

// Of an array type (JVMS 4.3.2).
enum { MOST_DIMENSIONS = 255 };

// The type of the field descriptor that starts at `at`.
static inline char descriptor_type(const char *at) { return (char)(*at == '[' ? 'L' : *at); }

// Where the field descriptor that starts at `at` ends.
static inline const char *descriptor_skip(const char *at) {
    while (*at == '[') at++;
    return (*at == 'L' ? strchr(at, ';') : at) + 1;
}

// Points `at` to each parameter's descriptor in turn.
#define FOR_EACH_PARAMETER(at, descriptor) for (const char *at = (descriptor) + 1; *at != ')'; at = descriptor_skip(at))

static inline const char *descriptor_result(const char *method_descriptor) {
    const char *at = method_descriptor + 1;
    while (*at != ')') at = descriptor_skip(at);
    return at + 1;
}

// How many slots of a frame a value takes.
static inline unsigned type_slots(char type) { return type == 'J' || type == 'D' ? 2 : type != 'V'; }

// Log2 of the bytes that a primitive takes in a field or an array.
static inline int type_size_shift(char type) {
    return type == 'J' || type == 'D' ? 3 : type == 'I' || type == 'F' ? 2 : type == 'C' || type == 'S';
}

// Whether the types are the same, or a widening primitive conversion leads from the one to the other (JLS 5.1.2).
static inline bool type_widens(char from, char to) {
    const char *wider = from == 'C' ? "IJFD" : strchr("BSIJFD", from);
    return from == to || (wider && strchr(wider, to));
}

// The slots of all parameters, without a receiver.
static inline unsigned descriptor_parameter_slots(const char *method_descriptor) {
    unsigned slots = 0;
    FOR_EACH_PARAMETER(at, method_descriptor) slots += type_slots(*at);
    return slots;
}

// The class that a reference's descriptor names: "java/lang/String" for "Ljava/lang/String;", and "[I" for "[I".
static inline Symbol descriptor_class_name(const char *at) {
    size_t length = (size_t)(descriptor_skip(at) - at);
    return *at == 'L' ? symbol_intern(at + 1, length - 2) : symbol_intern(at, length);
}

// "int" for I, and so on, with "void" for V. NULL for a reference.
const char *type_keyword(char type);

// The following return text for messages, to be freed.

// "java.lang.String" for "java/lang/String".
char *name_with_dots(const char *name);

// "java.lang.String[]" for the field descriptor that starts at `at`.
char *descriptor_to_java(const char *at);

// "int java.lang.String.indexOf(int, int)". `class_name` may be NULL.
char *descriptor_method_to_java(const char *class_name, const char *name, const char *descriptor);
