// Listing a class's members, in the order of its class file, and what the JDK asks about one of them later.
#include "classfile/reader.h"
#include "native/jni/jni_env.h"
#include "native/jvm/constant_pool.h"
#include "native/jvm/reflect.h"
#include "vm/classes/loader.h"
#include "vm/objects/objects.h"

static Handle boot_array_new(Thread *thread, const char *component_name, int32_t length) {
    Class *component = class_load_boot(thread, component_name);
    return component ? array_new_of(thread, component, length) : NULL;
}

static bool is_listed_field(const Field *field, bool public_only) {
    return !field_added_by_vm(field) && (!public_only || field->flags & ACC_PUBLIC);
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass mirror, jboolean public_only) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    if (class->file && !class_link(thread, class)) return NULL;
    int32_t count = 0;
    for (uint32_t i = 0; i < class->field_count; i++) count += is_listed_field(&class->fields[i], public_only);
    Handle array = boot_array_new(thread, "java/lang/reflect/Field", count);
    int32_t filled = 0;
    for (uint32_t i = 0; array && i < class->field_count; i++) {
        if (!is_listed_field(&class->fields[i], public_only)) continue;
        HANDLE_SCOPE(thread);
        Handle field = reflect_field_new(thread, &class->fields[i]);
        if (!field) return NULL;
        array_set(array, filled++, field);
    }
    return array;
}

static bool is_listed_method(const Method *method, bool constructors, bool public_only) {
    if (public_only && !(method->flags & ACC_PUBLIC)) return false;
    return constructors ? method_is_constructor(method) : method->name[0] != '<';
}

static Handle declared_methods(Thread *thread, Class *class, bool constructors, bool public_only) {
    if (class->file && !class_link(thread, class)) return NULL;
    int32_t count = 0;
    for (uint32_t i = 0; i < class->method_count; i++)
        count += is_listed_method(&class->methods[i], constructors, public_only);
    Handle array =
        boot_array_new(thread, constructors ? "java/lang/reflect/Constructor" : "java/lang/reflect/Method", count);
    int32_t filled = 0;
    for (uint32_t i = 0; array && i < class->method_count; i++) {
        if (!is_listed_method(&class->methods[i], constructors, public_only)) continue;
        HANDLE_SCOPE(thread);
        Handle method = reflect_method_new(thread, &class->methods[i]);
        if (!method) return NULL;
        array_set(array, filled++, method);
    }
    return array;
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass mirror, jboolean public_only) {
    ENTER_VM(env);
    return declared_methods(thread, class_of_mirror(mirror), false, public_only);
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass mirror, jboolean public_only) {
    ENTER_VM(env);
    return declared_methods(thread, class_of_mirror(mirror), true, public_only);
}

JNIEXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    const ClassFile *file = class->file;
    if (!file || !file->record_components || !class_link(thread, class)) return NULL;
    Handle array = boot_array_new(thread, "java/lang/reflect/RecordComponent", file->record_component_count);
    for (int32_t i = 0; array && i < file->record_component_count; i++) {
        HANDLE_SCOPE(thread);
        Handle component = reflect_record_component_new(thread, class, &file->record_components[i]);
        if (!component) return NULL;
        array_set(array, i, component);
    }
    return array;
}

JNIEXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject field) {
    ENTER_VM(env);
    return reflect_attribute(thread, field_info(reflect_field_of(field)).type_annotations);
}

JNIEXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable) {
    ENTER_VM(env);
    return reflect_attribute(thread, reflect_method_of(executable)->info->type_annotations);
}

// ---- The MethodParameters attribute (JVMS 4.7.24): a byte that counts them, then a name and flags for each. ----

enum { PARAMETER_ENTRY_SIZE = 4 };

// A bad name does not keep the class from loading, so it is found only here.
static Handle parameter_new(Thread *thread, const ClassFile *file, const uint8_t *entry) {
    uint16_t name = big_endian_u2(entry);
    if (name && !constant_pool_expect(thread, file, name, 1U << CONSTANT_UTF8)) return NULL;
    Handle parameter = reflect_object_new(thread, "java/lang/reflect/Parameter");
    if (!parameter) return NULL;
    field_set_int(parameter, "modifiers", big_endian_u2(entry + 2));
    field_set_ref(parameter, "name", reflect_utf8(thread, file, name));
    return thread_failed(thread) ? NULL : parameter;
}

JNIEXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable) {
    ENTER_VM(env);
    const Method *method = reflect_method_of(executable);
    Attribute attribute = method->info->parameters;
    if (!attribute.bytes || attribute.length == 0) return NULL;
    uint32_t count = MIN(attribute.bytes[0], (attribute.length - 1) / PARAMETER_ENTRY_SIZE);
    Handle array = boot_array_new(thread, "java/lang/reflect/Parameter", (int32_t)count);
    for (size_t i = 0; array && i < count; i++) {
        HANDLE_SCOPE(thread);
        Handle parameter = parameter_new(thread, method->owner->file, attribute.bytes + 1 + i * PARAMETER_ENTRY_SIZE);
        if (!parameter) return NULL;
        field_set_ref(parameter, "executable", executable);
        field_set_int(parameter, "index", (int64_t)i);
        array_set(array, (int32_t)i, parameter);
    }
    return array;
}
