#include "vm/options/flags.h"

#include "vm/options/option_table.h"

// ---- Names ----

const Option *flag_find(const char *name) {
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        for (const char *const *known = option->names; option_is_flag(option) && *known; known++) {
            if (text_equals(*known, name)) return option;
        }
    }
    return NULL;
}

char *flag_of_collector(const Collector *collector) { return text_format("Use%sGC", gc_collector_name(collector)); }

const Collector *flag_collector(const char *name) {
    for (const Collector *const *collector = gc_collectors; *collector; collector++) {
        AUTO_FREE char *flag = flag_of_collector(*collector);
        if (text_equals(flag, name)) return *collector;
    }
    return NULL;
}

char *flag_name(const char *word) {
    const char *name = word + strlen(FLAG_PREFIX);
    if (*name == '+' || *name == '-') name++;
    return text_format("%.*s", (int)strcspn(name, "=:"), name);
}

static bool sets_flag(const char *word, const char *name) {
    if (text_starts_with(word, FLAG_PREFIX)) {
        AUTO_FREE char *typed = flag_name(word);
        return text_equals(typed, name);
    }
    const Option *flag = flag_find(name);
    for (const Option *option = option_table; flag && flag->target && option < option_table + option_count; option++) {
        if (option->target == flag->target && text_starts_with(word, option->names[0])) return true;
    }
    return false;
}

bool flag_was_given(const char *name) {
    for (size_t i = 0; i < options.vm_arguments.count; i++) {
        if (sets_flag(options.vm_arguments.items[i], name)) return true;
    }
    return false;
}

// ---- Values ----

static char *boolean_text(bool value) { return text_format("%s", value ? "true" : "false"); }

static char *value_of(const Option *option) {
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

char *flag_value(const char *name) {
    // No option changes these, but libraries ask for them to work out the sizes of objects.
    if (text_equals(name, "ObjectAlignmentInBytes")) return text_format("%d", (int)OBJECT_ALIGNMENT);
    if (text_equals(name, "UseCompressedClassPointers")) return boolean_text(true);
    const Collector *collector = flag_collector(name);
    if (collector) return boolean_text(collector == options.gc.collector);
    const Option *flag = flag_find(name);
    return flag && flag->target ? value_of(flag) : NULL;
}

typedef struct {
    char *name;
    OptionForm form;
    char *value;
} FlagLine;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const FlagLine *)a)->name, ((const FlagLine *)b)->name);
}

// Type, name, '=' and value stand in HotSpot's columns, because scripts pick the fourth field.
void options_print_flags(FILE *stream) {
    VECTOR(FlagLine) lines = {0};
    for (const Collector *const *collector = gc_collectors; *collector; collector++) {
        char *name = flag_of_collector(*collector);
        VECTOR_PUSH(&lines, (FlagLine){name, FORM_BOOLEAN, boolean_text(*collector == options.gc.collector)});
    }
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (option_is_flag(option) && option->target)
            VECTOR_PUSH(&lines, (FlagLine){text_format("%s", option->names[0]), option->form, value_of(option)});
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
