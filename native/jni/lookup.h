// Finding the C function behind a native method.
#pragma once

#include "vm/types.h"

// Throws UnsatisfiedLinkError if there is none.
void *native_lookup(Thread *thread, Method *method);
