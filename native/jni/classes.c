// JNI: classes, the IDs of their members, and the conversions between those and reflection's objects.
#include "native/jni/functions.h"
#include "native/jvm/reflect.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/objects/exceptions.h"
#include "vm/stack/callers.h"
#include "vm/upcalls.h"

static jclass define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length) {
    ENTER_JNI(env);
    ClassDefinition definition = {
        .loader = loader_of(loader),
        .name = name ? symbol_of(name) : NULL,
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)MAX(length, 0),
    };
    return JNI_RESULT(class_handle(thread, class_define(thread, &definition)));
}

// FindClass uses the loader of the native method that calls it. JNI_OnLoad runs in a native method of the JDK, on
// behalf of the class that asked for the library; and an attached thread runs in none.
static Loader *calling_loader(Thread *thread) {
    Class *caller = stack_caller_class(thread, 0);
    if (!caller) {
        Result system =
            call_static(thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
        return thread_failed(thread) ? NULL : loader_of(system.handle);
    }
    if (caller->loader == &boot_loader && caller->name == SYMBOL("jdk/internal/loader/NativeLibraries")) {
        Result asking = call_static(thread, caller->name, "getFromClass", "()Ljava/lang/Class;");
        if (thread_failed(thread)) return NULL;
        if (asking.handle) caller = class_of_mirror(asking.handle);
    }
    return caller->loader;
}

// HotSpot takes "Ljava/lang/String;" for the name too, and libraries rely on it.
static Symbol class_name_of(const char *text) {
    size_t length = strlen(text);
    return text[0] == 'L' && text[length - 1] == ';' ? symbol_intern(text + 1, length - 2) : symbol_of(text);
}

static jclass find_class(JNIEnv *env, const char *text) {
    ENTER_JNI(env);
    Symbol name = text ? class_name_of(text) : NULL;
    if (!name || !classfile_is_class_name(name))
        return throw_new(thread, "java/lang/NoClassDefFoundError", "%s", text ? text : "No class name given");
    Loader *loader = calling_loader(thread);
    Class *class = loader ? class_load(thread, loader, name) : NULL;
    return class && class_initialize(thread, class) ? JNI_RESULT(class_handle(thread, class)) : NULL;
}

static jclass get_superclass(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    return class->super && !class_is_interface(class) ? local_new(thread, class_mirror(class->super)) : NULL;
}

static jboolean is_assignable_from(JNIEnv *env, jclass from_mirror, jclass to_mirror) {
    ENTER_VM(env);
    Class *from = class_of_mirror(from_mirror), *to = class_of_mirror(to_mirror);
    return class_is_primitive(from) || class_is_primitive(to) ? from == to : class_is_subtype(from, to);
}

static jobject get_module(JNIEnv *env, jclass mirror) {
    ENTER_JNI(env);
    if (!mirror) return throw_new(thread, "java/lang/NullPointerException", "class is null");
    return JNI_RESULT(handle_new(thread, module_object(class_of_mirror(mirror)->module)));
}

// ---- Members. Whoever hands out an ID initializes the class first, so using an ID needs no check. ----

static jmethodID method_id(JNIEnv *env, jclass mirror, const char *text, const char *descriptor, bool is_static) {
    ENTER_JNI(env);
    Class *class = class_of_mirror(mirror);
    if (!class_initialize(thread, class)) return NULL;
    Symbol name = text ? symbol_of(text) : SYMBOL("<init>");
    Method *method = name[0] == '<' ? class_declared_method(class, name, symbol_of(descriptor))
                                    : class_find_method(class, name, symbol_of(descriptor));
    if (method && method_is_static(method) == is_static) return (jmethodID)method;
    AUTO_FREE char *owner = text_format(class->file ? "L%s;" : "%s", class->name);
    return throw_new(thread, "java/lang/NoSuchMethodError", "%s%s.%s%s", is_static ? "static " : "", owner, name,
                     descriptor);
}

static jmethodID get_method_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    return method_id(env, mirror, name, descriptor, false);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    return method_id(env, mirror, name, descriptor, true);
}

// Unlike bytecode's search, this passes over a field of the other kind that hides the wanted one.
static Field *find_field(const Class *class, Symbol name, Symbol descriptor, bool is_static) {
    for (; class; class = class->super) {
        Field *field = class_declared_field(class, name, descriptor);
        if (field && !!(field->flags & ACC_STATIC) == is_static) return field;
        field = is_static ? class_find_interface_field(class, name, descriptor) : NULL;
        if (field) return field;
    }
    return NULL;
}

static jfieldID field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, bool is_static) {
    ENTER_JNI(env);
    Class *class = class_of_mirror(mirror);
    if (!class_initialize(thread, class)) return NULL;
    Field *field = find_field(class, symbol_of(name), symbol_of(descriptor), is_static);
    if (field) return class_initialize(thread, field->owner) ? (jfieldID)field : NULL;
    if (is_static) return throw_new(thread, "java/lang/NoSuchFieldError", "%s", name);
    return throw_new(thread, "java/lang/NoSuchFieldError", "%s.%s %s", class_java_name(class), name, descriptor);
}

static jfieldID get_field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    return field_id(env, mirror, name, descriptor, false);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    return field_id(env, mirror, name, descriptor, true);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject reflected) {
    ENTER_JNI(env);
    Method *method = reflect_method_of(reflected);
    return class_initialize(thread, method->owner) ? (jmethodID)method : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected) {
    ENTER_JNI(env);
    Field *field = reflect_field_of(reflected);
    return class_initialize(thread, field->owner) ? (jfieldID)field : NULL;
}

static jobject to_reflected_method(JNIEnv *env, UNUSED jclass mirror, jmethodID id, UNUSED jboolean is_static) {
    ENTER_JNI(env);
    return JNI_RESULT(reflect_method_new(thread, (Method *)id));
}

static jobject to_reflected_field(JNIEnv *env, UNUSED jclass mirror, jfieldID id, UNUSED jboolean is_static) {
    ENTER_JNI(env);
    return JNI_RESULT(reflect_field_new(thread, (Field *)id));
}

void jni_add_classes(JniFunctions *table) {
    table->DefineClass = define_class;
    table->FindClass = find_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetModule = get_module;
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
}
