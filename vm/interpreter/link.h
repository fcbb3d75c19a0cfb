// Quickening: an instruction rewrites itself when it first runs.
//
// An instruction that names a class, a field or a method cannot be translated in full, because Java resolves a name
// only when it is first used. Nor should it ask "is this resolved yet?" for ever after. So it starts as the operation
// LINK. When that runs, it resolves the name, and turns the instruction into one that has the answer in its operands: a
// field's offset, say, or a method's code.
//
// Other threads may be running the same instruction. So it is rewritten once, under a lock, with its handler last.
#pragma once

#include "vm/events.h"

// Links the instruction that the frame is at, and returns the handler that runs it now.
Handler *link_instruction(Thread *thread, Frame *frame);

// The method that the frame's virtual or interface call runs on an instance of `receiver`.
Method *link_select(Thread *thread, Frame *frame, Class *receiver);

// Listens to VM_CLASSES_UNLOADED, and empties the inline caches that hold those classes.
VmListener link_purge_caches;
