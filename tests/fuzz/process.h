// The parsers of gari's commands end the process on bad input, and leave their memory to its end. This lets one
// process run them many times. The linker sends the library calls that matter through process.c.
#pragma once

#include "support/base.h"

// Runs `work` as if it were a process of its own: an exit ends it, and what it has allocated or opened is released.
// Before that, `reset` makes static variables let go of such memory; it may be NULL.
void process_run(void (*work)(void *context), void *context, void (*reset)(void));

// The path of a file in memory, which now holds these bytes. These are the only files that `work` can open.
enum { PROCESS_FILES = 3 };
char *process_file(size_t number, const uint8_t *bytes, size_t size);

// Runs a command of gari-lab. The last word is NULL.
void process_run_command(int (*run)(int argc, char **argv), char **words);
