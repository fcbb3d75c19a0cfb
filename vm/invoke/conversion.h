// The conversions that a lambda's class makes between the interface's method and the one that implements it: casts,
// boxing, unboxing and primitive widening, as the documentation of LambdaMetafactory lists them.
#pragma once

#include "classfile/writer.h"
#include "vm/objects/class.h"

// Whether every value of type `from` converts. Neither type is void.
bool conversion_is_safe(Thread *thread, Class *from, Class *to);

// Whether some do, so that a cast at run time can decide.
bool conversion_is_possible(Thread *thread, Class *from, Class *to);

// Converts the value on top of the stack. The conversion must be possible.
void emit_conversion(ClassWriter *writer, Class *from, Class *to);
