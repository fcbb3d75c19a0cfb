#include "vm/compiler_door.h"

const Compiler *vm_compiler;
