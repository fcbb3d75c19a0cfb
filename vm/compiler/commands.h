// -XX:CompileCommand, -XX:CompileCommandFile and -XX:CompileOnly: what the user says about particular methods.
#pragma once

#include "vm/objects/class.h"

typedef enum {
    COMMAND_EXCLUDE,
    COMMAND_COMPILE_ONLY,
    COMMAND_INLINE,
    COMMAND_DONT_INLINE,
    COMMAND_PRINT,
    COMMAND_BLACKHOLE,
    COMMAND_COUNT
} Command;

// A command that cannot be understood ends the process with a message.
void commands_read(void);

// Without any `compileonly`, that applies to every method.
bool command_applies(Command command, const Method *method);
