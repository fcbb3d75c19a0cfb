// Whether a class's assertions are on. The most specific -ea or -da decides, and among equals the last one.
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"

static const AssertionRule *find_rule(const char *name, bool is_package) {
    for (size_t i = options.assertion_rules.count; i-- > 0;) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        if (rule->is_package == is_package && text_equals(rule->name, name)) return rule;
    }
    return NULL;
}

// A package's rule covers those below it, except that the unnamed package has none below it.
static const AssertionRule *rule_for_class(const Class *class) {
    AUTO_FREE char *name = name_with_dots(class->name);
    const AssertionRule *rule = find_rule(name, false);
    if (!rule && !*class->package) return find_rule("", true);
    for (char *dot = strrchr(name, '.'); !rule && dot; dot = strrchr(name, '.')) {
        *dot = '\0';
        rule = find_rule(name, true);
    }
    return rule;
}

JNIEXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, UNUSED jclass class_class, jclass mirror) {
    ENTER_VM(env);
    const Class *class = class_of_mirror(mirror);
    if (!class->file) return false;
    const AssertionRule *rule = options.assertion_rules.count > 0 ? rule_for_class(class) : NULL;
    if (rule) return rule->enabled;
    return class->loader == &boot_loader ? options.system_assertions : options.user_assertions;
}

// Stores the rules of one kind as two arrays of the same length.
static bool list_rules(Thread *thread, Handle directives, bool of_packages) {
    AUTO_FREE const char **names = allocate_zeroed(options.assertion_rules.count + 1, sizeof *names);
    AUTO_FREE jboolean *enabled = allocate_zeroed(options.assertion_rules.count + 1, sizeof *enabled);
    size_t count = 0;
    for (size_t i = 0; i < options.assertion_rules.count; i++) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        if (rule->is_package != of_packages) continue;
        names[count] = rule->name;
        enabled[count++] = rule->enabled;
    }
    Handle name_array = reflect_string_array(thread, names, count);
    Handle enabled_array = name_array ? array_new(thread, class_primitive_array('Z'), (int32_t)count) : NULL;
    if (!enabled_array) return false;
    memcpy(array_elements(handle_get(enabled_array)), enabled, count);
    field_set_ref(directives, of_packages ? "packages" : "classes", name_array);
    field_set_ref(directives, of_packages ? "packageEnabled" : "classEnabled", enabled_array);
    return true;
}

// A loader whose assertion status the program changes starts from these, and answers for itself from then on.
JNIEXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, UNUSED jclass loader_class) {
    ENTER_VM(env);
    Handle directives = object_new_named(thread, "java/lang/AssertionStatusDirectives");
    if (!directives || !list_rules(thread, directives, false) || !list_rules(thread, directives, true)) return NULL;
    field_set_int(directives, "deflt", options.user_assertions);
    return directives;
}
