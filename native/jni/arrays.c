// JNI: arrays. Here native code works on copies of the elements, which it may keep as long as it likes. critical.c
// hands out the array itself.
#include "native/jni/functions.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/threads/pieces.h"

static jsize get_length(JNIEnv *env, jarray array) {
    ENTER_VM(env);
    return array_length(handle_get(array));
}

// ---- Arrays of references. ----

static bool check_index(Thread *thread, jarray array, jsize index) {
    int32_t length = array_length(handle_get(array));
    if (index >= 0 && index < length) return true;
    throw_index_out_of_bounds(thread, index, length);
    return false;
}

static bool check_store(Thread *thread, jobjectArray array, jsize index, jobject value) {
    Class *component = handle_class(array)->component;
    Object *object = handle_get(value);
    if (!object || class_is_subtype(object_class(object), component)) return true;
    // The message puts the index into the first pair of brackets of the array's type.
    AUTO_FREE char *type = descriptor_to_java(handle_class(array)->name);
    const char *brackets = strchr(type, '[');
    return throw_new(thread, "java/lang/ArrayStoreException", "type mismatch: can not store %s to %.*s[%d%s",
                     class_java_name(object_class(object)), (int)(brackets - type), type, index, brackets + 1);
}

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass mirror, jobject initial) {
    ENTER_JNI(env);
    Class *component = class_of_mirror(mirror);
    Handle array = class_initialize(thread, component) ? array_new_of(thread, component, length) : NULL;
    if (array && initial && length > 0) {
        if (!check_store(thread, array, 0, initial)) return NULL;
        for (jsize i = 0; i < length; i++, safepoint_poll(thread)) array_set(array, i, initial);
    }
    return JNI_RESULT(array);
}

static jobject get_element(JNIEnv *env, jobjectArray array, jsize index) {
    ENTER_JNI(env);
    return check_index(thread, array, index) ? JNI_RESULT(array_get(thread, array, index)) : NULL;
}

static void set_element(JNIEnv *env, jobjectArray array, jsize index, jobject value) {
    ENTER_JNI(env);
    if (check_index(thread, array, index) && check_store(thread, array, index, value)) array_set(array, index, value);
}

// ---- Arrays of primitives. ----

static size_t bytes_in(const Object *array, jsize count) { return (size_t)count << object_shape(array)->element_shift; }

static jarray new_array(JNIEnv *env, char type, jsize length) {
    ENTER_JNI(env);
    return JNI_RESULT(array_new(thread, class_primitive_array(type), length));
}

void *jni_allocate_copy(Thread *thread, size_t size) {
    void *copy = malloc(MAX(size, 1));
    if (!copy) throw_new(thread, "java/lang/OutOfMemoryError", "no native memory for a copy of %zu bytes", size);
    return copy;
}

typedef enum { TO_BUFFER, TO_ARRAY } Direction;

static void copy_elements(Thread *thread, jarray array, jsize first, jsize count, char *buffer, Direction direction) {
    assert(first >= 0 && count >= 0 && count <= array_length(handle_get(array)) - first);
    FOR_EACH_PIECE(thread, start, length, bytes_in(handle_get(array), count)) {
        char *elements = array_element(handle_get(array), (size_t)first) + start;
        direction == TO_BUFFER ? memcpy(buffer + start, elements, length) : memcpy(elements, buffer + start, length);
    }
}

static void *get_elements(JNIEnv *env, jarray handle, jboolean *is_copy) {
    ENTER_JNI(env);
    Object *array = handle_get(handle);
    size_t size = bytes_in(array, array_length(array));
    void *copy = jni_allocate_copy(thread, size);
    if (!copy) return NULL;
    if (is_copy) *is_copy = JNI_TRUE;
    copy_elements(thread, handle, 0, array_length(array), copy, TO_BUFFER);
    return copy;
}

static void release_elements(JNIEnv *env, jarray handle, void *copy, jint mode) {
    ENTER_VM(env);
    if (mode != JNI_ABORT) copy_elements(thread, handle, 0, array_length(handle_get(handle)), copy, TO_ARRAY);
    if (mode != JNI_COMMIT) free(copy);
}

static void copy_region(JNIEnv *env, jarray handle, jsize start, jsize count, void *buffer, Direction direction) {
    ENTER_JNI(env);
    Object *array = handle_get(handle);
    if (count < 0) {
        throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", "Length %d is negative", count);
    } else if (start < 0 || start > array_length(array) - count) {
        throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException",
                  "Array region %d..%lld out of bounds for length %d", start, (long long)start + count,
                  array_length(array));
    } else {
        copy_elements(thread, handle, start, count, buffer, direction);
    }
}

#define X(Name, Type, type, member)                                                                            \
    static jarray new_##Name##_array(JNIEnv *env, jsize length) { return new_array(env, type, length); }       \
    static Type *get_##Name##_elements(JNIEnv *env, jarray array, jboolean *is_copy) {                         \
        return get_elements(env, array, is_copy);                                                              \
    }                                                                                                          \
    static void release_##Name##_elements(JNIEnv *env, jarray array, Type *copy, jint mode) {                  \
        release_elements(env, array, copy, mode);                                                              \
    }                                                                                                          \
    static void get_##Name##_region(JNIEnv *env, jarray array, jsize start, jsize count, Type *buffer) {       \
        copy_region(env, array, start, count, buffer, TO_BUFFER);                                              \
    }                                                                                                          \
    static void set_##Name##_region(JNIEnv *env, jarray array, jsize start, jsize count, const Type *buffer) { \
        copy_region(env, array, start, count, (void *)buffer, TO_ARRAY);                                       \
    }
JNI_PRIMITIVES(X)
#undef X

void jni_add_arrays(JniFunctions *table) {
    table->GetArrayLength = get_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_element;
    table->SetObjectArrayElement = set_element;
#define X(Name, Type, type, member)                                  \
    table->New##Name##Array = new_##Name##_array;                    \
    table->Get##Name##ArrayElements = get_##Name##_elements;         \
    table->Release##Name##ArrayElements = release_##Name##_elements; \
    table->Get##Name##ArrayRegion = get_##Name##_region;             \
    table->Set##Name##ArrayRegion = set_##Name##_region;
    JNI_PRIMITIVES(X)
#undef X
}
