// The option table as text, for --help.
#include "vm/options/flags.h"
#include "vm/options/option_table.h"

#define HELP_COLUMN 42

static void finish_help_line(FILE *stream, int width, const char *help) {
    if (width >= HELP_COLUMN) {
        fputc('\n', stream);
        width = 0;
    }
    fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", help);
}

static void print_option(FILE *stream, const Option *option) {
    const char *prefix = option->form == FORM_BOOLEAN ? "-XX:[+-]" : option_is_flag(option) ? "-XX:" : "";
    int width = 0;
    for (const char *const *name = option->names; *name; name++)
        width += fprintf(stream, "%s%s%s", width ? ", " : "  ", prefix, *name);
    if (option->value_name) {
        const char *joint = option->form == FORM_SEPARATE ? " " : option_is_flag(option) ? "=" : "";
        width += fprintf(stream, "%s%s", joint, option->value_name);
    }
    finish_help_line(stream, width, option->help);
}

void options_print_help(FILE *stream) {
    fputs("Usage: gari [options] MainClass [arguments]\n"
          "  or:  gari [options] -jar FILE.jar [arguments]\n"
          "  or:  gari [options] -m MODULE[/CLASS] [arguments]\n"
          "  or:  gari [options] FILE.java [arguments]\n\n"
          "gari runs Java on the class library of a JDK 17, 21 or 25: JAVA_HOME, or else that of the java on PATH.\n"
          "@FILE among the options stands for the words in that file.\n\nCollectors:\n",
          stream);
    for (const Collector *const *collector = gc_collectors; *collector; collector++) {
        AUTO_FREE char *flag = flag_of_collector(*collector);
        fprintf(stream, "  -XX:+%s\n", flag);
    }
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        if (option->form == FORM_HEADING)
            fprintf(stream, "\n%s:\n", option->help);
        else if (option->help)
            print_option(stream, option);
    }
    fputs("\nOther options that only tune HotSpot's JIT, class-data archive or memory pages are accepted, and have no "
          "effect.\n",
          stream);
}
