// A backtrace is the cheap record of a stack that a Throwable carries until someone asks for its elements.
#pragma once

#include "vm/types.h"

// Throwable.fillInStackTrace: records the thread's stack, without hidden frames and without those that are making the
// throwable. It runs no Java code and throws nothing: if the heap has no room, the throwable gets an empty trace.
void backtrace_fill(Thread *thread, Handle throwable);

// Prints the trace to stderr without running Java code, for a boot that fails.
void backtrace_print(Handle throwable);
