// A command is a word and a pattern, as HotSpot writes them: `exclude,java/lang/String.indexOf` or
// `exclude java.lang.String::index*`. A descriptor, or the start of one, may follow the method's name.
#include "vm/compiler/commands.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <strings.h>

#include "support/log.h"
#include "vm/options/options.h"

typedef struct {
    char *class_name, *method_name, *descriptor; // The class's has slashes.
} Pattern;

static const char *const names[COMMAND_COUNT] = {"exclude",    "compileonly", "inline",
                                                 "dontinline", "print",       "blackhole"};
static VECTOR(Pattern) patterns[COMMAND_COUNT];
static bool is_quiet;

#define SEPARATORS ", \t"

// The method's name follows "::" or a separator; or else the last dot. Without any of those it is any method.
static bool parse_pattern(const char *text, Pattern *pattern) {
    char *copy = text_format("%s", text), *open = strchr(copy, '(');
    pattern->descriptor = text_format("%s", open ? open : "");
    if (open) *open = '\0';
    for (char *end = copy + strlen(copy); end > copy && strchr(SEPARATORS, end[-1]);) *--end = '\0';
    char *colons = strstr(copy, "::"), *separator = strpbrk(copy, SEPARATORS),
         *cut = colons      ? colons
                : separator ? separator
                            : strrchr(copy, '.');
    pattern->class_name = copy;
    pattern->method_name = cut ? cut + strspn(cut, ":." SEPARATORS) : "*";
    if (cut) *cut = '\0';
    for (char *dot = copy; (dot = strchr(dot, '.'));) *dot = '/';
    // HotSpot takes a value after the pattern, which for these commands can only be a boolean.
    char *value = strpbrk(pattern->method_name, SEPARATORS);
    if (value && strcasecmp(value + strspn(value, SEPARATORS), "true") == 0) *value = '\0';
    return *pattern->class_name && *pattern->method_name && !strpbrk(pattern->method_name, "/:." SEPARATORS);
}

static void add_pattern(Command command, const char *text, const char *origin) {
    Pattern pattern;
    if (!parse_pattern(text, &pattern))
        fail("%s: '%s' is no pattern of methods; write CLASS::METHOD, with * for any text", origin, text);
    VECTOR_PUSH(&patterns[command], pattern);
    if (!is_quiet)
        printf("CompileCommand: %s %s.%s%s bool %s = true\n", names[command], pattern.class_name, pattern.method_name,
               pattern.descriptor, names[command]);
}

static void read_command(char *line, const char *origin) {
    line[strcspn(line, "#\r\n")] = '\0';
    line += strspn(line, SEPARATORS);
    size_t length = strcspn(line, SEPARATORS);
    if (length == 0) return;
    const char *rest = line + length + strspn(line + length, SEPARATORS);
    line[length] = '\0';
    if (strcasecmp(line, "quiet") == 0) return (void)(is_quiet = true);
    for (Command command = 0; command < COMMAND_COUNT; command++)
        if (strcasecmp(line, names[command]) == 0) return add_pattern(command, rest, origin);
    log_print(LOG_WARNING, LOG_JIT,
              "%s: gari has no command '%s', so it has no effect. It has exclude, compileonly, inline, dontinline, "
              "print, blackhole and quiet",
              origin, line);
}

static void read_file(const char *path) {
    enum { LONGEST_LINE = 4096 };
    FILE *file = fopen(path, "re");
    char line[LONGEST_LINE + 1];
    for (int number = 1; file && fgets(line, sizeof line, file); number++) {
        AUTO_FREE char *origin = text_format("%s, line %d", path, number);
        if (!strchr(line, '\n') && !feof(file))
            fail("%s: this is not plain text with lines of less than %d bytes", origin, LONGEST_LINE);
        read_command(line + (number == 1 && text_starts_with(line, "\xEF\xBB\xBF") ? 3 : 0), origin);
    }
    if (!file || ferror(file)) fail("cannot read the CompileCommandFile %s: %s", path, strerror(errno));
    fclose(file);
}

void commands_read(void) {
    const CompilerOptions *given = &options.compiler;
    AUTO_FREE char *commands = text_format("%s", given->commands ? given->commands : ""),
                   *only = text_format("%s", given->compile_only ? given->compile_only : "");
    for (char *rest = commands, *line; (line = strsep(&rest, "\n"));) read_command(line, "-XX:CompileCommand");
    if (given->command_file) read_file(given->command_file);
    is_quiet = true;
    for (char *rest = only, *text; (text = strsep(&rest, ",\n"));)
        if (*text) add_pattern(COMMAND_COMPILE_ONLY, text, "-XX:CompileOnly");
    fflush(stdout);
}

bool command_applies(Command command, const Method *method) {
    for (size_t i = 0; i < patterns[command].count; i++) {
        const Pattern *pattern = &patterns[command].items[i];
        if (fnmatch(pattern->method_name, method->name, FNM_NOESCAPE) == 0 &&
            fnmatch(pattern->class_name, method->owner->name, FNM_NOESCAPE) == 0 &&
            text_starts_with(method->descriptor, pattern->descriptor))
            return true;
    }
    return command == COMMAND_COMPILE_ONLY && patterns[command].count == 0;
}
