// Every option is a row of one table, which serves the parser, --help and -XX:+PrintFlagsFinal.
#pragma once

#include "vm/options/command_line.h"

#define FLAG_PREFIX "-XX:"

typedef enum {
    FORM_HEADING,  // No option: it starts a section of the help.
    FORM_WORD,     // -version
    FORM_JOINED,   // -Dkey=value: the value follows the name at once.
    FORM_SEPARATE, // -cp PATH: the value is the next word, or follows '=' after a name with two dashes.
    // The rest are flags, which are typed after "-XX:".
    FORM_BOOLEAN,   // +Name or -Name; the target is a bool.
    FORM_NUMBER,    // Name=12; the target is a uint64_t, as for the next two.
    FORM_SIZE,      // Name=64m
    FORM_KILOBYTES, // Name=512, in kilobytes; the target holds bytes.
    FORM_TEXT,      // Name=text; the target is a const char *.
    FORM_ANY_FLAG,  // With a sign or a value; it has an action and no target.
} OptionForm;

typedef struct Option Option;

// `typed` is the option as the user wrote it. `value` is empty for a word, and "+" or "-" for a flag with a sign.
typedef void OptionAction(const Option *option, const char *typed, const char *value);

struct Option {
    OptionForm form;
    const char *const *names; // Ended by NULL.
    const char *value_name;   // What the help calls the value.
    const char *help;         // NULL keeps it out of the help.
    OptionAction *action;     // NULL for an option that has no effect.
    void *target;             // The variable that the action sets.
    const char *detail;       // A text for the action, such as the property to set.
    uint64_t min, max;        // Of a number; a `max` of 0 means no limit.
    bool is_tuning;           // Only some collectors heed it. They know it by its `detail`, if it has one.
    bool for_launcher;        // The VM does not count it among its arguments, and JAVA_TOOL_OPTIONS cannot hold it.
};

extern const Option option_table[];
extern const size_t option_count;

static inline bool option_is_flag(const Option *option) { return option->form >= FORM_BOOLEAN; }

// Settings that only matter until the command line has been read, because their place on it does not.
typedef struct {
    // The first unknown option. It is reported at the end, because -XX:+IgnoreUnrecognizedVMOptions may follow it.
    const char *unrecognized;
    const char *old_log_flag;         // The first of JDK 8, which later JDKs do not know either.
    VECTOR(const char *) passed_over; // These get a warning, once the log is configured.
    bool ignore_unrecognized, argument_files_disabled, in_options_file;
    bool print_gc, print_gc_details;
    const char *gc_log_file;
    uint64_t max_direct_memory_size; // UINT64_MAX if none was given.
    const char *initial_ram_percentage, *max_ram_percentage, *min_ram_percentage;
    uint64_t max_ram; // 0 for what the system reports.
} ParserSettings;

extern ParserSettings parser_settings;

// The actions. Those named `set` store into the row's target.
OptionAction option_set_true, option_set_false, option_set_boolean, option_set_number, option_set_text,
    option_set_optional_text;
OptionAction option_percentage, option_seconds, option_free_fraction, option_young_size, option_stack_size,
    option_verify, option_collector, option_jrockit_collector, option_refuse;
OptionAction option_compressed_oops, option_fraction, option_processor_count, option_commands;
OptionAction option_threshold_scaling, option_compile_at_once;
OptionAction option_agent, option_flight_recording, option_options_file, option_old_log_flag, option_pass_over;
OptionAction option_help, option_version, option_show_version, option_show_settings;
OptionAction option_jar, option_module, option_source, option_class_path, option_boot_class_path;
OptionAction option_define, option_property, option_number_property, option_numbered_property, option_patch_module,
    option_validate_modules;
OptionAction option_assertions, option_system_assertions, option_log, option_verbose, option_method_patterns;
OptionAction option_class_patterns;

// Applies the settings whose effect depends on several options.
void option_finish(void);

// Both texts must outlive the VM.
void options_set_property(const char *key, const char *value);

// Returns the path with each entry "*" or "DIR/*" replaced by the jars of that folder.
char *options_expand_wildcards(const char *class_path);
