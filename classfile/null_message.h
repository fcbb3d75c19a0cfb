// The text of a NullPointerException that says what failed and which expression was null (JEP 358).
#pragma once

#include "classfile/classfile.h"

// Describes the instruction at `bci` having met a null, in HotSpot's words; to be freed. `code` is the method's
// verified code after subroutines_inline. Returns NULL if the instruction cannot meet one, as when the program itself
// constructs the exception.
char *null_message(const ClassFile *file, const MethodInfo *method, const MethodCode *code, uint32_t bci);
