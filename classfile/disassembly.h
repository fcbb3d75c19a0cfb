// Bytecode as text.
#pragma once

#include "classfile/bytecode.h"

// One verified instruction, with the mnemonic and the operands that `javap -c` shows, and a short comment on what a
// constant pool entry means: "getfield #7 // Node.next". It is one line, safe to print, and to be freed.
char *disassemble(const ClassFile *file, const MethodCode *code, const Bytecode *bytecode);
