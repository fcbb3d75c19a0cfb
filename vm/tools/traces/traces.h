// What the rest of the VM sees of -XX:TraceBytecodes and -XX:PrintTranslation. docs/traces.md describes their output.
//
// A traced method is translated with no folding, and with an op_trace in front of each bytecode. Nothing else changes,
// so other methods run at full speed. Translations are printed at exit, when their instructions have been linked.
#pragma once

#include "vm/code/code.h"

// Whatever would run a method without its own bytecode, as inlining or an intrinsic does, must ask this first.
bool method_is_traced(const Method *method);

// Prints the frame as it is before the bytecode of an op_trace, whose `table` is given. It reaches no safepoint.
void trace_bytecode(Thread *thread, const char *types);

// For the classes that are about to be freed, chained through `next`. The caller holds classes_lock.
void traces_before_unloading(const Class *dead);

// Prints the remaining translations, and warns of each pattern that led to nothing. The world is stopped.
void traces_exit(void);
