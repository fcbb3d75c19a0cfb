// The option table as text: --help and -XX:+PrintFlagsFinal.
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
    for (const Collector *const *collector = gc_collectors; *collector; collector++)
        fprintf(stream, "  -XX:+Use%sGC\n", gc_collector_name(*collector));
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        if (option->form == FORM_HEADING)
            fprintf(stream, "\n%s:\n", option->help);
        else if (option->help)
            print_option(stream, option);
    }
    fputs("\nOptions that only tune HotSpot's JIT, class-data archive or memory pages are accepted, and have no "
          "effect.\n",
          stream);
}

typedef struct {
    char *name;
    OptionForm form;
    char *value;
} FlagLine;

static char *boolean_text(bool value) { return text_format("%s", value ? "true" : "false"); }

char *option_value_text(const Option *option) {
    if (option->form == FORM_BOOLEAN) return boolean_text(*(const bool *)option->target);
    if (option->form == FORM_TEXT) {
        const char *text = *(const char *const *)option->target;
        return text_format("%s", text ? text : "");
    }
    uint64_t value = *(const uint64_t *)option->target;
    // HotSpot shows an unlimited MaxDirectMemorySize as 0.
    if (value == UINT64_MAX && option->target == &parser_settings.max_direct_memory_size) value = 0;
    return text_format("%lu", option->form == FORM_KILOBYTES ? value / KB : value);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const FlagLine *)a)->name, ((const FlagLine *)b)->name);
}

// Type, name, '=' and value stand in HotSpot's columns, because scripts pick the fourth field.
void options_print_flags(FILE *stream) {
    VECTOR(FlagLine) lines = {0};
    for (const Collector *const *collector = gc_collectors; *collector; collector++) {
        char *name = text_format("Use%sGC", gc_collector_name(*collector));
        VECTOR_PUSH(&lines, (FlagLine){name, FORM_BOOLEAN, boolean_text(*collector == options.gc.collector)});
    }
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (option_is_flag(option) && option->target)
            VECTOR_PUSH(&lines,
                        (FlagLine){text_format("%s", option->names[0]), option->form, option_value_text(option)});
    if (lines.items) qsort(lines.items, lines.count, sizeof(FlagLine), compare_names);

    fputs("[Global flags]\n", stream);
    for (size_t i = 0; i < lines.count; i++) {
        const FlagLine *line = &lines.items[i];
        const char *type = line->form == FORM_BOOLEAN ? "bool"
                           : line->form == FORM_TEXT  ? "ccstr"
                           : line->form == FORM_SIZE  ? "size_t"
                                                      : "uintx";
        fprintf(stream, "%9s %-40s = %-30s {product}\n", type, line->name, line->value);
        free(line->value);
        free(line->name);
    }
    free(lines.items);
}
