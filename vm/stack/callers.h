// Who called: the question behind caller-sensitive methods.
#pragma once

#include "vm/types.h"

// Whether the frame only carries out a reflective or method-handle call, and so is nobody's caller.
bool method_is_reflection_plumbing(const Method *method);

// The class of the frame at `depth`, not counting such frames; 0 is the top one. NULL if the stack is not that deep.
// It reaches no safepoint.
Class *stack_caller_class(Thread *thread, int depth);
