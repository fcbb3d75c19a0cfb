// Finding the catch block for an exception (JVMS 2.10).
//
// Entering a `try` costs nothing, because it is no instruction. Each method has a table that says which ranges of its
// bytecode are covered by which catch block, and only a throw looks at that. If no row fits, the frame is popped, its
// monitor is released, and the caller's table is searched in the same way.
#pragma once

#include "vm/types.h"

// Pops frames until one catches the pending exception, points that one at its catch block, and returns true. If it
// comes to the frame through which C called Java, it returns false, and the exception stays pending.
bool unwind(Thread *thread);
