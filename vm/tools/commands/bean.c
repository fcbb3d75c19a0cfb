#include "vm/tools/commands/bean.h"

#include "native/jni/jni_env.h"
#include "support/memory_stream.h"
#include "vm/classes/loader.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/tools/commands/command.h"

#define PACKAGE "com/sun/management/internal/"
#define STRING "Ljava/lang/String;"

static Commands offered_commands(void) {
    Commands commands = commands_all();
    size_t kept = 0;
    for (size_t i = 0; i < commands.count; i++)
        if (!commands.items[i]->is_local) commands.items[kept++] = commands.items[i];
    commands.count = kept;
    return commands;
}

static jobject list_names(JNIEnv *env) {
    ENTER_VM(env);
    Commands commands = offered_commands();
    Handle names = ARRAY_OF(thread, known_class.String, commands.count, i, string_new(thread, commands.items[i]->name));
    free(commands.items);
    return names;
}

static Handle describe_parameters(Thread *thread, const Command *command) {
    Handle list = call_new(thread, "java/util/ArrayList", "()V");
    int position = 0;
    for (const Parameter *parameter = command->parameters; parameter->name && !thread_failed(thread); parameter++) {
        Handle info =
            call_new(thread, PACKAGE "DiagnosticCommandArgumentInfo", "(" STRING STRING STRING STRING "ZZZI)V",
                     string_new(thread, parameter->name), string_new(thread, parameter->description),
                     string_new(thread, parameter_type_names[parameter->type]), NULL, parameter->is_mandatory,
                     !parameter->is_positional, false, parameter->is_positional ? position++ : -1);
        call_virtual(thread, list, "add", "(Ljava/lang/Object;)Z", info);
    }
    return list;
}

// Where there is a security manager, the constructor also takes the permission that the command needs.
static Handle describe(Thread *thread, Class *class, const Command *command) {
    static const char plain[] = "(" STRING STRING STRING "ZLjava/util/List;)V";
    Handle parameters = describe_parameters(thread, command);
    if (thread_failed(thread)) return NULL;
    Handle name = string_new(thread, command->name), description = string_new(thread, command->description),
           impact = string_new(thread, command->impact);
    if (class_declared_method(class, SYMBOL("<init>"), symbol_of(plain)))
        return call_new(thread, class->name, plain, name, description, impact, true, parameters);
    return call_new(thread, class->name, "(" STRING STRING STRING STRING STRING STRING "ZLjava/util/List;)V", name,
                    description, impact, string_new(thread, "java.lang.management.ManagementPermission"),
                    string_new(thread, "control"), NULL, true, parameters);
}

// The bean always asks about the names that it has just got.
static jobject describe_all(JNIEnv *env) {
    ENTER_VM(env);
    Commands commands = offered_commands();
    Class *class = class_load_boot(thread, PACKAGE "DiagnosticCommandInfo");
    Handle infos = ARRAY_OF(thread, class, commands.count, i, describe(thread, class, commands.items[i]));
    free(commands.items);
    return infos;
}

static jobject execute(JNIEnv *env, UNUSED jobject bean, jstring command) {
    ENTER_VM(env);
    AUTO_FREE char *line = string_to_text(command);
    AUTO_FREE char *output = NULL;
    FILE *out = memory_stream_open(&output);
    bool succeeded = command_run_line(thread, out, line, ' ');
    fclose(out);
    return succeeded ? string_new(thread, output)
                     : throw_new(thread, "java/lang/IllegalArgumentException", "%s", output);
}

// The table never changes, so there is nothing to notify of.
static void enable_notifications(void) {}

void *command_bean_find_native(const Method *method) {
    if (method->owner->loader != &boot_loader || method->owner->name != SYMBOL(PACKAGE "DiagnosticCommandImpl"))
        return NULL;
    if (method->name == SYMBOL("getDiagnosticCommands")) return list_names;
    if (method->name == SYMBOL("getDiagnosticCommandInfo")) return describe_all;
    return method->name == SYMBOL("executeDiagnosticCommand") ? (void *)execute : (void *)enable_notifications;
}
