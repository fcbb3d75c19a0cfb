// System.arraycopy in full: every check, in HotSpot's order and with its messages.
#include "native/jni/jni_env.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/threads/pieces.h"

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

// The elements before the first that does not fit stay copied.
static void copy_checked(Thread *thread, Handle from, size_t from_index, Handle to, size_t to_index, size_t count) {
    Class *from_type = handle_class(from)->component, *to_type = handle_class(to)->component;
    FOR_EACH_PIECE(thread, start, length, count) {
        for (size_t i = start; i < start + length; i++) {
            Object *element = access_load(array_slot(handle_get(from), from_index + i));
            if (element && !class_is_subtype(object_class(element), to_type))
                return throw_element_mismatch(thread, from_type, to_type);
            access_store(array_slot(handle_get(to), to_index + i), element);
        }
    }
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv *env, UNUSED jclass class, jobject from, jint from_index, jobject to, jint to_index,
                             jint count) {
    ENTER_VM(env);
    if (!handle_get(from) || !handle_get(to)) {
        throw_null_pointer(thread);
        return;
    }
    if (!check_types(thread, handle_class(from), handle_class(to)) ||
        !check_ranges(thread, handle_get(from), from_index, handle_get(to), to_index, count))
        return;
    if (class_is_subtype(handle_class(from), handle_class(to)))
        array_copy(thread, to, (size_t)to_index, from, (size_t)from_index, (size_t)count);
    else
        copy_checked(thread, from, (size_t)from_index, to, (size_t)to_index, (size_t)count);
}
