// How traces and recordings show values and threads. Nothing here reaches a safepoint, allocates in the heap or gives
// an object a hash, so looking does not change the program. The caller need not be a Java thread.
#pragma once

#include <stdio.h>

#include "vm/threads/thread.h"

// As Java source writes it, and an array with its length: Node or int[3][]. To be freed.
char *object_type_name(const Object *object);

// null, "a string", Node@0x7000a0b8 or int[3]@0x7000a0d0. The address is the present one.
void print_object(FILE *out, Object *object);

// `type` is I, J, F, D or L.
void print_value(FILE *out, char type, Slot value);

void print_thread_name(FILE *out, const Thread *thread);
