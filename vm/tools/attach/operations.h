// The operations of the attach protocol. Most are older spellings of a diagnostic command.
#pragma once

#include <stdio.h>

#include "vm/types.h"

enum { ARGUMENT_COUNT = 3 };

// An argument that the client left out is empty. Returns false if the output says what is wrong.
bool operation_run(Thread *thread, FILE *out, const char *name, const char *const *arguments);
