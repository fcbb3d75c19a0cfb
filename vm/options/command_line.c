// The parser: it looks each word up in the option table until it meets the thing to run. What follows that belongs
// to the program, and is passed on untouched.
#include "vm/options/option_table.h"

#include <unistd.h>

#include "support/spelling.h"
#include "vm/options/flags.h"
#include "vm/options/words.h"

#define MOST_TYPING_ERRORS 2

// Hands out words one at a time, so that an @argfile is opened only if it stands among the options.
typedef struct {
    Words words, file_words;
    size_t next, next_in_file;
    const char *variable; // The variable or file that the words came from; NULL for the command line.
    bool for_vm_only;     // Neither argument files nor the launcher's options are allowed.
} Reader;

static const char *next_word(Reader *reader) {
    while (reader->next_in_file == reader->file_words.count) {
        if (reader->next == reader->words.count) return NULL;
        const char *word = reader->words.items[reader->next++];
        bool allows_files = !launch.target && !parser_settings.argument_files_disabled && !reader->for_vm_only;
        if (word[0] != '@' || !word[1] || !allows_files) return word;
        if (word[1] == '@') return word + 1;
        words_add_file(&reader->file_words, word + 1);
    }
    return reader->file_words.items[reader->next_in_file++];
}

// ---- Finding a word's row ----

// Returns what follows `name` in the word, or NULL if the word is not that option.
static const char *match(const Option *option, const char *name, const char *word) {
    if (!text_starts_with(word, name)) return NULL;
    const char *rest = word + strlen(name);
    if (!*rest) return rest;
    if (option->form == FORM_SEPARATE) return *rest == '=' && text_starts_with(name, "--") ? rest : NULL;
    if (option->form != FORM_JOINED) return NULL;
    // Where the help shows a colon before the value, "-easy" is not -ea with a value.
    bool needs_colon = option->value_name && strchr(option->value_name, ':');
    return !needs_colon || *rest == ':' ? rest : NULL;
}

static const Option *find_option(const char *word, const char **rest) {
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        for (const char *const *name = option->names; !option_is_flag(option) && *name; name++) {
            *rest = match(option, *name, word);
            if (*rest) return option;
        }
    }
    return NULL;
}

static const Option *find_flag(const char *name) {
    static const Option collector_option = {.form = FORM_ANY_FLAG, .action = option_collector};
    return flag_collector(name) ? &collector_option : flag_find(name);
}

// ---- Unknown options ----

// A joined option is compared together with the value that was typed, so that -xmx1g leads to -Xmx1g.
static char *spelled_like(const Option *option, const char *name, const char *word) {
    if (option->form == FORM_JOINED) {
        const char *value = word + strcspn(word, ":=0123456789");
        if (*value && *value == name[strlen(name) - 1]) value++;
        return text_format("%s%s", name, value);
    }
    const char *value = word + strcspn(word, "=");
    // Only a name with two dashes takes its value behind '='.
    if (option->form == FORM_SEPARATE && *value)
        return text_format("%s%c%s", name, text_starts_with(name, "--") ? '=' : ' ', value + 1);
    if (!option_is_flag(option)) return text_format("%s", name);
    if (option->form == FORM_BOOLEAN || (option->form == FORM_ANY_FLAG && !*value))
        return text_format(FLAG_PREFIX "%c%s", strstr(word, ":-") ? '-' : '+', name);
    return text_format(FLAG_PREFIX "%s%s", name, *value ? value : "=");
}

static _Noreturn void fail_unrecognized(const char *word) {
    Spelling spelling = {.typed = word};
    for (const Collector *const *collector = gc_collectors; *collector; collector++)
        spelling_offer(&spelling, text_format(FLAG_PREFIX "+%s", flag_of_collector(*collector)));
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        if (option->action == option_refuse || option->action == option_old_log_flag) continue;
        if (text_starts_with(word, FLAG_PREFIX) && !option_is_flag(option)) continue;
        for (const char *const *name = option->names; *name; name++)
            spelling_offer(&spelling, spelled_like(option, *name, word));
    }
    // A word that needs more changes than this was not meant to be any of them.
    if (spelling.distance > MOST_TYPING_ERRORS)
        fail("unknown option %s. gari --help lists the options; -XX:+IgnoreUnrecognizedVMOptions passes over others",
             word);
    fail("unknown option %s. Did you mean %s?", word, spelling.nearest);
}

// ---- Applying options ----

// Returns "+", "-" or the text after '=', whichever the flag's form asks for.
static const char *typed_value(const Option *option, const char *word, const char *name) {
    const char *start = word + strlen(FLAG_PREFIX);
    bool has_sign = *start == '+' || *start == '-';
    const char *end = start + has_sign + strlen(name);
    if (has_sign && !*end && (option->form == FORM_BOOLEAN || option->form == FORM_ANY_FLAG))
        return *start == '+' ? "+" : "-";
    if (option->form == FORM_ANY_FLAG) return end;
    if (option->form == FORM_BOOLEAN) fail("invalid option %s: give -XX:+%s or -XX:-%s", word, name, name);
    if (text_starts_with(end, ":=")) end++; // As in the output of -XX:+PrintFlagsFinal on JDK 8.
    if (has_sign || *end != '=') fail("invalid option %s: give -XX:%s=%s", word, name, option->value_name);
    return end + 1;
}

// The collector will warn of each one that it does not heed, once.
static void note_tuning_flag(const Option *option, const char *word) {
    char *name = option->detail ? text_format("%s", option->detail) : flag_name(word);
    for (size_t i = 0; i < options.gc.tuning_flags.count; i++)
        if (text_equals(options.gc.tuning_flags.items[i], name)) return free(name);
    VECTOR_PUSH(&options.gc.tuning_flags, name);
}

static void apply_option(Reader *reader, const char *word) {
    const Option *option;
    const char *value = NULL;
    if (text_starts_with(word, FLAG_PREFIX)) {
        AUTO_FREE char *name = flag_name(word);
        option = find_flag(name);
        if (option) value = typed_value(option, word, name);
    } else {
        option = find_option(word, &value);
    }
    if (!option) {
        if (!parser_settings.unrecognized) parser_settings.unrecognized = word;
        return;
    }

    if (option->form == FORM_SEPARATE) {
        value = *value ? value + 1 : next_word(reader);
        // Only a path can be empty or begin with a dash; elsewhere that means that the value was forgotten.
        if (!value || (option->action != option_class_path && (!*value || *value == '-')))
            fail("%s needs a value: %s", word, option->value_name);
        // The JDK's source launcher reads the VM's arguments, and expects this spelling.
        word = text_format("%s=%s", option->names[0], value);
    }
    if (option->for_launcher && reader->for_vm_only) fail("%s is not allowed in %s", word, reader->variable);
    if (option->action) option->action(option, word, value);
    if (option->is_tuning) note_tuning_flag(option, word);
    // The options in a file take the place of the one that names it.
    if (!option->for_launcher && option->action != option_options_file) VECTOR_PUSH(&options.vm_arguments, word);
}

static void read_words(Reader *reader) {
    for (const char *word = next_word(reader); word; word = next_word(reader)) {
        if (launch.target && !reader->variable)
            VECTOR_PUSH(&launch.arguments, word);
        else if (text_equals(word, "--disable-@files"))
            parser_settings.argument_files_disabled = true;
        else if (word[0] == '-')
            apply_option(reader, word);
        else if (reader->variable)
            fail("%s can only hold options, but holds '%s'", reader->variable, word);
        else
            launch.target = word;
    }
    free(reader->words.items);
    free(reader->file_words.items);
}

void option_options_file(UNUSED const Option *option, const char *typed, const char *value) {
    if (*value != '=' || !value[1]) fail("invalid option %s: give -XX:VMOptionsFile=FILE", typed);
    if (parser_settings.in_options_file) fail("%s is not allowed in a file of options", typed);
    Reader reader = {.variable = value + 1, .for_vm_only = true};
    words_add_file(&reader.words, value + 1);
    parser_settings.in_options_file = true;
    read_words(&reader);
    parser_settings.in_options_file = false;
}

void options_parse_stored(const char *text) {
    Reader reader = {.variable = "the options that jlink has stored", .for_vm_only = true};
    words_add_variable(&reader.words, reader.variable, text);
    read_words(&reader);
}

static void read_variable(const char *name, bool for_vm_only) {
    const char *text = getenv(name);
    if (!text || !*text) return;
    fprintf(stderr, "%sPicked up %s: %s\n", for_vm_only ? "" : "NOTE: ", name, text);
    Reader reader = {.variable = name, .for_vm_only = for_vm_only};
    words_add_variable(&reader.words, name, text);
    read_words(&reader);
    if (!for_vm_only && (launch.mode == LAUNCH_JAR || launch.target || launch.help_stream || launch.stop_after_version))
        fail("%s cannot say what to run: -jar, --module, --help and --version are not allowed in it", name);
}

// The JDK's source launcher takes the file as its first argument.
static void recognize_source_file(void) {
    const char *extension = strrchr(launch.target, '.');
    if (launch.mode == LAUNCH_CLASS && extension && text_equals(extension, ".java") && access(launch.target, F_OK) == 0)
        launch.mode = LAUNCH_SOURCE;
    if (launch.mode != LAUNCH_SOURCE) return;
    if (access(launch.target, R_OK) != 0) fail("cannot read the source file %s: %m", launch.target);
    VECTOR_PUSH(&launch.arguments, NULL);
    memmove(launch.arguments.items + 1, launch.arguments.items, (launch.arguments.count - 1) * sizeof(char *));
    launch.arguments.items[0] = launch.target;
    apply_option(&(Reader){0}, "--add-modules=ALL-DEFAULT");
}

void options_parse(size_t count, const char *const *words) {
    read_variable("JAVA_TOOL_OPTIONS", true);
    read_variable("JDK_JAVA_OPTIONS", false);
    Reader reader = {0};
    for (size_t i = 0; i < count; i++) VECTOR_PUSH(&reader.words, words[i]);
    read_words(&reader);
    read_variable("_JAVA_OPTIONS", true);

    const char *unrecognized = parser_settings.unrecognized;
    if (unrecognized && !parser_settings.ignore_unrecognized) fail_unrecognized(unrecognized);
    if (parser_settings.old_log_flag && !parser_settings.ignore_unrecognized)
        fail("gari does not support JDK 8's flags for the GC log (-Xlog:gc*:file=FILE:time replaces them): %s",
             parser_settings.old_log_flag);
    if (launch.target) recognize_source_file();
    option_finish();
}
