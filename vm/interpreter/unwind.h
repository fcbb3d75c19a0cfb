// Finding the catch block for an exception (JVMS 2.10).
#pragma once

#include "vm/types.h"

// Pops frames until one catches the pending exception, points that one at its catch block, and returns true. If it
// comes to the frame through which C called Java, it returns false, and the exception stays pending.
bool unwind(Thread *thread);
