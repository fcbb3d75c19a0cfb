// String concatenation: a recipe of fixed texts and values, and the code that follows it.
#pragma once

#include "classfile/writer.h"
#include "vm/objects/class.h"

// ---- Generating the code. ----

typedef struct {
    char type;   // Of a value; 0 for a text.
    Symbol text; // In modified UTF-8.
} ConcatPart;

typedef VECTOR(ConcatPart) ConcatParts;

static inline void concat_parts_release(ConcatParts *parts) { free(parts->items); }

// A concatenation takes two steps. Code from concat_emit_stringifier follows each value as it is pushed, and turns it
// into a String unless it is integral or boolean. Then the method from concat_write_joiner puts all the parts together.
// That must be the first method of its class; the function returns its descriptor.
Symbol concat_write_joiner(ClassWriter *writer, const ConcatParts *parts);
void concat_emit_stringifier(ClassWriter *writer, const char *descriptor);
void concat_emit_join(ClassWriter *writer, Symbol joiner_descriptor);

// Gives the joiner its intrinsic, once the class is defined.
bool concat_speed_up_joiner(Thread *thread, Class *class, const ConcatParts *parts);

// ---- The intrinsic, whose data is a ConcatRecipe. ----

typedef struct {
    char type;      // Z, C, L, or J for any integer; 0 for a text.
    uint8_t coder;  // Of a text.
    uint16_t slot;  // Of a value, among the arguments.
    int32_t length; // Of a text, in characters.
    const void *chars;
} ConcatPiece;

typedef struct {
    const Class *byte_array;
    size_t count;
    ConcatPiece pieces[];
} ConcatRecipe;
