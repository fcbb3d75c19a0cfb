// Diagnostic commands: what jcmd, jmap, jstack, jinfo and the DiagnosticCommand bean ask of a running VM.
//
// Each command is a row of a table, which serves the parser, `help` and the bean's description of itself.
#pragma once

#include <stdio.h>

#include "vm/types.h"

// The names are those that `help` and the bean show.
#define PARAMETER_TYPES(X) X(STRING, "STRING") X(BOOLEAN, "BOOLEAN") X(SIZE, "MEMORY SIZE") X(TIME, "NANOTIME")

typedef enum {
#define X(NAME, name) TYPE_##NAME,
    PARAMETER_TYPES(X)
#undef X
} ParameterType;

typedef struct {
    const char *name, *description;
    ParameterType type;
    bool is_positional, is_mandatory; // One that is not positional is given as NAME=VALUE.
} Parameter;

enum { MOST_PARAMETERS = 12 };

// One run of a command.
typedef struct {
    Thread *thread; // It is running, and has a java.lang.Thread if the command runs_java.
    FILE *out;      // It writes to memory, so a client that does not read holds up no thread.
    const struct Command *command;
    const char *texts[MOST_PARAMETERS]; // For each parameter; NULL if it was not given.
    uint64_t numbers[MOST_PARAMETERS];  // The same as a number: 1 for true, bytes, or nanoseconds. Else zero.
    bool has_failed;
} Invocation;

typedef struct Command {
    const char *name, *description, *impact;
    void (*run)(Invocation *invocation);
    bool runs_java;
    bool is_local; // The bean does not offer it.
    Parameter parameters[MOST_PARAMETERS + 1];
} Command;

extern const char *const parameter_type_names[];

// One table for each subject, ended by a zeroed row.
extern const Command gc_commands[], vm_commands[], java_commands[], flight_commands[];

// In the order of their names. The caller frees the items.
typedef VECTOR(const Command *) Commands;
Commands commands_all(void);

// Runs a line such as "GC.heap_dump -all file", whose words `separator` divides. It leaves no exception pending, and
// returns false if the output says what is wrong.
bool command_run_line(Thread *thread, FILE *out, const char *line, char separator);

// The same for words that are apart already. NULL ends them.
bool command_run(Thread *thread, FILE *out, const char *const *words);

// ---- For commands. ----

void command_fail(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2);

// A parameter by its name.
const char *command_text(const Invocation *invocation, const char *name);
uint64_t command_number(const Invocation *invocation, const char *name);

// Gives the attach listener its java.lang.Thread, which it does without until it must run Java: so a VM whose heap is
// full can still be examined. Throws on failure.
bool command_prepare_for_java(Thread *thread);

// Prints and clears the pending exception. Returns whether there was one.
bool command_report_exception(Thread *thread, FILE *out);

// Resolves a module of the JDK that the program did not need. Throws on failure.
void command_load_module(Thread *thread, const char *name);

// Prints what a method of jdk.internal.vm.VMSupport has serialized.
void command_print_properties(Thread *thread, FILE *out, const char *method);

// Writes a heap dump in a stopped world, and tells of it in HotSpot's words. Returns whether it succeeded.
bool command_dump_heap(FILE *out, const char *path, bool live_only);

// Changes a flag, if it is one that may change. Returns NULL, or what is wrong (to be freed).
char *command_set_flag(const char *name, const char *value);

// As it would be typed: "-XX:+UseG1GC". To be freed; NULL if there is no such flag.
char *command_flag_text(const char *name);

void command_help(Invocation *invocation);
