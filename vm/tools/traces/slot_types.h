// The type of each local and operand before each bytecode. The translator only needs to know which are references, but
// a trace must tell a float from an int.
#pragma once

#include "vm/objects/class.h"

// Besides I, J, F, D and L: a local that holds nothing usable, or the second half of a long or a double.
enum { TYPE_NONE = '-' };

// For each offset at which a reachable instruction starts, a string with the types of the method's max_locals locals
// and then those of the operand stack. They last as long as the class.
char **slot_types_infer(const Method *method);
