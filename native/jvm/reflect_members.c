// Listing a class's members, in the order of its class file, and what the JDK asks about one of them later.
#include "classfile/reader.h"
#include "native/jni/jni_env.h"
#include "native/jvm/constant_pool.h"
#include "native/jvm/reflect.h"
#include "vm/classes/loader.h"
#include "vm/objects/objects.h"

static bool is_listed_field(const Field *field, bool public_only) {
    return !field_added_by_vm(field) && (!public_only || field->flags & ACC_PUBLIC);
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass mirror, jboolean public_only) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    if (class->file && !class_link(thread, class)) return NULL;
    VECTOR(Field *) listed = {0};
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (is_listed_field(&class->fields[i], public_only)) VECTOR_PUSH(&listed, &class->fields[i]);
    }
    AUTO_FREE Field **fields = listed.items;
    Class *component = class_load_boot(thread, "java/lang/reflect/Field");
    return ARRAY_OF(thread, component, listed.count, i, reflect_field_new(thread, fields[i]));
}

static bool is_listed_method(const Method *method, bool constructors, bool public_only) {
    if (public_only && !(method->flags & ACC_PUBLIC)) return false;
    return constructors ? method_is_constructor(method) : method->name[0] != '<';
}

static Handle declared_methods(Thread *thread, Class *class, bool constructors, bool public_only) {
    if (class->file && !class_link(thread, class)) return NULL;
    VECTOR(Method *) listed = {0};
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (is_listed_method(&class->methods[i], constructors, public_only)) VECTOR_PUSH(&listed, &class->methods[i]);
    }
    AUTO_FREE Method **methods = listed.items;
    Class *component =
        class_load_boot(thread, constructors ? "java/lang/reflect/Constructor" : "java/lang/reflect/Method");
    return ARRAY_OF(thread, component, listed.count, i, reflect_method_new(thread, methods[i]));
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
    return ARRAY_OF(thread, class_load_boot(thread, "java/lang/reflect/RecordComponent"), file->record_component_count,
                    i, reflect_record_component_new(thread, class, &file->record_components[i]));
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
static Handle parameter_new(Thread *thread, Handle executable, const Method *method, int32_t index) {
    const ClassFile *file = method->owner->file;
    const uint8_t *entry = method->info->parameters.bytes + 1 + (size_t)index * PARAMETER_ENTRY_SIZE;
    uint16_t name = big_endian_u2(entry);
    if (name && !constant_pool_expect(thread, file, name, 1U << CONSTANT_UTF8)) return NULL;
    Handle parameter = object_new_named(thread, "java/lang/reflect/Parameter");
    if (!parameter) return NULL;
    field_set_ref(parameter, "executable", executable);
    field_set_int(parameter, "index", index);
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
    Class *component = class_load_boot(thread, "java/lang/reflect/Parameter");
    return ARRAY_OF(thread, component, count, i, parameter_new(thread, executable, method, i));
}
