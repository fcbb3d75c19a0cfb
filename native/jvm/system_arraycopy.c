// System.arraycopy in full: every check, in HotSpot's order and with its messages.
#include "native/jni/jni_env.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

#define STORE_ERROR "java/lang/ArrayStoreException"
#define INDEX_ERROR "java/lang/ArrayIndexOutOfBoundsException"

static const char *kind_name(const Class *array_class) {
    return class_is_primitive(array_class->component) ? array_class->component->name : "object array";
}

static bool check_types(Thread *thread, const Class *from, const Class *to) {
    if (!class_is_array(from))
        throw_new(thread, STORE_ERROR, "arraycopy: source type %s is not an array", class_java_name(from));
    else if (!class_is_array(to))
        throw_new(thread, STORE_ERROR, "arraycopy: destination type %s is not an array", class_java_name(to));
    else if (from->component->type != to->component->type)
        throw_new(thread, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]", kind_name(from),
                  kind_name(to));
    return !thread_failed(thread);
}

static void throw_outside(Thread *thread, const char *which, int64_t index, const Object *array) {
    throw_new(thread, INDEX_ERROR, "arraycopy: %s index %lld out of bounds for %s[%d]", which, (long long)index,
              kind_name(object_class(array)), array_length(array));
}

static bool check_ranges(Thread *thread, Object *from, int64_t from_index, Object *to, int64_t to_index, jint count) {
    if (from_index < 0)
        throw_outside(thread, "source", from_index, from);
    else if (to_index < 0)
        throw_outside(thread, "destination", to_index, to);
    else if (count < 0)
        throw_new(thread, INDEX_ERROR, "arraycopy: length %d is negative", count);
    else if (from_index + count > array_length(from))
        throw_outside(thread, "last source", from_index + count, from);
    else if (to_index + count > array_length(to))
        throw_outside(thread, "last destination", to_index + count, to);
    return !thread_failed(thread);
}

static void throw_element_mismatch(Thread *thread, Class *from, Class *to) {
    if (class_is_subtype(to, from)) {
        throw_new(thread, STORE_ERROR,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                  "destination array, %s",
                  class_java_name(from), class_java_name(to));
    } else {
        throw_new(thread, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]", class_java_name(from),
                  class_java_name(to));
    }
}

static void copy(Thread *thread, Object *from, size_t from_index, Object *to, size_t to_index, size_t count) {
    Class *from_type = object_class(from)->component, *to_type = object_class(to)->component;
    if (class_is_primitive(from_type)) {
        unsigned shift = object_shape(from)->element_shift;
        memmove((char *)array_elements(to) + (to_index << shift), (char *)array_elements(from) + (from_index << shift),
                count << shift);
    } else if (class_is_subtype(from_type, to_type)) {
        access_copy(array_slot(to, to_index), array_slot(from, from_index), count);
    } else {
        // The elements before the first that does not fit stay copied.
        for (size_t i = 0; i < count; i++) {
            Object *element = access_load(array_slot(from, from_index + i));
            if (element && !class_is_subtype(object_class(element), to_type)) {
                throw_element_mismatch(thread, from_type, to_type);
                return;
            }
            access_store(array_slot(to, to_index + i), element);
        }
    }
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv *env, UNUSED jclass class, jobject source, jint from_index, jobject destination,
                             jint to_index, jint count) {
    ENTER_VM(env);
    // Only throwing reaches a safepoint, and nothing is used after it.
    Object *from = handle_get(source), *to = handle_get(destination);
    if (!from || !to)
        throw_null_pointer(thread);
    else if (check_types(thread, object_class(from), object_class(to)) &&
             check_ranges(thread, from, from_index, to, to_index, count))
        copy(thread, from, (size_t)from_index, to, (size_t)to_index, (size_t)count);
}
