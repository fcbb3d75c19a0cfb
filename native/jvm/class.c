// What java.lang.Class asks about one class by itself. Arrays and primitives have no class file, and so no attributes.
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "vm/jdk/version.h"
#include "vm/objects/strings.h"

JNIEXPORT jstring JVM_InitClassName(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Handle name = string_literal(thread, class_java_name(class_of_mirror(mirror)));
    if (name) field_set_ref(mirror, "name", name);
    return name;
}

JNIEXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const Class *class = class_of_mirror(mirror);
    if (!class_is_array(class)) return reflect_class_array(thread, class->interfaces, class->interface_count);
    Class *of_arrays[] = {known_class.Cloneable, known_class.Serializable};
    return reflect_class_array(thread, of_arrays, COUNT_OF(of_arrays));
}

// ---- Kinds and flags. ----

JNIEXPORT jboolean JVM_IsInterface(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_is_interface(class_of_mirror(mirror));
}

JNIEXPORT jboolean JVM_IsArrayClass(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_is_array(class_of_mirror(mirror));
}

JNIEXPORT jboolean JVM_IsPrimitiveClass(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_is_primitive(class_of_mirror(mirror));
}

JNIEXPORT jboolean JVM_IsHiddenClass(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_of_mirror(mirror)->is_hidden;
}

JNIEXPORT jboolean JVM_IsRecord(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_is_record(class_of_mirror(mirror));
}

JNIEXPORT jint JVM_GetClassModifiers(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_modifiers(class_of_mirror(mirror));
}

// The flags that access is checked by. A nested class's modifiers are those of its source, and may differ.
JNIEXPORT jint JVM_GetClassAccessFlags(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const Class *class = class_of_mirror(mirror);
    return class->file ? class->file->flags & ~ACC_MODULE : class_modifiers(class);
}

JNIEXPORT jint JVM_GetClassFileVersion(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const ClassFile *file = class_of_mirror(mirror)->file;
    return file ? (jint)((uint32_t)file->minor_version << 16 | file->major_version) : jdk->class_file_version;
}

// ---- Attributes. ----

JNIEXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const ClassFile *file = class_of_mirror(mirror)->file;
    return file ? reflect_utf8(thread, file, file->signature) : NULL;
}

JNIEXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const ClassFile *file = class_of_mirror(mirror)->file;
    return file ? reflect_attribute(thread, file->annotations) : NULL;
}

JNIEXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const ClassFile *file = class_of_mirror(mirror)->file;
    return file ? reflect_attribute(thread, file->type_annotations) : NULL;
}

// ---- Where its code came from. ----

JNIEXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return mirror ? handle_new(thread, object_load(handle_get(mirror), known_field.Class_protectionDomain)) : NULL;
}

JNIEXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Handle signers = handle_new(thread, object_load(handle_get(mirror), known_field.Class_signers));
    return signers ? object_clone(thread, signers) : NULL;
}

JNIEXPORT void JVM_SetClassSigners(JNIEnv *env, jclass mirror, jobjectArray signers) {
    ENTER_VM(env);
    if (class_of_mirror(mirror)->file) object_store(handle_get(mirror), known_field.Class_signers, handle_get(signers));
}
