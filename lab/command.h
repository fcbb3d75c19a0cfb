// gari-lab is one program with a command for each kind of file that a JVM leaves behind.
#pragma once

#include "support/base.h"

typedef struct {
    const char *name, *arguments;
    const char *summary; // One line.
    const char *details; // The rest of its --help.
    // argv[0] is the command's name. Returns the exit status. Bad input ends the process with a message.
    int (*run)(int argc, char **argv);
} Command;

extern const Command compare_command, min_heap_command, stats_command, report_command, watch_command, heap_command,
    replay_command;

// For getopt_long's result '?' or ':', when its string of options starts with ':'.
_Noreturn void command_fail_option(int result, char **argv);
