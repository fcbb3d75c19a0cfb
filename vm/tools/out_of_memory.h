// What the options ask for at the VM's first OutOfMemoryError: a dump, an explanation, the end of the process.
#pragma once

#include "vm/events.h"

// Listens to VM_OUT_OF_MEMORY, at which the frames that caused the error are still there.
VmListener out_of_memory_report;
