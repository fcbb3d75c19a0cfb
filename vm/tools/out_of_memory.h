// What the options ask for at the VM's first OutOfMemoryError: a dump, an explanation, the end of the process.
#pragma once

#include "vm/types.h"

// Is called before the error is thrown, while the frames that caused it are still there.
void out_of_memory_report(Thread *thread, const char *message, bool metaspace_is_full);
