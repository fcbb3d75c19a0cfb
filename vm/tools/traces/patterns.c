#include "vm/tools/traces/patterns.h"

#include <fnmatch.h>

#include "classfile/descriptor.h"

// Each dot but the one before a method's name may also stand for a $. A bracket is an array's, and stands for itself.
static char *glob_of(const char *text, bool names_method) {
    char *glob = allocate_zeroed(strlen(text) + 1, strlen("[.$]")), *out = glob;
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (!names_method || strchr(at + 1, '.')))
            out = stpcpy(out, "[.$]");
        else if (*at == '[')
            out = stpcpy(out, "[[]");
        else
            *out++ = *at;
    }
    return glob;
}

void patterns_split(const char *list, bool names_methods, Patterns *patterns) {
    char *rest = text_format("%s", list ? list : "");
    for (char *text; (text = strsep(&rest, ", "));) {
        for (char *slash = text; (slash = strchr(slash, '/'));) *slash = '.';
        if (*text) VECTOR_PUSH(patterns, (Pattern){text, glob_of(text, names_methods), MET_NOTHING});
    }
}

static bool fits(const Pattern *pattern, const char *name) { return fnmatch(pattern->glob, name, FNM_NOESCAPE) == 0; }

// The class may be named without its package, and a nested one without its outer class or with a dot for the $.
bool pattern_matches_in(const Pattern *pattern, const Class *class, const char *member) {
    AUTO_FREE char *type = class_is_array(class) ? descriptor_to_java(class->name) : name_with_dots(class->name);
    AUTO_FREE char *name = text_format("%s%s", type, member);
    size_t package = *class->package && strchr(type, '.') ? strlen(class->package) + 1 : 0;
    if (fits(pattern, name) || fits(pattern, name + package)) return true;
    for (const char *at = name + package; at < name + strlen(type); at++)
        if (*at == '$' && fits(pattern, at + 1)) return true;
    return false;
}

bool pattern_matches(const Pattern *pattern, const Method *method) {
    AUTO_FREE char *member = text_format(".%s", method->name);
    return pattern_matches_in(pattern, method->owner, member);
}
