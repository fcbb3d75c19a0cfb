// Downcalls: from Java to C, through a method handle of java.lang.foreign.Linker.
#pragma once

#include "vm/types.h"

// NativeInterface's `call`, for a method that was made for a downcall.
Slot downcall_run(Thread *thread, Method *method, Slot *arguments);
