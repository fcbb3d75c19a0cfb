// Finding and defining classes for Class.forName, ClassLoader and MethodHandles.Lookup.
// libjava has already changed the dots to slashes in the names that come as C strings.
#include "native/jni/jni_env.h"
#include "vm/classes/access_control.h"
#include "vm/classes/loader.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"

// A constant pool has no room for a longer name, so no class has one.
static bool can_name_class(const char *name) { return name && strlen(name) <= UINT16_MAX; }

JNIEXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name) {
    ENTER_VM(env);
    for (const char *type = "ZBCSIJFDV"; *type; type++) {
        if (text_equals(name, type_keyword(*type))) return class_handle(thread, class_primitive(*type));
    }
    return throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
}

// Null, with no exception, if there is no such class.
JNIEXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name) {
    ENTER_VM(env);
    return can_name_class(name) ? class_handle(thread, class_try_load(thread, &boot_loader, symbol_of(name))) : NULL;
}

JNIEXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject loader,
                                         UNUSED jclass caller) {
    ENTER_VM(env);
    Class *class = can_name_class(name) ? class_try_load(thread, loader_of(loader), symbol_of(name)) : NULL;
    if (!class && !thread_failed(thread)) throw_new(thread, "java/lang/ClassNotFoundException", "%s", name ? name : "");
    if (!class || (initialize && class->file && !class_initialize(thread, class))) return NULL;
    return class_handle(thread, class);
}

JNIEXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject loader, jstring name) {
    ENTER_VM(env);
    return name ? class_handle(thread, class_find_loaded(loader_of(loader), string_to_internal_name(name))) : NULL;
}

// `name` may be NULL.
static Class *define(Thread *thread, const char *name, ClassDefinition *definition) {
    if (name && !can_name_class(name))
        return throw_new(thread, "java/lang/NoClassDefFoundError", "Class name exceeds maximum length of %d: %s",
                         UINT16_MAX, name);
    definition->name = name ? symbol_of(name) : NULL;
    return class_define(thread, definition);
}

JNIEXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                           jsize length, jobject protection_domain, const char *source) {
    ENTER_VM(env);
    ClassDefinition definition = {
        .loader = loader_of(loader),
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)length,
        .source = source,
        .protection_domain = protection_domain,
    };
    return class_handle(thread, define(thread, name, &definition));
}

// As MethodHandleNatives.Constants declares them.
enum { DEFINE_NESTMATE = 0x1, DEFINE_HIDDEN = 0x2, DEFINE_STRONG = 0x4, DEFINE_VM_ANNOTATIONS = 0x8 };

JNIEXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup_mirror, const char *name, const jbyte *bytes,
                                       jsize length, jobject protection_domain, jboolean initialize, jint flags,
                                       jobject class_data) {
    ENTER_VM(env);
    Class *lookup = class_of_mirror(lookup_mirror);
    if (!lookup) return throw_new(thread, "java/lang/IllegalArgumentException", "Lookup class is null");
    ClassDefinition definition = {
        .loader = lookup->loader,
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)length,
        .source = class_java_name(lookup),
        .protection_domain = protection_domain,
        .class_data = class_data,
        .hidden = flags & DEFINE_HIDDEN,
        .weak = flags & DEFINE_HIDDEN && !(flags & DEFINE_STRONG) && options.class_unloading,
        .nest_host = flags & DEFINE_NESTMATE ? class_nest_host(thread, lookup) : NULL,
        .vm_annotated = flags & DEFINE_VM_ANNOTATIONS,
    };
    Class *class = thread_failed(thread) ? NULL : define(thread, name, &definition);
    if (!class) return NULL;
    bool ready = initialize ? class_initialize(thread, class) : class_link(thread, class);
    return ready ? class_handle(thread, class) : NULL;
}
