// Printing into memory.
#pragma once

#include <stdio.h>

#include "support/base.h"

// A stream that leaves what was printed in `*text` (to be freed) when it is closed. Where open_memstream would silently
// cut the text short for want of memory, this ends the process with a message, as all allocation does.
FILE *memory_stream_open(char **text) __attribute__((returns_nonnull));
