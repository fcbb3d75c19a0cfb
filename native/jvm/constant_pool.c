// jdk.internal.reflect.ConstantPool, through which the JDK reads the constants that annotations refer to.
// Each native gets the ConstantPool object, which it ignores, and the mirror of the class whose pool is meant.
#include "native/jvm/constant_pool.h"

#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolve.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

#define TAG(name) (1U << CONSTANT_##name)
#define METHOD_TAGS (TAG(METHODREF) | TAG(INTERFACE_METHODREF))
#define MEMBER_TAGS (METHOD_TAGS | TAG(FIELDREF))

bool constant_pool_expect(Thread *thread, const ClassFile *file, int32_t index, uint32_t tags) {
    bool in_bounds = index > 0 && index < file->constant_count;
    if (in_bounds && tags >> file->constants[index].tag & 1) return true;
    return throw_new(thread, "java/lang/IllegalArgumentException", "%s",
                     in_bounds ? "Wrong type at constant pool index" : "Constant pool index out of bounds");
}

static const ClassFile *file_of(Handle mirror) { return class_of_mirror(mirror)->file; }

// The entry, or NULL after throwing.
static const Constant *entry_at(Thread *thread, Handle mirror, int32_t index, uint32_t tags) {
    const ClassFile *file = file_of(mirror);
    return constant_pool_expect(thread, file, index, tags) ? &file->constants[index] : NULL;
}

JNIEXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Handle pool = file_of(mirror) ? object_new_named(thread, "jdk/internal/reflect/ConstantPool") : NULL;
    if (pool) field_set_ref(pool, "constantPoolOop", mirror);
    return pool;
}

JNIEXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, UNUSED jobject pool, jclass mirror) {
    ENTER_VM(env);
    return file_of(mirror)->constant_count;
}

JNIEXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    ENTER_VM(env);
    const Constant *entry = entry_at(thread, mirror, index, UINT32_MAX);
    return (jbyte)(entry ? entry->tag : 0);
}

// ---- Numbers and text. ----

static Slot number_at(JNIEnv *env, Handle mirror, int32_t index, uint32_t tags) {
    ENTER_VM(env);
    const Constant *entry = entry_at(thread, mirror, index, tags);
    return (Slot){.i = entry ? (int64_t)entry->bits : 0};
}

JNIEXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    return (jint)number_at(env, mirror, index, TAG(INTEGER)).i;
}

JNIEXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    return number_at(env, mirror, index, TAG(LONG)).i;
}

JNIEXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    return number_at(env, mirror, index, TAG(FLOAT)).f;
}

JNIEXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    return number_at(env, mirror, index, TAG(DOUBLE)).d;
}

JNIEXPORT jstring JVM_ConstantPoolGetStringAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    ENTER_VM(env);
    const Constant *entry = entry_at(thread, mirror, index, TAG(STRING));
    return entry ? reflect_utf8(thread, file_of(mirror), entry->first) : NULL;
}

JNIEXPORT jstring JVM_ConstantPoolGetUTF8At(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    ENTER_VM(env);
    if (!entry_at(thread, mirror, index, TAG(UTF8))) return NULL;
    return string_new(thread, constant_utf8(file_of(mirror), (uint32_t)index));
}

// ---- References, as they stand in the file. ----

JNIEXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    ENTER_VM(env);
    const Constant *entry = entry_at(thread, mirror, index, MEMBER_TAGS);
    return entry ? entry->first : 0;
}

JNIEXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    ENTER_VM(env);
    const Constant *entry = entry_at(thread, mirror, index, MEMBER_TAGS | TAG(INVOKE_DYNAMIC));
    return entry ? entry->second : 0;
}

JNIEXPORT jobjectArray JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv *env, UNUSED jobject pool, jclass mirror,
                                                               jint index) {
    ENTER_VM(env);
    if (!entry_at(thread, mirror, index, TAG(NAME_AND_TYPE))) return NULL;
    NameAndType member = constant_name_and_type(file_of(mirror), (uint32_t)index);
    const char *texts[] = {member.name, member.descriptor};
    return reflect_string_array(thread, texts, COUNT_OF(texts));
}

JNIEXPORT jobjectArray JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    ENTER_VM(env);
    const Constant *entry = entry_at(thread, mirror, index, MEMBER_TAGS);
    if (!entry) return NULL;
    NameAndType member = constant_name_and_type(file_of(mirror), (uint32_t)index);
    const char *texts[] = {constant_text(file_of(mirror), entry->first), member.name, member.descriptor};
    return reflect_string_array(thread, texts, COUNT_OF(texts));
}

// ---- References, resolved. Without `load`, a class that is not loaded yet gives null. ----

static Class *class_at(Thread *thread, Handle mirror, int32_t index, bool load) {
    if (!entry_at(thread, mirror, index, TAG(CLASS))) return NULL;
    Class *from = class_of_mirror(mirror);
    if (load) return resolve_class(thread, class_pool(from), (uint32_t)index);
    return class_find_loaded(from->loader, constant_text(from->file, (uint32_t)index));
}

static Handle member_at(JNIEnv *env, Handle mirror, int32_t index, uint32_t tags, bool load) {
    ENTER_VM(env);
    const Constant *entry = entry_at(thread, mirror, index, tags);
    const Class *owner = entry ? class_at(thread, mirror, entry->first, load) : NULL;
    if (!owner) return NULL;
    NameAndType member = constant_name_and_type(file_of(mirror), (uint32_t)index);
    bool is_field = entry->tag == CONSTANT_FIELDREF;
    if (is_field) {
        Field *field = class_find_field(owner, member.name, member.descriptor);
        if (field) return reflect_field_new(thread, field);
    } else {
        Method *method = class_declared_method(owner, member.name, member.descriptor);
        if (method) return reflect_method_new(thread, method);
    }
    return throw_new(thread, "java/lang/RuntimeException", "Unable to look up %s in target class",
                     is_field ? "field" : "method");
}

JNIEXPORT jclass JVM_ConstantPoolGetClassAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    ENTER_VM(env);
    return class_handle(thread, class_at(thread, mirror, index, true));
}

JNIEXPORT jclass JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    ENTER_VM(env);
    return class_handle(thread, class_at(thread, mirror, index, false));
}

JNIEXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    return member_at(env, mirror, index, METHOD_TAGS, true);
}

JNIEXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    return member_at(env, mirror, index, METHOD_TAGS, false);
}

JNIEXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    return member_at(env, mirror, index, TAG(FIELDREF), true);
}

JNIEXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {
    return member_at(env, mirror, index, TAG(FIELDREF), false);
}
