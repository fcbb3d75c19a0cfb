// The lines of -XX:TraceBytecodes.
#pragma once

#include "vm/events.h"

// Listens to VM_BYTECODE, and prints the frame as it is before that bytecode.
VmListener bytecode_trace_print;

// Listens to VM_CLASSES_UNLOADED.
VmListener bytecode_trace_forget;
