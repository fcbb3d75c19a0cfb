// Deriving a class from the bytes of its class file (JVMS 5.3.5).
//
// A class's layout builds on its superclass's, so defining one first loads its supertypes. That may run a loader's Java
// code, which is no time to hold a lock. So the class is put together in private, and published in one step at the end.
// If another thread has defined the same name meanwhile, ours is thrown away. `define` lists the steps.
#include <inttypes.h>

#include "classfile/class_path.h"
#include "support/clock.h"
#include "vm/classes/access_control.h"
#include "vm/classes/construction.h"
#include "vm/classes/modules.h"
#include "vm/classes/resolve.h"
#include "vm/compiler_door.h"
#include "vm/events.h"
#include "vm/jdk/known.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"

#define INCOMPATIBLE_CHANGE "java/lang/IncompatibleClassChangeError"

// Real hierarchies are some ten deep. The limit bounds the walks and the recursion over a class's supertypes.
enum { DEEPEST_HIERARCHY = 1000 };

// The classes whose supertypes this thread is loading, innermost first. Meeting one again means a cycle.
typedef struct Derivation {
    const Class *class;
    const struct Derivation *outer;
} Derivation;

static __thread const Derivation *derivations;

void throw_class_error(Thread *thread, ClassError *error) {
    AUTO_FREE char *message = error->message;
    throw_new(thread, error->error, "%s", message);
}

// ---- Supertypes. ----

static bool permits(const Class *sealed, const Class *class) {
    IndexList permitted = sealed->file->permitted_subclasses;
    if (!permitted.items) return true;
    if (sealed->module != class->module) return false;
    if (!(class->flags & ACC_PUBLIC) && !class_same_package(sealed, class)) return false;
    for (uint16_t i = 0; i < permitted.count; i++) {
        if (constant_text(sealed->file, permitted.items[i]) == class->name) return true;
    }
    return false;
}

static bool check_supertype(Thread *thread, Class *class, Class *super, bool as_interface) {
    const char *fault = NULL;
    if (class_is_interface(super) != as_interface)
        fault = as_interface ? "cannot implement class" : "cannot extend interface";
    else if (super->flags & ACC_FINAL)
        fault = "cannot inherit from final class";
    else if (!permits(super, class))
        fault = as_interface ? "cannot implement sealed interface" : "cannot inherit from sealed class";
    if (fault)
        return throw_new(thread, INCOMPATIBLE_CHANGE, "class %s %s %s", class_java_name(class), fault,
                         class_java_name(super));
    AUTO_FREE char *problem = access_class_problem(thread, class, super);
    if (problem)
        throw_new(thread, "java/lang/IllegalAccessError", "%s check failed: %s",
                  as_interface ? "superinterface access" : "superclass access", problem);
    return !problem;
}

// JDK 17 and 21 generate reflection's accessors as subclasses of this one, with code that no verifier would pass.
static bool is_reflection_accessor(const Class *class) {
    return class_extends_boot_class(class, SYMBOL("jdk/internal/reflect/MagicAccessorImpl"));
}

static bool check_no_cycle(Thread *thread, const Loader *loader, Symbol name) {
    for (const Derivation *outer = derivations; outer; outer = outer->outer) {
        if (outer->class->name != name || outer->class->loader != loader) continue;
        return throw_new(thread, "java/lang/ClassCircularityError", "%s", name);
    }
    return true;
}

static Class *load_supertype(Thread *thread, Class *class, uint16_t index, bool as_interface) {
    Symbol name = constant_text(class->file, index);
    Class *super = check_no_cycle(thread, class->loader, name) ? class_load(thread, class->loader, name) : NULL;
    if (super && class->loader->is_reflection && is_reflection_accessor(super)) class->is_trusted = true;
    return super && check_supertype(thread, class, super, as_interface) ? super : NULL;
}

static bool load_supertypes(Thread *thread, Class *class) {
    // A cycle through other loaders shows only when it comes back to define this class again.
    if (!check_no_cycle(thread, class->loader, class->name)) return false;
    if (!thread_has_c_stack(thread)) return throw_stack_overflow(thread);
    Derivation derivation = {class, derivations};
    derivations = &derivation;
    const ClassFile *file = class->file;
    Class *super = file->super_class ? load_supertype(thread, class, file->super_class, false) : NULL;
    Class **interfaces = ARENA_NEW(&class->arena, Class *, file->interfaces.count);
    for (uint16_t i = 0; i < file->interfaces.count && !thread_failed(thread); i++)
        interfaces[i] = load_supertype(thread, class, file->interfaces.items[i], true);
    derivations = derivation.outer;
    if (thread_failed(thread)) return false;
    class_set_supertypes(class, super, interfaces, file->interfaces.count);
    if (class->depth <= DEEPEST_HIERARCHY) return true;
    return throw_new(thread, "java/lang/LinkageError",
                     "%s has a chain of more than %d supertypes, which is gari's limit", class_java_name(class),
                     DEEPEST_HIERARCHY);
}

// ---- Methods. ----

static void read_vm_annotations(Method *method) {
    const ClassFile *file = method->owner->file;
    Attribute annotations = method->info->annotations;
    method->caller_sensitive = annotations_include(file, annotations, "Ljdk/internal/reflect/CallerSensitive;");
    method->lambda_form = annotations_include(file, annotations, "Ljava/lang/invoke/LambdaForm$Compiled;");
    method->hidden |= annotations_include(file, annotations, "Ljdk/internal/vm/annotation/Hidden;");
}

static void create_methods(Class *class, bool vm_annotated) {
    class->method_count = class->file->method_count;
    class->methods = ARENA_NEW(&class->arena, Method, class->method_count);
    for (uint32_t i = 0; i < class->method_count; i++) {
        const MethodInfo *info = &class->file->methods[i];
        class->methods[i] = (Method){
            .entry = vm_compiler ? vm_compiler->interpreter_entry : NULL,
            .owner = class,
            .name = info->name,
            .descriptor = info->descriptor,
            .file = class->file,
            .info = info,
            .bytecode = info->code,
            .dispatch_index = NO_DISPATCH,
            .flags = info->flags,
            .argument_slots = (uint16_t)(descriptor_parameter_slots(info->descriptor) + !(info->flags & ACC_STATIC)),
            .result_type = descriptor_type(descriptor_result(info->descriptor)),
            .hidden = class->is_hidden,
        };
        if (vm_annotated && info->annotations.bytes) read_vm_annotations(&class->methods[i]);
    }
}

// A finalize method that only returns, as Object's does, is not worth running.
static bool needs_finalizing(const Class *class) {
    const Method *method = class_declared_method(class, SYMBOL("finalize"), SYMBOL("()V"));
    if (!method || method_is_static(method)) return class->super && class->super->has_finalizer;
    return !(method->bytecode && method->bytecode->length == 1);
}

// ---- The whole. ----

static bool parse(Thread *thread, Class *class, const ClassDefinition *definition, bool from_jdk) {
    ParseOptions parse_options = {
        .name = definition->name,
        .newest_version = jdk->class_file_version,
        .preview_enabled = options.enable_preview,
        .trusted = definition->trusted || (from_jdk && !options.verify_jdk_bytecode),
    };
    ClassError error;
    ClassFile *file = class->file =
        classfile_parse(&class->arena, definition->bytes, definition->length, &parse_options, &error);
    if (!file) {
        throw_class_error(thread, &error);
    } else if (definition->name && definition->name != file->name && !definition->hidden) {
        throw_new(thread, "java/lang/NoClassDefFoundError", "%s (wrong name: %s)", definition->name, file->name);
    } else if (!definition->loader->is_jdk && text_starts_with(file->name, "java/")) {
        AUTO_FREE char *package = name_with_dots(package_of(file->name));
        throw_new(thread, "java/lang/SecurityException", "Prohibited package name: %s", package);
    }
    return !thread_failed(thread);
}

// No two live classes have the same address, which makes a hidden class's name unique.
static void name_class(Class *class, const ClassDefinition *definition) {
    Symbol name = definition->name ? definition->name : class->file->name;
    AUTO_FREE char *unique = definition->hidden ? text_format("%s/0x%016" PRIxPTR, name, (uintptr_t) class) : NULL;
    class->name = symbol_keep(unique ? symbol_of(unique) : name);
    class->package = symbol_keep(package_of(name));
}

static bool derive(Thread *thread, Class *class, const ClassDefinition *definition, bool from_jdk) {
    class->flags = class->file->flags;
    name_class(class, definition);
    class->module = module_of_package(class->loader, class->package);
    class->is_hidden = definition->hidden;
    class->is_weak = definition->weak;
    class->is_trusted = definition->trusted;
    class->nest_host = definition->nest_host ? definition->nest_host : definition->hidden ? class : NULL;
    if (!load_supertypes(thread, class)) return false;

    class->needs_verifying = !class->is_trusted && (from_jdk ? options.verify_jdk_bytecode : options.verify_bytecode);
    class->file->constants[class->file->this_class].resolved = class;
    class_lay_out(class);
    create_methods(class, class->loader->is_jdk || definition->vm_annotated);
    class->has_finalizer = needs_finalizing(class);
    class->is_cloneable =
        known_class.Cloneable && class->shape.kind != SHAPE_REFERENCE && class_is_subtype(class, known_class.Cloneable);
    return class_build_vtable(thread, class);
}

// No name leads to a hidden class, so there is no race to win.
static Class *publish_hidden(Thread *thread, Class *class, Handle mirror, bool weak) {
    if (!weak && !class->is_permanent && loader_keep(thread, class->loader, mirror) < 0) return NULL;
    pthread_mutex_lock(&classes_lock);
    loader_adopt(class, mirror);
    pthread_mutex_unlock(&classes_lock);
    return class;
}

// Makes the class known to other threads. The result is another class if one of that name was there first.
static Class *publish(Thread *thread, Class *class, const ClassDefinition *definition) {
    assert(class->state == CLASS_LOADED);
    HANDLE_SCOPE(thread);
    Handle mirror = mirror_new(thread, class);
    if (thread_failed(thread)) return NULL;
    if (mirror) {
        object_store(handle_get(mirror), known_field.Class_protectionDomain, handle_get(definition->protection_domain));
        object_store(handle_get(mirror), known_field.Class_classData, handle_get(definition->class_data));
    }
    return class->is_hidden ? publish_hidden(thread, class, mirror, definition->weak)
                            : loader_record(thread, class->loader, class, &mirror);
}

// The bytes are in `arena`. Sets *is_new unless the loader turned out to have a class of that name.
static Class *define(Thread *thread, ClassDefinition *definition, Arena *arena, bool from_jdk, bool *is_new) {
    int64_t start = clock_monotonic();
    Class *class = class_new(thread, definition->loader, definition->loader->is_permanent && !definition->weak, arena);
    if (!class) return NULL;
    VM_EVENT(VM_CLASS_READ, thread, class, .definition = definition);
    bool derived = parse(thread, class, definition, from_jdk) && derive(thread, class, definition, from_jdk);
    if (derived) VM_EVENT(VM_CLASS_DERIVED, thread, class);
    Class *result = derived ? publish(thread, class, definition) : NULL;
    *is_new = result == class;
    if (*is_new)
        VM_EVENT(VM_CLASS_LOADED, thread, class, .text = definition->source,
                 .nanos = derivations ? 0 : clock_monotonic() - start);
    else
        class_free(class);
    return result;
}

// Threads may race to load the same boot class; all get the first one's.
Class *class_define_boot(Thread *thread, ClassDefinition *definition, Arena *arena, bool from_jdk) {
    bool is_new;
    return define(thread, definition, arena, from_jdk, &is_new);
}

// The JDK's own classes are not verified, which saves a fifth of the time that javac needs to start. Any loader can
// name the runtime image as the source, so only the JDK's own three are believed. And jlink puts other modules into
// that image too, even some whose names start with "java."; but those do not have the version of java.base.
static bool is_from_jdk(const ClassDefinition *definition) {
    if (definition->loader == &boot_loader) return true;
    const char *source = definition->source;
    if (!definition->loader->is_built_in || !definition->name || !source) return false;
    if (!text_starts_with(source, "jrt:/java.") && !text_starts_with(source, "jrt:/jdk.")) return false;
    const char *version = module_version(module_of_package(definition->loader, package_of(definition->name)));
    return version && version == module_version(known_class.Object->module);
}

Class *class_define(Thread *thread, const ClassDefinition *definition) {
    if (definition->length > RESOURCE_SIZE_LIMIT)
        return throw_new(thread, "java/lang/ClassFormatError",
                         "the class file of %s is larger than the limit of %zu MB",
                         definition->name ? definition->name : "an unnamed class", RESOURCE_SIZE_LIMIT / MB);
    Arena arena = {0};
    ClassDefinition kept = *definition;
    kept.bytes = arena_copy(&arena, kept.bytes, kept.length);
    bool from_jdk = is_from_jdk(definition);
    bool is_new;
    Class *class = define(thread, &kept, &arena, from_jdk, &is_new);
    if (!class) return NULL;
    class_handle(thread, class);
    // A nest's host may itself be a weak hidden class.
    if (is_new) return !kept.nest_host || class_keep(thread, class, kept.nest_host) ? class : NULL;
    AUTO_FREE char *loader = loader_describe(thread, kept.loader);
    AUTO_FREE char *origin = classes_describe_origins(thread, class, class);
    return throw_new(thread, "java/lang/LinkageError", "loader %s attempted duplicate %s definition for %s. (%s)",
                     loader, class_is_interface(class) ? "interface" : "class", class_java_name(class), origin);
}
