// Quickening. An instruction that names a class, a field or a method starts as op_link. When it first runs, the name
// is resolved, and the instruction is rewritten into one that has the answer in its operands.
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
