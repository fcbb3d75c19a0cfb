// Finding a command, reading its arguments and running it.
#include "vm/tools/commands/command.h"

#include "support/clock.h"
#include "support/quantity.h"
#include "support/symbol.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"

const char *const parameter_type_names[] = {
#define X(NAME, name) name,
    PARAMETER_TYPES(X)
#undef X
};

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const Command *const *)a)->name, (*(const Command *const *)b)->name);
}

Commands commands_all(void) {
    static const Command *const tables[] = {gc_commands, vm_commands, java_commands, flight_commands};
    Commands all = {0};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Command *command = tables[i]; command->name; command++) VECTOR_PUSH(&all, command);
    if (all.items) qsort(all.items, all.count, sizeof(const Command *), compare_names);
    return all;
}

static const Command *find_command(Invocation *invocation, const char *name) {
    Commands all = commands_all();
    const Command *found = NULL;
    for (size_t i = 0; i < all.count; i++)
        if (text_equals(all.items[i]->name, name)) found = all.items[i];
    free(all.items);
    if (!found) command_fail(invocation, "Unknown diagnostic command '%s'. The command help lists gari's.", name);
    return found;
}

void command_fail(Invocation *invocation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(invocation->out, format, arguments);
    va_end(arguments);
    fputc('\n', invocation->out);
    invocation->has_failed = true;
}

// ---- Arguments. ----

static size_t position_of(const Command *command, const char *name) {
    size_t position = 0;
    while (!text_equals(command->parameters[position].name, name)) position++;
    return position;
}

const char *command_text(const Invocation *invocation, const char *name) {
    return invocation->texts[position_of(invocation->command, name)];
}

uint64_t command_number(const Invocation *invocation, const char *name) {
    return invocation->numbers[position_of(invocation->command, name)];
}

static bool parse_time(const char *text, uint64_t *nanos) {
    static const struct {
        const char *name;
        uint64_t nanos;
    } units[] = {{"ns", 1},
                 {"us", 1000},
                 {"ms", NANOS_PER_MILLI},
                 {"s", NANOS_PER_SECOND},
                 {"m", 60 * NANOS_PER_SECOND},
                 {"h", 3600 * NANOS_PER_SECOND},
                 {"d", 86400 * NANOS_PER_SECOND}};
    char *unit;
    uint64_t count = strtoull(text, &unit, 10);
    if (*text < '0' || *text > '9') return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasecmp(unit, units[i].name) == 0)
            return !__builtin_mul_overflow(count, units[i].nanos, nanos) && *nanos < INT64_MAX / 2;
    }
    return count == 0 && !*unit;
}

// Returns NULL, or what the value should have been.
static const char *parse_value(ParameterType type, const char *text, uint64_t *number) {
    switch (type) {
    case TYPE_BOOLEAN:
        *number = !*text || strcasecmp(text, "true") == 0;
        return *number || strcasecmp(text, "false") == 0 ? NULL : "true or false";
    case TYPE_SIZE: return quantity_parse(text, number) ? NULL : "a size such as 20m";
    case TYPE_TIME: return parse_time(text, number) ? NULL : "a whole number and a unit, such as 500ms, 30s or 2h";
    default: return *text ? NULL : "a value";
    }
}

static void assign(Invocation *invocation, size_t position, const char *text) {
    const Parameter *parameter = &invocation->command->parameters[position];
    const char *wanted = parse_value(parameter->type, text, &invocation->numbers[position]);
    if (wanted) command_fail(invocation, "The argument '%s' needs %s, not '%s'.", parameter->name, wanted, text);
    if (invocation->texts[position]) command_fail(invocation, "The argument '%s' is given twice.", parameter->name);
    invocation->texts[position] = text;
}

static void take_word(Invocation *invocation, const char *word) {
    const Parameter *parameters = invocation->command->parameters;
    size_t length = strcspn(word, "=");
    for (size_t i = 0; parameters[i].name; i++) {
        bool is_named = strlen(parameters[i].name) == length && strncmp(parameters[i].name, word, length) == 0;
        if (is_named && (word[length] || !parameters[i].is_positional))
            return assign(invocation, i, word + length + (word[length] == '='));
    }
    for (size_t i = 0; parameters[i].name && *word != '-'; i++)
        if (parameters[i].is_positional && !invocation->texts[i]) return assign(invocation, i, word);
    command_fail(invocation, "Unknown argument '%s' in diagnostic command %s.", word, invocation->command->name);
}

// ---- Running. ----

bool command_run(Thread *thread, FILE *out, const char *const *words) {
    assert(thread_is_running(thread));
    Invocation invocation = {.thread = thread, .out = out};
    const Command *command = invocation.command = find_command(&invocation, words[0] ? words[0] : "help");
    if (!command) return false;
    for (size_t i = 1; words[0] && words[i] && !invocation.has_failed; i++) take_word(&invocation, words[i]);
    for (size_t i = 0; command->parameters[i].name && !invocation.has_failed; i++) {
        if (command->parameters[i].is_mandatory && !invocation.texts[i])
            command_fail(&invocation, "The argument '%s' is mandatory.", command->parameters[i].name);
    }
    HANDLE_SCOPE(thread);
    SYMBOL_SCOPE();
    if (!invocation.has_failed && (!command->runs_java || command_prepare_for_java(thread))) command->run(&invocation);
    return !command_report_exception(thread, out) && !invocation.has_failed;
}

// Quotes of either kind keep a separator in its word. The command's own name always ends at a space.
bool command_run_line(Thread *thread, FILE *out, const char *line, char separator) {
    AUTO_FREE char *text = allocate_zeroed(strlen(line) + 1, 1);
    AUTO_FREE const char **words = allocate_zeroed(strlen(line) + 1, sizeof *words);
    size_t count = 0;
    char quote = 0, *end = text, *start = text;
    for (const char *at = line; *at; at++) {
        if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote ^= *at;
        } else if (quote || *at != (count ? separator : ' ')) {
            *end++ = *at;
        } else if (end > start) {
            words[count++] = start;
            start = ++end;
        }
    }
    if (end > start) words[count] = start;
    if (quote) fprintf(out, "A quote is not closed in the diagnostic command.\n");
    return !quote && command_run(thread, out, words);
}

// ---- Help. ----

static void print_parameters(FILE *out, const Command *command, bool positional, const char *heading) {
    for (const Parameter *parameter = command->parameters; parameter->name; parameter++) {
        if (parameter->is_positional != positional) continue;
        fprintf(out, "%s\t%s : %s %s (%s)\n", heading, parameter->name, parameter->is_mandatory ? "" : "[optional]",
                parameter->description, parameter_type_names[parameter->type]);
        heading = "";
    }
}

static void describe(FILE *out, const Command *command) {
    fprintf(out, "%s\n%s\n\nImpact: %s\n\nSyntax : %s%s", command->name, command->description, command->impact,
            command->name, command->parameters[0].name ? " [options]" : "");
    for (const Parameter *parameter = command->parameters; parameter->name; parameter++)
        if (parameter->is_positional) fprintf(out, parameter->is_mandatory ? " <%s>" : " [<%s>]", parameter->name);
    fputc('\n', out);
    print_parameters(out, command, true, "\nArguments:\n");
    print_parameters(out, command, false, "\nOptions: (given as <key> or <key>=<value>)\n");
}

void command_help(Invocation *invocation) {
    const char *name = command_text(invocation, "command name");
    const Command *command = name ? find_command(invocation, name) : NULL;
    if (command) describe(invocation->out, command);
    if (name) return;
    Commands all = commands_all();
    fputs("The following commands are available:\n", invocation->out);
    for (size_t i = 0; i < all.count; i++) {
        fprintf(invocation->out, "%s\n", all.items[i]->name);
        if (command_number(invocation, "-all")) fprintf(invocation->out, "\t%s\n\n", all.items[i]->description);
    }
    fputs("\nFor more information about a specific command use 'help <command>'.\n", invocation->out);
    free(all.items);
}
