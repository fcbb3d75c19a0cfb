// Reading the command line of `gari`, which is that of `java`. Bad input ends the process with a message.
#pragma once

#include <stdio.h>

#include "vm/options/options.h"

// The numbers are those of sun.launcher.LauncherHelper.
typedef enum { LAUNCH_CLASS = 1, LAUNCH_JAR, LAUNCH_MODULE, LAUNCH_SOURCE } LaunchMode;

// The part of the command line that concerns the launcher and not the VM.
typedef struct {
    LaunchMode mode;
    const char *target;             // The class, jar, module[/class] or source file; NULL if none was given.
    VECTOR(const char *) arguments; // For main. In source mode, the first is the source file.

    FILE *help_stream, *version_stream; // Where to print these, or NULL.
    bool stop_after_version;
    bool print_flags;
    bool raise_open_file_limit;
    bool dry_run, list_modules, validate_modules;
    const char *described_module; // Or NULL.
    const char *show_settings;    // The whole -XshowSettings option, or NULL.
} Launch;

extern Launch launch;

// Fills `options` and `launch` from JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS, the words after the program's name, and
// _JAVA_OPTIONS, in that order. It needs no JDK.
void options_parse(size_t count, const char *const *words);

// Finds the JDK and checks it; sets `jdk` and the JDK's fields of `options`. Returns NULL, or else what is wrong.
char *options_find_jdk(void);

// The options that `jlink --add-options` has stored in the JDK (to be freed), or NULL. They are parsed before all
// others.
char *options_stored_in_jdk(void);
void options_parse_stored(const char *text);

// Finds the compiled jdk-stubs/ from where the executable lies; sets options.stubs_path.
void options_find_stubs(void);

// Adds the system properties that the user did not set. The JDK must have been found.
void options_supply_properties(void);

// Returns NULL if the property is not set.
const char *options_property(const char *key);

// The options as they were typed, joined by spaces. To be freed.
char *options_joined_arguments(void);

// For a gari that was built without vm/tools: ends the process if an option asks for one of them.
void options_refuse_tools(void);

// What LauncherHelper is asked to load: the target, or for a source file the JDK's source launcher.
const char *options_main_name(void);

void options_print_help(FILE *stream);

// Prints the -XX flags with the values that they have now.
void options_print_flags(FILE *stream);
