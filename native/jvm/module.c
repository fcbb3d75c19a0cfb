// How java.lang.Module tells the VM of the module graph, and how BootLoader asks for the boot loader's packages.
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

static const char ILLEGAL_ARGUMENT[] = "java/lang/IllegalArgumentException";

static bool is_present(Thread *thread, Handle argument, const char *message) {
    if (!argument) throw_new(thread, "java/lang/NullPointerException", "%s", message);
    return argument;
}

// Only the JDK's loaders may have the package `java` and those below it.
static bool may_define_package(Thread *thread, Loader *loader, Symbol package) {
    if (loader->is_jdk || !(text_equals(package, "java") || text_starts_with(package, "java/"))) return true;
    AUTO_FREE char *name = name_with_dots(package);
    return throw_new(thread, ILLEGAL_ARGUMENT,
                     "Class loader (instance of): %s tried to define prohibited package name: %s",
                     class_java_name(object_class(root_load(&loader->object))), name);
}

JNIEXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version, UNUSED jstring location,
                                jobjectArray package_names) {
    ENTER_VM(env);
    if (!is_present(thread, module, "Null module object")) return;
    Handle name = field_get_ref(thread, module, "name");
    if (!name) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Module name cannot be null");
        return;
    }
    Loader *loader = loader_of(field_get_ref(thread, module, "loader"));
    int32_t count = package_names ? array_length(handle_get(package_names)) : 0;
    AUTO_FREE Symbol *packages = allocate_zeroed((size_t)count + 1, sizeof(Symbol));
    for (int32_t i = 0; i < count; i++) {
        HANDLE_SCOPE(thread);
        Handle package = array_get(thread, package_names, i);
        if (!package) {
            throw_new(thread, ILLEGAL_ARGUMENT, "Bad package name");
            return;
        }
        packages[i] = string_to_internal_name(package);
        if (!may_define_package(thread, loader, packages[i])) return;
    }
    if (!loader->is_permanent && loader_keep(thread, loader, module) < 0) return;
    AUTO_FREE char *conflict = module_define(&(ModuleDefinition){
        .object = module,
        .loader = loader,
        .name = string_to_symbol(name),
        .version = version ? string_to_symbol(version) : NULL,
        .is_open = is_open,
        .packages = packages,
        .package_count = (size_t)count,
    });
    if (conflict) throw_new(thread, "java/lang/IllegalStateException", "%s", conflict);
}

JNIEXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module) {
    ENTER_VM(env);
    if (is_present(thread, module, "Null module object")) module_set_boot_unnamed(module);
}

// `role` names the argument in messages.
static Module *module_argument(Thread *thread, Handle object, const char *role) {
    if (!object) return throw_new(thread, "java/lang/NullPointerException", "%s is null", role);
    Module *module = module_of_object(handle_get(object));
    if (module) return module;
    if (!field_get_ref(thread, object, "name"))
        return module_unnamed(loader_of(field_get_ref(thread, object, "loader")));
    return throw_new(thread, ILLEGAL_ARGUMENT, "%s is invalid", role);
}

JNIEXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from_object, jobject to_object) {
    ENTER_VM(env);
    Module *from = module_argument(thread, from_object, "from_module");
    Module *to = from && to_object ? module_argument(thread, to_object, "to_module") : NULL;
    if (!thread_failed(thread)) module_add_reads(from, to);
}

static void add_exports(Thread *thread, Handle from_object, Handle package_name, ExportKind kind, const Module *to) {
    if (!is_present(thread, package_name, "package is null")) return;
    Module *from = module_argument(thread, from_object, "from_module");
    if (!from || !module_name(from)) return;
    Symbol package = string_to_internal_name(package_name);
    if (!module_add_exports(from, package, kind, to))
        throw_new(thread, ILLEGAL_ARGUMENT, "Package %s not found in from_module %s", package, module_name(from));
}

JNIEXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring package, jobject to_object) {
    ENTER_VM(env);
    const Module *to = module_argument(thread, to_object, "to_module");
    if (to) add_exports(thread, from, package, EXPORT_TO_ONE, to);
}

JNIEXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring package) {
    ENTER_VM(env);
    add_exports(thread, from, package, EXPORT_TO_ALL_UNNAMED, NULL);
}

JNIEXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring package) {
    ENTER_VM(env);
    add_exports(thread, from, package, EXPORT_TO_ALL, NULL);
}

// ---- The packages from which the boot loader has loaded a class. Their names have slashes. ----

JNIEXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name) {
    ENTER_VM(env);
    bool is_module = false;
    const char *source = boot_package_source(string_to_symbol(name), &is_module);
    if (!source) return NULL;
    AUTO_FREE char *location = text_format("%s%s", is_module ? "jrt:/" : "", source);
    return string_new(thread, location);
}

static void collect_package(Class *class, void *packages) {
    if (class->file && *class->package) map_put(packages, class->package, class);
}

JNIEXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env) {
    ENTER_VM(env);
    Map packages = {0};
    loader_visit_classes(&boot_loader, collect_package, &packages);
    AUTO_FREE Symbol *names = allocate_zeroed(packages.count + 1, sizeof(Symbol));
    size_t count = 0;
    for (size_t i = 0; i < packages.capacity; i++) {
        Symbol package = packages.entries[i].key;
        bool is_module = false;
        if (package && boot_package_source(package, &is_module)) names[count++] = package;
    }
    map_release(&packages);
    return reflect_string_array(thread, names, count);
}
