// -XX:PrintTranslation: a method's bytecode, its register form and its reference maps, side by side.
#pragma once

#include <stdio.h>

#include "vm/code/code.h"

// The method has been translated. The caller holds classes_lock.
void translation_print(const Method *method);

// The parts of one row, for the same caller. The name is to be freed. The second returns the width of what follows the
// four slots.
char *translation_instruction_name(const Code *code, const Instruction *ip);
int translation_print_instruction(FILE *out, const Code *code, uint32_t number, int name_width);
