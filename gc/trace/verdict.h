// How the verifiers report a reference that is wrong.
//
// Ordinarily that is gari's fault, and the first one aborts the process. Under -XX:-UseWriteBarrier it is what the user
// asked to see, and the JDK's stores go wrong along with the program's. So the check then goes on, in search of a fault
// that involves one of the program's own classes.
#pragma once

#include "gc/object.h"

#define VERIFIER_FAILED "Heap verification failed: "

// `holder` is NULL for a root, and `target` if it cannot be read. It returns only under -XX:-UseWriteBarrier.
void verdict_fault(const Object *holder, const Object *target, const char *format, ...) PRINTF_LIKE(3);

// Ends a check, and the process if there was a fault.
void verdict_close(void);

// "Node 0x7000a0b8", or only the address if the object cannot be read. To be freed.
char *verdict_name(const Object *object, bool is_readable);
