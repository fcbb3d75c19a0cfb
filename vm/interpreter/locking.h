// Structured locking (JVMS 2.11.10): a method releases the monitors that it took, and no others.
//
// Compilers only write methods for which counting proves this, and flow.c does the counting. Those pay nothing. Any
// other method notes, in the slot behind its locals, how many monitors the thread held before the call. The rest are
// its own, and it is checked at each monitorexit and wherever it ends.
#pragma once

#include "vm/code/code.h"

// Makes that note. A synchronized method has its lock by then.
void locking_start(Thread *thread, Frame *frame);

// These throw IllegalMonitorStateException: if the frame has not locked the object; if it may not end as it is.
bool locking_check_exit(Thread *thread, const Frame *frame, const Object *object);
bool locking_check_end(Thread *thread, const Frame *frame);

// Releases all of the frame's monitors.
void locking_release_all(Thread *thread, const Frame *frame);
